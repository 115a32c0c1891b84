// Side-by-side assemblies: which files the manifest of a program or DLL binds it to.
#include "base/path.h"
#include "loader/rules.h"
#include "pe/manifest.h"

enum { MAX_ASSEMBLIES = 256, MAX_PROBING_FOLDERS = 9, LONGEST_STORE_NAME = 40 };
enum { NEEDS_NAME = 1, NEEDS_VERSION, NEEDS_PROCESSOR, NEEDS_TOKEN, NEEDS_OPTIONAL };
enum { FILE_NAME = 1, FILE_LOAD_FROM };
static const char WINDOWS_TOKEN[] = "6595b64144ccf1df";

typedef struct Binder {
    Loader *loader;
    Arena *arena;
    Arch arch;
    const char *owner;
    Redirections *result;
    Map seen;
} Binder;

static Rows extract_manifest(Arena *arena, Arena *scratch, Bytes contents) {
    (void)scratch;
    return manifest_read(arena, contents);
}

static const Rows *manifest_file(Loader *loader, const char *path) {
    static const Extractor extractor = {.topic = "manifest", .extract = extract_manifest};
    if (!machine_has_file(loader->machine, path))
        return NULL;
    Rows *rows = NEW(loader->arena, Rows);
    *rows = machine_extract(loader->machine, path, &extractor).rows;
    return rows;
}

static const char *processor_of(const Binder *binder, StrList needs) {
    const char *stated = strings_at(needs, NEEDS_PROCESSOR);
    if (*stated && !str_equal(stated, "*"))
        return stated;
    if (binder->arch == ARCH_X64 || binder->arch == ARCH_ARM64EC)
        return "amd64";
    return binder->arch == ARCH_X86 ? "x86" : "arm64";
}

// The store's folders are named processor_name_token_version_language_hash. Publisher policy leads to the
// newest build of the same major and minor version.
static const char *find_in_store(Binder *binder, StrList needs, Dependency *dependency) {
    Arena *arena = binder->arena;
    const char *name = dependency->name;
    if (strlen(name) > LONGEST_STORE_NAME)
        name = str_format(arena, "%.19s..%s", name, name + strlen(name) - 19);
    const char *wanted = strings_at(needs, NEEDS_VERSION);
    StrList numbers = str_split(arena, wanted, '.');
    const char *start =
        str_format(arena, "%s_%s_%s_", processor_of(binder, needs), name, strings_at(needs, NEEDS_TOKEN));
    const char *pattern =
        str_format(arena, "%s%s.%s.*", start, strings_at(numbers, 0), strings_at(numbers, 1));
    const char *store = path_join(arena, binder->loader->machine->profile.windows_folder, "WinSxS");
    FolderEntries entries = machine_list(binder->loader->machine, store, str_format(arena, "%s\\", pattern));
    const char *best = NULL;
    EACH (entry, entries) {
        const char *version = str_after_nocase(entry->name, start);
        // Of a build that is only staged, the store holds no more than differences, in subfolders.
        if (version && str_compare_versions(version, wanted) >= 0 &&
            machine_list(binder->loader->machine, path_join(arena, store, entry->name), "*.dll").count) {
            best = entry->name;
            wanted = version;
        }
    }
    dependency->decisive = (Step){PLACE_ASSEMBLY, path_join(arena, store, best ? best : pattern),
                                  best ? OUTCOME_FOUND : OUTCOME_ABSENT};
    PUSH(arena, dependency->steps, dependency->decisive);
    return best ? dependency->decisive.path : NULL;
}

static StrList private_folders(Binder *binder) {
    Arena *arena = binder->arena;
    const char *home = path_parent(arena, binder->owner);
    StrList folders = STRINGS(arena, home);
    const Rows *config = manifest_file(binder->loader, str_format(arena, "%s.config", binder->owner));
    StrList probing =
        config ? str_split(arena, strings_at(rows_find(*config, "probing"), 1), ';') : (StrList){0};
    for (size_t i = 0; i < probing.count && i < MAX_PROBING_FOLDERS; i++)
        PUSH(arena, folders, path_normalize(arena, path_join(arena, home, probing.items[i])));
    // The user's language is not known, so a folder for any language will do, after the neutral ones.
    FolderEntries languages = machine_list(binder->loader->machine, home, "?\?-?\?\\");
    EACH (language, languages)
        PUSH(arena, folders, path_join(arena, home, language->name));
    return folders;
}

// Documented as resource 1, but Firefox relies on resource 2 of mozglue.dll.
static const Rows *own_manifest(const PeImage *image) {
    return image && image->manifests.count ? &image->manifests.items[0].facts : NULL;
}

static const Rows *find_private(Binder *binder, Dependency *dependency) {
    Arena *arena = binder->arena;
    Machine *machine = binder->loader->machine;
    StrList folders = private_folders(binder);
    EACH (folder, folders) {
        for (int form = 0; form < 4; form++) {
            bool is_dll = form % 2 == 0;
            const char *file = str_format(arena, is_dll ? "%s.dll" : "%s.manifest", dependency->name);
            const char *parent = form < 2 ? *folder : path_join(arena, *folder, dependency->name);
            const char *path = path_normalize(arena, path_join(arena, parent, file));
            const PeImage *image =
                is_dll && machine_has_file(machine, path) ? machine_image(machine, path).pe : NULL;
            const Rows *manifest = is_dll ? own_manifest(image) : manifest_file(binder->loader, path);
            dependency->decisive = (Step){PLACE_ASSEMBLY, path, manifest ? OUTCOME_FOUND : OUTCOME_ABSENT};
            PUSH(arena, dependency->steps, dependency->decisive);
            if (manifest)
                return manifest;
        }
    }
    dependency->decisive.path = NULL;
    return NULL;
}

