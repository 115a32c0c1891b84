// Finds the program that a plug-in is for: the one that is, or loads, what the plug-in imports.
#include "base/path.h"
#include "hosts/plugins.h"
#include "ids/hosts.h"
#include "knowledge/catalogue.h"
#include "loader/api_sets.h"
#include "machine/source.h"

enum { LEVELS_UP = 4, LEVELS_UP_FOR_ADDONS = 12, PROGRAMS_TRIED = 200, LONGEST_ABI_SYMBOL = 40 };

#define APP_PATHS "\\SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\App Paths\\"

static const StrList *program_folders(Hosts *hosts, const char *top) {
    Map *known = hosts_memo(hosts, "program folders");
    StrList *folders = map_get(known, top);
    if (folders)
        return folders;
    folders = MAP_OBTAIN(hosts->arena, known, top, StrList);
    const StrList *bins = hosts_usual_names(hosts, "bin");
    EACH (bin, *bins) {
        const char *folder = path_resolve(hosts->arena, top, *bin);
        if (folder && machine_has_folder(hosts->machine, path_parent(hosts->arena, folder)) &&
            machine_has_folder(hosts->machine, folder))
            PUSH(hosts->arena, *folders, folder);
    }
    return folders;
}

static void add_program_folders(Hosts *hosts, const char *top, StrList *folders) {
    const StrList *found = program_folders(hosts, top);
    EACH (folder, *found)
        strings_add_unique(hosts->arena, folders, *folder);
}

// Nearest first.
static StrList folders_around(Hosts *hosts, const char *folder, unsigned levels) {
    StrList *folders =
        MAP_OBTAIN(hosts->arena, hosts_memo(hosts, levels == LEVELS_UP ? "near" : "far"), folder, StrList);
    if (folders->count)
        return *folders;
    for (unsigned level = 0;
         level <= levels && !path_is_root(folder) && !machine_is_in_windows_folder(hosts->machine, folder);
         level++) {
        add_program_folders(hosts, folder, folders);
        folder = path_parent(hosts->arena, folder);
    }
    return *folders;
}

static StrList folders_on_path(Hosts *hosts) {
    StrList entries = environment_unquoted_path_entries(hosts->arena, hosts->choice.environment),
            folders = {0};
    EACH (entry, entries) {
        const char *folder = path_resolve(hosts->arena, hosts->choice.working_folder, *entry);
        if (folder && !machine_is_in_windows_folder(hosts->machine, folder))
            PUSH(hosts->arena, folders, folder);
    }
    return folders;
}

static StrList registered_folders(Hosts *hosts, StrList programs, const char *home) {
    static const char *const hives[] = {"HKCU", "HKLM"};
    Arena *arena = hosts->arena;
    StrList folders = {0};
    const char *colon = strchr(home, ':');
    const char *top = colon ? machine_registry_text(
                                  hosts->machine, str_copy_n(arena, home, (size_t)(colon - home)), colon + 1)
                            : environment_expand(arena, hosts->choice.environment, home);
    if (top && path_is_absolute(top))
        add_program_folders(hosts, top, &folders);
    EACH (program, programs)
        for (size_t i = 0; i < COUNT_OF(hives) && !strchr(*program, '*'); i++) {
            const char *entry = machine_registry_text(
                hosts->machine, str_format(arena, "%s" APP_PATHS "%s", hives[i], *program), "");
            const char *path = entry ? path_resolve(arena, NULL,
                                                    environment_expand(arena, hosts->choice.environment,
                                                                       str_replace(arena, entry, "\"", "")))
                                     : NULL;
            if (path)
                PUSH(arena, folders, path_parent(arena, path));
        }
    return folders;
}

typedef struct Search {
    Hosts *hosts;
    StrList programs; // Patterns.
    FoundHost wanted; // Without its program.
    FoundHost unfit;  // The first program of the name whose folder lacks the library.
} Search;

static FoundHost search_folders(Search *search, StrList folders, PhraseId how) {
    Machine *machine = search->hosts->machine;
    FoundHost host = search->wanted;
    host.how = how;
    EACH (folder, folders)
        EACH (pattern, search->programs) {
            FolderEntries entries = machine_list(machine, *folder, *pattern);
            host.program = entries.count ? path_join(machine->arena, *folder, entries.items[0].name) : NULL;
            const PeImage *image = host.program ? machine_sound_image(machine, host.program) : NULL;
            if (!image || image->is_dll)
                continue;
            if (!host.evidence || !str_matches_any(host.evidence, host.known->versioned) ||
                machine_has_file(machine, path_join(machine->arena, *folder, host.evidence)))
                return host;
            search->unfit = search->unfit.program ? search->unfit : host;
        }
    return (FoundHost){0};
}

