// The state of a process, as far as it decides what a load finds.
#pragma once

#include "base/environment.h"
#include "pe/image.h"

// The flags of LoadLibraryEx.
enum {
    LOAD_WITHOUT_IMPORTS = 0x1,
    LOAD_AS_DATA = 0x2 | 0x20 | 0x40,
    LOAD_ALTERED_SEARCH_PATH = 0x8,
    LOAD_SEARCH_DLL_LOAD_DIR = 0x100,
    LOAD_SEARCH_APPLICATION_DIR = 0x200,
    LOAD_SEARCH_USER_DIRS = 0x400,
    LOAD_SEARCH_SYSTEM32 = 0x800,
    LOAD_SEARCH_DEFAULT_DIRS = 0x1000,
    LOAD_SEARCH_SYSTEM32_NO_FORWARDER = 0x4000,
    LOAD_SEARCH_ANY = 0x5F00,
    LOAD_SAFE_CURRENT_DIRS = 0x2000, // Selects no folder; it only takes the working folder away.
    LOAD_DEPENDENT_ANY = LOAD_SEARCH_ANY | LOAD_SAFE_CURRENT_DIRS, // What counts in DependentLoadFlags.
};

typedef struct LoadedModule {
    const char *path;
    bool is_assumed;    // There is no such file to read: it is taken to have every export.
    bool from_assembly; // Does not answer to its bare name.
    bool is_intended; // Its load failed. It answers to its name, and its faults count for those who need it.
} LoadedModule;

// Copy it with process_copy before changing a list.
typedef struct Process {
    const char *executable; // NULL when no particular program is meant.
    Arch arch;
    const char *working_folder; // NULL when there is none.
    Environment environment;
    StrList added_folders;     // AddDllDirectory, oldest first.
    const char *dll_directory; // SetDllDirectory: NULL when never called, "" when called with "".
    uint32_t default_flags;    // SetDefaultDllDirectories, or 0.
    bool is_packaged;          // A Store app.
    StrList package_folders;   // Its package graph.
    LIST(LoadedModule) loaded; // Oldest first.
    StrList host_aliases;      // Delay imports that a hook answers with the program itself.
} Process;

typedef struct LoadRequest {
    const char *name; // As passed to LoadLibraryEx, or the program's path.
    uint32_t flags;
    bool starts_program;
} LoadRequest;

Process process_copy(Arena *arena, const Process *process);
