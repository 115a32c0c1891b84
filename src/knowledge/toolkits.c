#include "knowledge/toolkits.h"

#include "base/path.h"

typedef struct Hunt {
    Machine *machine;
    Environment environment;
    const Table *table;
    StrList row;
    ToolkitRoots found;
} Hunt;

static const char *field(const Hunt *hunt, const char *column) {
    return table_field(hunt->table, hunt->row, column);
}

static StrList field_list(const Hunt *hunt, const char *column) {
    return str_split(hunt->machine->arena, field(hunt, column), '|');
}

static void add_root(Hunt *hunt, const char *root, const char *origin) {
    Arena *arena = hunt->machine->arena;
    ToolkitRoot added = {.toolkit = field(hunt, "toolkit"), .root = root, .origin = origin};
    EACH (known, hunt->found) {
        if (str_equal(known->toolkit, added.toolkit) && str_equal_nocase(known->root, root))
            return;
    }
    if (!machine_has_folder(hunt->machine, root))
        return;
    StrList patterns = field_list(hunt, "folders");
    EACH (pattern, patterns) {
        StrList paths = machine_glob(hunt->machine, path_normalize(arena, path_join(arena, root, *pattern)));
        EACH (path, paths) {
            if (machine_has_folder(hunt->machine, *path))
                strings_add_unique(arena, &added.folders, *path);
        }
    }
    if (added.folders.count)
        PUSH(arena, hunt->found, added);
}

static void add_named_roots(Hunt *hunt, const char *value, const char *origin) {
    Arena *arena = hunt->machine->arena;
    const char *expanded = environment_expand(arena, hunt->environment, value);
    StrList parts = str_split(arena, str_replace(arena, expanded, "\"", ""), ';');
    EACH (part, parts) {
        const char *root = path_resolve(arena, NULL, str_trim(arena, *part));
        if (root && str_equal_nocase(path_name(root), "x64"))
            root = path_parent(arena, root);
        if (root && str_equal_nocase(path_name(root), "bin"))
            root = path_parent(arena, root);
        if (root && !path_is_host_style(root))
            add_root(hunt, root, origin);
    }
}

static void add_from_variables(Hunt *hunt) {
    StrList patterns = field_list(hunt, "variables");
    EACH (pattern, patterns) {
        Environment named = environment_matching(hunt->machine->arena, hunt->environment, *pattern);
        EACH (variable, named)
            add_named_roots(hunt, variable->value, variable->name);
    }
}

static void add_from_registry(Hunt *hunt) {
    Arena *arena = hunt->machine->arena;
    const char *place = field(hunt, "registry");
    const char *cut = strrchr(place, '\\');
    if (!cut)
        return;
    const char *key = str_copy_n(arena, place, (size_t)(cut - place));
    const RegistryKey *parent = machine_registry_key(hunt->machine, key);
    EACH (subkey, parent->subkeys) {
        const char *root =
            machine_registry_text(hunt->machine, str_format(arena, "%s\\%s", key, *subkey), cut + 1);
        if (root)
            add_named_roots(hunt, root, "registry");
    }
}

static void add_from_default_folders(Hunt *hunt) {
    Arena *arena = hunt->machine->arena;
    StrList patterns = field_list(hunt, "roots");
    EACH (pattern, patterns) {
        const char *expanded = environment_expand(arena, hunt->environment, *pattern);
        StrList roots = path_is_absolute(expanded)
                            ? machine_glob(hunt->machine, path_normalize(arena, expanded))
                            : (StrList){0};
        EACH (root, roots)
            add_root(hunt, *root, "default folder");
    }
}

// A trimmed environment may lack the variables that name the standard folders.
static Environment with_standard_folders(Machine *machine, Environment environment) {
    static const Variable STANDARD[] = {{"SystemDrive", ""},
                                        {"ProgramFiles", "\\Program Files"},
                                        {"ProgramFiles(x86)", "\\Program Files (x86)"},
                                        {"ProgramData", "\\ProgramData"}};
    for (size_t i = 0; i < COUNT_OF(STANDARD); i++) {
        if (environment_get(environment, STANDARD[i].name))
            continue;
        const char *folder =
            str_format(machine->arena, "%.2s%s", machine->profile.windows_folder, STANDARD[i].value);
        environment = environment_with(machine->arena, environment, STANDARD[i].name, folder);
    }
    return environment;
}

ToolkitRoots toolkit_roots(Machine *machine, Environment environment) {
    Hunt hunt = {.machine = machine,
                 .environment = with_standard_folders(machine, environment),
                 .table = machine_table(machine, "catalogue/toolkits.tsv")};
    EACH (row, hunt.table->rows) {
        hunt.row = *row;
        add_from_variables(&hunt);
        add_from_registry(&hunt);
        add_from_default_folders(&hunt);
    }
    return hunt.found;
}