static FoundHost search_by_name(Search search, StrList near, bool looks_further) {
    Hosts *hosts = search.hosts;
    FoundHost host = search_folders(&search, near, PHRASE_HOST_IN_TREE);
    // A plug-in that lies in a product's tree is meant for that one, whether or not it fits.
    if (!host.program && !search.unfit.program && looks_further) {
        host = search_folders(&search, folders_on_path(hosts), PHRASE_HOST_ON_PATH);
        if (!host.program)
            host =
                search_folders(&search, registered_folders(hosts, search.programs, search.wanted.known->home),
                               PHRASE_HOST_REGISTERED);
    }
    return host.program ? host : search.unfit;
}

// Read apart from the machine's answers, so that a snapshot names no program but the one that is taken.
static StrList imports_of(Hosts *hosts, const char *path) {
    Machine *machine = hosts->machine;
    StrList *names = map_get(hosts_memo(hosts, "imports"), path);
    if (names)
        return *names;
    names = MAP_OBTAIN(hosts->arena, hosts_memo(hosts, "imports"), path, StrList);
    Arena *scratch = arena_create_child(hosts->arena);
    Bytes contents = {0};
    if (machine->source->read(machine, scratch, path, &contents) == ACCESS_OK) {
        const PeImage *image = pe_read(scratch, contents);
        EACH (import, image->imports)
            if (!loader_is_part_of_windows(hosts->loader, import->dll) && !is_api_set_name(import->dll) &&
                !path_has_separator(import->dll))
                PUSH(hosts->arena, *names, str_copy(hosts->arena, import->dll));
    }
    arena_destroy(scratch);
    return *names;
}

// The row of a program beside the DLL that loads it, by the fewest steps.
static Rows observe_loading_program(Machine *machine, const char *dll, void *context) {
    Arena *arena = machine->arena;
    const char *folder = path_parent(arena, dll);
    FolderEntries programs =
        entries_matching(arena, machine_list_unrecorded(machine, folder, "*.exe"), "*.exe");
    Rows queue = {0}, found = {0}; // Of a program and a file that it loads.
    Map seen = {0};
    for (size_t i = 0; i < programs.count && i < PROGRAMS_TRIED; i++)
        PUSH(arena, queue, STRINGS(arena, programs.items[i].name, programs.items[i].name));
    for (size_t i = 0; i < queue.count && !found.count; i++) {
        const char *program = queue.items[i].items[0];
        StrList imports = imports_of(context, path_join(arena, folder, queue.items[i].items[1]));
        if (strings_contain_nocase(imports, path_name(dll)))
            PUSH(arena, found, STRINGS(arena, path_join(arena, folder, program)));
        EACH (name, imports)
            if (map_add(arena, &seen, *name))
                PUSH(arena, queue, STRINGS(arena, program, *name));
    }
    return found;
}

// Any program may have a runtime beside it, so that says nothing of who loads the plug-in.
static bool may_be_of_host(Hosts *hosts, const char *dll) {
    CatalogueEntries entries = catalogue_find(hosts->machine, dll);
    return !entries.count || entries.items[0].product.supply == SUPPLY_APPLICATION;
}

static FoundHost search_by_import(Hosts *hosts, StrList near, const char *dll, Arch arch) {
    Machine *machine = hosts->machine;
    for (size_t i = 0; i < near.count; i++) {
        const char *copy = path_join(hosts->arena, near.items[i], dll);
        if (!machine_has_file(machine, copy))
            continue;
        // What lies beside the plug-in is found without a host.
        if (!i || !may_be_of_host(hosts, dll))
            break;
        Rows rows = hosts_observe_file(hosts, "loading-program", copy, observe_loading_program, hosts);
        const char *program = rows.count ? strings_at(rows.items[0], 0) : NULL;
        const PeImage *image = program ? machine_sound_image(machine, program) : NULL;
        if (image && image->arch == arch)
            return (FoundHost){program, known_host(hosts, program, NULL), PHRASE_HOST_IN_TREE, dll};
    }
    return (FoundHost){0};
}

