// The loader's rules, one file each, and what they keep between loads. Private to this folder.
#pragma once

#include "loader/loader.h"

// The DLL names that a manifest redirects, and the dependencies on assemblies that led to them.
typedef struct Redirections {
    Map paths;
    LIST(Dependency) assemblies;
} Redirections;

// What a program's own files decide for every load in its process.
typedef struct ProgramRules {
    const Redirections *redirections;
    const char *local_folder; // From app.exe.local, or NULL.
} ProgramRules;

typedef struct KnownDlls {
    bool is_read;
    bool needs_closure; // The list came from the registry, which leaves out their dependencies.
    Map names;
} KnownDlls;

struct Loader {
    Arena *arena;
    Machine *machine;
    const char *system32;
    StrList assumptions;

    bool has_api_sets, api_sets_are_assumed;
    Map api_sets;
    Map shipped_dlls;
    KnownDlls known_dlls[2]; // Native, and for 32-bit processes.
    Map programs;
    Map settled_imports; // By the importer's path.

    // PATH seldom changes between loads.
    const char *path_text, *path_base;
    StrList path_folders;
};

// search_order.c. `name` is the file that a call names, or the module that has DependentLoadFlags.
bool flags_are_valid(LoadRequest request);
SearchOrder search_order(Loader *loader, const Process *process, const char *name, uint32_t flags);
SearchOrder search_order_for_imports(Loader *loader, const Process *process, const Module *module,
                                     SearchOrder of_call);

// candidates.c
typedef struct Candidate {
    const char *path;
    Outcome outcome;
    const PeImage *image;
} Candidate;
Candidate examine_file(Loader *loader, const Process *process, const char *path);
// The file that the process gets for this path: for a 32-bit one, System32 means SysWOW64.
Candidate examine_candidate(Loader *loader, const Process *process, const char *path);

// api_set_lookup.c. NULL when the schema lacks the set, "" when it has no host.
const char *api_set_host(Loader *loader, const char *name, const char *importer);

// assemblies.c. `manifest` may be NULL.
const Redirections *resolve_manifest(Loader *loader, Arch arch, const char *owner, const Rows *manifest);
const ProgramRules *program_rules(Loader *loader, const Process *process);

// resolve.c
typedef struct Resolver {
    Loader *loader;
    const Process *process;
    const ProgramRules *program;
    Map paths_by_name; // The modules that answer to a bare name.
    Map loaded;        // Path -> the process's LoadedModule.
} Resolver;
// The name as the loader reads it: with .dll added, or trailing dots dropped.
const char *complete_dll_name(Arena *arena, const char *name);
// Fills in the steps and the outcome, and returns the image that was found, if any.
const PeImage *resolve_dependency(Resolver *resolver, const Redirections *redirections,
                                  Dependency *dependency);