// `place` is the file's path, from `folder` if it is relative.
static void redirect(Binder *binder, const char *name, const char *folder, const char *place) {
    if (!map_get(&binder->result->paths, name))
        map_put(binder->arena, &binder->result->paths, name, path_resolve(binder->arena, folder, place));
}

// With loadFrom, installers such as Inno Setup's pin Windows' own DLLs to the system folder.
static void redirect_listed_file(Binder *binder, const char *manifest_path, StrList file) {
    Arena *arena = binder->arena;
    const char *name = strings_at(file, FILE_NAME);
    const char *place = environment_expand(arena, binder->loader->machine->profile.environment,
                                           strings_at(file, FILE_LOAD_FROM));
    if (!*place || path_is_separator(place[strlen(place) - 1]))
        place = str_format(arena, "%s%s", place, name);
    redirect(binder, path_name(name), path_parent(arena, manifest_path), place);
}

static void bind_manifest(Binder *binder, const char *path, Rows manifest);

static void bind_assembly(Binder *binder, StrList needs) {
    Arena *arena = binder->arena;
    Dependency dependency = {.kind = DEPENDENCY_ASSEMBLY, .name = strings_at(needs, NEEDS_NAME)};
    if (binder->seen.entries.count >= MAX_ASSEMBLIES || !map_add(arena, &binder->seen, dependency.name))
        return;
    dependency.detail =
        str_format(arena, "version %s, %s", strings_at(needs, NEEDS_VERSION), processor_of(binder, needs));
    const char *token = strings_at(needs, NEEDS_TOKEN);
    const char *shared = *token ? find_in_store(binder, needs, &dependency) : NULL;
    // Windows' own assemblies are always there, under names and policies that are not modelled.
    if (!shared && str_equal_nocase(token, WINDOWS_TOKEN))
        return;
    const Rows *manifest = shared ? NULL : find_private(binder, &dependency);
    if (!shared && !manifest && *strings_at(needs, NEEDS_OPTIONAL))
        return;
    dependency.outcome = shared || manifest ? OUTCOME_FOUND : OUTCOME_NO_ASSEMBLY;
    PUSH(arena, binder->result->assemblies, dependency);
    FolderEntries files =
        shared ? machine_list(binder->loader->machine, shared, "*.dll") : (FolderEntries){0};
    EACH (file, files)
        redirect(binder, file->name, shared, file->name);
    if (manifest)
        bind_manifest(binder, dependency.decisive.path, *manifest);
}

static void bind_manifest(Binder *binder, const char *path, Rows manifest) {
    EACH (fact, manifest) {
        const char *kind = strings_at(*fact, 0);
        if (str_equal(kind, "needs")) {
            bind_assembly(binder, *fact);
        } else if (str_equal(kind, "file")) {
            redirect_listed_file(binder, path, *fact);
        } else if (str_equal(kind, "malformed") || str_equal(kind, "unread")) {
            Outcome outcome = str_equal(kind, "unread") ? OUTCOME_UNKNOWN : OUTCOME_BAD_MANIFEST;
            PUSH(binder->arena, binder->result->assemblies,
                 (Dependency){.kind = DEPENDENCY_ASSEMBLY,
                              .name = path_name(path),
                              .outcome = outcome,
                              .decisive = {PLACE_ASSEMBLY, path, outcome},
                              .detail = strings_at(*fact, 1)});
        }
    }
}

const Redirections *resolve_manifest(Loader *loader, Arch arch, const char *owner, const Rows *manifest) {
    Binder binder = {loader, loader->arena, arch, owner, NEW(loader->arena, Redirections), {0}};
    if (manifest)
        bind_manifest(&binder, owner, *manifest);
    return binder.result;
}

static const char *find_local_folder(Loader *loader, const char *executable, bool has_manifest) {
    static const char options_key[] =
        "HKLM\\SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion\\Image File Execution Options";
    const char *marker = str_format(loader->arena, "%s.local", executable);
    FileKind kind = machine_file(loader->machine, marker).kind;
    if ((kind != FILE_REGULAR && kind != FILE_FOLDER) ||
        (has_manifest &&
         !str_equal(machine_registry_text(loader->machine, options_key, "DevOverrideEnable"), "1")))
        return NULL;
    return kind == FILE_FOLDER ? marker : path_parent(loader->arena, executable);
}

const ProgramRules *program_rules(Loader *loader, const Process *process) {
    const char *executable = process->executable ? process->executable : "";
    ProgramRules *rules = map_get(&loader->programs, executable);
    if (rules)
        return rules;
    const PeImage *image = *executable ? machine_image(loader->machine, executable).pe : NULL;
    const Rows *manifest = image ? pe_find_manifest(image, 1) : NULL;
    if (image && !manifest)
        manifest = manifest_file(loader, str_format(loader->arena, "%s.manifest", executable));
    rules = NEW(loader->arena, ProgramRules);
    rules->redirections = resolve_manifest(loader, process->arch, executable, manifest);
    rules->local_folder = image ? find_local_folder(loader, executable, manifest != NULL) : NULL;
    map_put(loader->arena, &loader->programs, executable, rules);
    return rules;
}