static Rows extract_entry_symbols(Arena *arena, Arena *scratch, Bytes file) {
    Table table = table_load(scratch, "hosts/programs.tsv");
    Rows rows = {0};
    EACH (row, table.rows) {
        const char *prefix = table_field(&table, *row, "abi");
        for (Bytes rest = *prefix ? bytes_find(file, prefix) : (Bytes){0}; rest.size;
             rest = bytes_find(bytes_from(rest, 1), prefix)) {
            const char *symbol = bytes_string(rest, LONGEST_ABI_SYMBOL);
            uint64_t number = 0;
            if (symbol && str_to_number(symbol + strlen(prefix), &number)) {
                PUSH(arena, rows, STRINGS(arena, str_copy(arena, prefix), str_copy(arena, symbol)));
                break;
            }
        }
    }
    return rows;
}

const char *program_abi(Hosts *hosts, const char *program, const char *prefix) {
    static const Extractor extractor = {"entry-symbols", extract_entry_symbols};
    StrList row = rows_find(machine_extract(hosts->machine, program, &extractor).rows, prefix);
    return row.count ? strings_at(row, 1) : NULL;
}

// An Electron application has any name, and keeps its addons below its `resources`.
static FoundHost search_application(Hosts *hosts, const KnownHost *known, const char *addon) {
    const char *resources = str_find_nocase(str_replace(hosts->arena, addon, "/", "\\"), "\\resources\\app");
    if (!resources)
        return (FoundHost){0};
    const char *folder = str_copy_n(hosts->arena, addon, strlen(addon) - strlen(resources));
    FolderEntries programs = machine_list(hosts->machine, folder, "*.exe");
    EACH (entry, programs) {
        const char *program = path_join(hosts->arena, folder, entry->name);
        if (program_abi(hosts, program, known->abi))
            return (FoundHost){program, known, PHRASE_HOST_IN_TREE};
    }
    return (FoundHost){0};
}

static FoundHost search_by_abi(Hosts *hosts, const KnownHost *known, const char *plugin, bool looks_further) {
    FoundHost host = search_application(hosts, known, plugin);
    if (host.program)
        return host;
    StrList near = folders_around(hosts, path_parent(hosts->arena, plugin), LEVELS_UP_FOR_ADDONS);
    return search_by_name((Search){hosts, known->programs, {.known = known}}, near, looks_further);
}

static FoundHost search_by_imports(Hosts *hosts, const char *plugin, const PeImage *image,
                                   bool looks_further) {
    const char *folder = path_parent(hosts->arena, plugin);
    EACH (import, image->imports) {
        const KnownHost *known = known_host_providing(hosts, import->dll);
        if (!known && (!str_ends_with_nocase(import->dll, ".exe") || strpbrk(import->dll, "\\/*?|")))
            continue;
        Search search = {hosts,
                         known ? known->programs : STRINGS(hosts->arena, import->dll),
                         {.known = known ? known : known_host(hosts, NULL, NULL), .evidence = import->dll}};
        FoundHost host = search_by_name(search, folders_around(hosts, folder, LEVELS_UP), looks_further);
        if (host.program)
            return host;
    }
    return (FoundHost){0};
}

FoundHost host_named_by(Hosts *hosts, const char *plugin, bool looks_further) {
    const KnownHost *known = known_host(hosts, NULL, plugin);
    const PeImage *image =
        machine_answers_edition(hosts->machine, 2) ? machine_sound_image(hosts->machine, plugin) : NULL;
    FoundHost host = {0};
    // An addon that suits every release needs no particular one.
    if (image && plugin_abi(known, image))
        host = search_by_abi(hosts, known, plugin, looks_further);
    else if (image && !known->programs.count)
        host = search_by_imports(hosts, plugin, image, looks_further);
    return host.program ? host : (FoundHost){.known = known};
}

FoundHost host_sharing_library(Hosts *hosts, const char *plugin) {
    const PeImage *image =
        machine_answers_edition(hosts->machine, 2) ? machine_sound_image(hosts->machine, plugin) : NULL;
    const char *folder = path_parent(hosts->arena, plugin);
    for (size_t i = 0; image && i < image->imports.count; i++) {
        const char *dll = image->imports.items[i].dll;
        if (is_api_set_name(dll) || loader_is_part_of_windows(hosts->loader, dll) || strpbrk(dll, "\\/*?|"))
            continue;
        FoundHost host = search_by_import(hosts, folders_around(hosts, folder, LEVELS_UP), dll, image->arch);
        if (host.program)
            return host;
    }
    return (FoundHost){.known = known_host(hosts, NULL, NULL)};
}
