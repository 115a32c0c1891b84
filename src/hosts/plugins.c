#include "hosts/plugins.h"

#include "base/path.h"
#include "ids/hosts.h"

typedef LIST(KnownHost) KnownHosts;

// A kind of host, with the program that it stands for.
typedef struct PluginHost {
    Host kind;
    FoundHost found;
} PluginHost;

static const KnownHosts *known_hosts(Hosts *hosts) {
    Arena *arena = hosts->arena;
    KnownHosts *all = MAP_OBTAIN(arena, hosts_memo(hosts, "tables"), "programs", KnownHosts);
    if (all->count)
        return all;
    const Table *table = machine_table(hosts->machine, "hosts/programs.tsv");
#define FIELD(column) table_field(table, *row, column)
#define WORDS(column) str_split(arena, FIELD(column), ' ')
    EACH (row, table->rows)
        PUSH(arena, *all,
             (KnownHost){WORDS("program"), WORDS("libraries"), WORDS("versioned"), WORDS("aliases"),
                         WORDS("preloads"), FIELD("name"), FIELD("extension"), FIELD("flags"), FIELD("home"),
                         FIELD("abi")});
    return all;
}

const KnownHost *known_host(Hosts *hosts, const char *program, const char *library) {
    static const KnownHost NONE = {.name = "", .extension = "", .flags = "", .home = "", .abi = ""};
    const KnownHosts *all = known_hosts(hosts);
    const char *extension = library ? path_extension(library) : "";
    EACH (known, *all)
        if (*known->extension && str_equal_nocase(extension, known->extension))
            return known;
    EACH (known, *all)
        if (program && str_matches_any(path_name(program), known->programs))
            return known;
    return &NONE;
}

const KnownHost *known_host_providing(Hosts *hosts, const char *dll) {
    const KnownHosts *all = known_hosts(hosts);
    const KnownHost **kept = map_get(hosts_memo(hosts, "providers"), dll);
    if (kept)
        return *kept;
    kept = MAP_OBTAIN(hosts->arena, hosts_memo(hosts, "providers"), str_copy(hosts->arena, dll),
                      const KnownHost *);
    EACH (known, *all)
        if (!*kept && str_matches_any(dll, known->libraries))
            *kept = known;
    return *kept;
}

bool hosts_is_provided_by_program(Hosts *hosts, const char *name) {
    return str_ends_with_nocase(name, ".exe") || known_host_providing(hosts, name);
}

const char *plugin_abi(const KnownHost *known, const PeImage *image) {
    if (*known->abi)
        EACH (export, pe_exports(image)->names)
            if (str_after(export->name, known->abi))
                return export->name;
    return NULL;
}

static Fact release_of(Hosts *hosts, const char *name, const KnownHost *known, const char *symbol) {
    StrList row = rows_find(machine_table(hosts->machine, "hosts/abi-names.tsv")->rows, symbol);
    return fact_named(name, RECORD(hosts->arena, PHRASE_ABI_RELEASE, fact_text("release", strings_at(row, 1)),
                                   fact_version("number", symbol + strlen(known->abi))));
}

static Fact other_abi(Hosts *hosts, FoundHost host, const PeImage *plugin) {
    const char *built_for =
        machine_answers_edition(hosts->machine, 2) ? plugin_abi(host.known, plugin) : NULL;
    const char *wanted = built_for ? program_abi(hosts, host.program, host.known->abi) : NULL;
    const char *forwarder = NULL;
    if (!wanted || pe_has_export(plugin, (PeSymbol){wanted}, &forwarder))
        return (Fact){0};
    return RECORD(hosts->arena, PHRASE_OTHER_ABI, release_of(hosts, "built_for", host.known, built_for),
                  release_of(hosts, "host_release", host.known, wanted), fact_path("program", host.program));
}

// The plug-in asks for php7ts.dll, and the program has php8ts.dll; or it asks for functions that it lacks.
static Fact other_version(Hosts *hosts, FoundHost host, const Attempt *attempt,
                          const Dependency *dependency) {
    Arena *arena = hosts->arena;
    Fact program = fact_path("program", host.program), wanted = fact_text("library", dependency->name);
    bool is_of_host = str_matches_any(dependency->name, host.known->libraries) ||
                      str_equal_nocase(dependency->name, path_name(host.program));
    if (is_of_host && dependency->missing.count && dependency_error(dependency))
        return RECORD(arena, PHRASE_OTHER_FUNCTIONS, program, wanted,
                      fact_text("symbol", pe_symbol_text(arena, dependency->missing.items[0])));
    if (!str_matches_any(dependency->name, host.known->versioned) ||
        (dependency->module && dependency->module->was_loaded))
        return (Fact){0};
    EACH (module, attempt->process.loaded)
        if (str_matches_any(path_name(module->path), host.known->versioned))
            return RECORD(arena, PHRASE_OTHER_LIBRARY, program, wanted,
                          fact_text("host_library", path_name(module->path)));
    return (Fact){0};
}

static Misfit misfit(Hosts *hosts, const Attempt *attempt, const Load *load) {
    FoundHost host = ((const PluginHost *)attempt->host)->found;
    const Module *plugin = load->root->module;
    Fact difference = other_abi(hosts, host, plugin->image);
    EACH (dependency, plugin->dependencies)
        if (!difference.kind && !(*dependency)->is_deferred)
            difference = other_version(hosts, host, attempt, *dependency);
    return (Misfit){.module = difference.kind ? plugin : NULL, .difference = difference};
}

static Fact mention(Hosts *hosts, const Attempt *attempt) {
    FoundHost host = ((const PluginHost *)attempt->host)->found;
    // In a folder each plug-in has its own, which its findings name.
    return fact_if(host.how && !attempt->checked_folder,
                   RECORD(hosts->arena, PHRASE_FOUND_HOST, fact_path("program", host.program),
                          fact_named("how", fact_phrase(host.how)), fact_text("evidence", host.evidence)));
}

// What a plug-in imports from the program is in it by then, though its start may not have loaded that.
static void hold_libraries(Hosts *hosts, FoundHost host, const char *plugin, Process *process) {
    const PeImage *image =
        host.known->libraries.count && path_is_absolute(plugin) && machine_answers_edition(hosts->machine, 2)
            ? machine_image(hosts->machine, plugin).pe
            : NULL;
    for (size_t i = 0; image && i < image->imports.count; i++) {
        const char *name = image->imports.items[i].dll;
        if (!str_matches_any(name, host.known->libraries) || str_matches_any(name, host.known->versioned))
            continue;
        LoadRequest request = {.name =
                                   path_join(hosts->arena, path_parent(hosts->arena, host.program), name)};
        process_commit(hosts->arena, process, loader_load(hosts->loader, process, request));
    }
}

static void load_from_own_folder(Arena *arena, Attempt *attempt) {
    if (path_is_absolute(attempt->request.name))
        attempt->process.dll_directory = path_parent(arena, attempt->request.name);
}

static uint32_t flags_of(Hosts *hosts, FoundHost host, Attempt *attempt) {
    Arena *arena = hosts->arena;
    Fact program = fact_path("program", host.program);
    uint64_t flags = 0;
    if (*host.known->flags) {
        if (!str_to_number(host.known->flags, &flags))
            load_from_own_folder(arena, attempt);
    } else if (!host.program) {
        flags = LOAD_ALTERED_SEARCH_PATH;
        attempt->assumption = fact_phrase(PHRASE_ASSUMED_PROGRAM);
    } else if (host.how) {
        load_from_own_folder(arena, attempt);
        attempt->assumption = RECORD(arena, PHRASE_ASSUMED_WIDE_SEARCH, program);
    } else if (str_equal_nocase(path_extension(attempt->request.name), ".pyd")) {
        flags = LOAD_SEARCH_DLL_LOAD_DIR | LOAD_SEARCH_DEFAULT_DIRS;
        attempt->assumption = RECORD(arena, PHRASE_ASSUMED_EMBEDDING, program);
    } else {
        attempt->assumption = RECORD(arena, PHRASE_ASSUMED_PLAIN_LOAD, program);
    }
    return (uint32_t)flags;
}

Attempt plugin_attempt(Hosts *hosts, FoundHost host, const char *name, Arch arch) {
    Arena *arena = hosts->arena;
    Attempt attempt = {.process = host.program ? hosts_started_process(hosts, host.program)
                                               : hosts_new_process(hosts, NULL, arch),
                       .request = {.name = name},
                       .call = CALL_LOAD_LIBRARY};
    attempt.process.host_aliases = host.known->aliases;
    if (host.program) {
        PluginHost *kind = NEW(arena, PluginHost);
        *kind = (PluginHost){{.misfit = misfit, .mention = mention}, host};
        attempt.host = &kind->kind;
        hold_libraries(hosts, host, name, &attempt.process);
    } else if (host.known->programs.count) {
        PUSH(arena, attempt.process.loaded,
             (LoadedModule){host.known->programs.items[0], .is_assumed = true});
    }
    uint32_t flags = flags_of(hosts, host, &attempt);
    attempt.request.flags = path_is_absolute(name) ? flags : 0;
    return attempt;
}
