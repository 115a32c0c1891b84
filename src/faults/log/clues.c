#include "faults/log/clues.h"

#include "base/path.h"
#include "ids/log.h"

const char *clue(FactList clues, const char *name) {
    return facts_get(clues, name).text;
}

static Fact fact_error(Arena *arena, uint32_t error) {
    return fact_text("error", str_format(arena, error > UINT16_MAX ? "0x%08x" : "%u", (unsigned)error));
}

static Fact fact_reason(Arena *arena, uint32_t error, LogErrors errors) {
    const LogError *known = log_errors_find(errors, error);
    FactList facts = FACTS(arena, fact_error(arena, error), fact_text("meaning", known ? known->text : NULL));
    return fact_if(error, fact_record("reason", PHRASE_LOGGED_REASON, facts));
}

// Of "pycuda\driver.py", "pycuda.driver"; NULL if no import leads there. Private parts are left off, since
// their parent imports them.
static const char *public_module(Arena *arena, const char *relative) {
    StrList parts = str_split(arena, relative, '\\');
    StrList kept = {0};
    EACH (part, parts) {
        // A web form takes the backslash before __init__ for an escape and drops it, and may set _init_ in
        // italics.
        const char *init = strstr(*part, "__init__");
        init = init ? init : strstr(*part, "_init_.py");
        const char *name = str_copy_n(arena, *part, init ? (size_t)(init - *part) : strcspn(*part, "."));
        if (!kept.count && str_ends_with_nocase(*part, ".egg"))
            continue;
        if ((kept.count && *name == '_') || !*name || strpbrk(name, "- ()"))
            break;
        PUSH(arena, kept, name);
    }
    return kept.count ? str_join(arena, kept, ".") : NULL;
}

static FactList clues_of_import(Arena *arena, const char *import) {
    if (!import)
        return (FactList){0};
    return FACTS(arena, fact_text("import", import),
                 fact_text("package", str_copy_n(arena, import, strcspn(import, "."))));
}

// PREFIX\Lib\site-packages, or for one user PREFIX\Python312\site-packages.
static FactList clues_of_installed_file(Arena *arena, const char *path) {
    static const char marker[] = "\\site-packages\\";
    const char *site = path ? str_find_nocase(path, marker) : NULL;
    if (!site)
        return (FactList){0};
    FactList clues = clues_of_import(arena, public_module(arena, site + strlen(marker)));
    if (!path_is_absolute(path))
        return clues;
    const char *prefix = path_parent(arena, str_copy_n(arena, path, (size_t)(site - path)));
    return facts_with(arena, clues,
                      FACTS(arena, fact_path("prefix", prefix),
                            fact_path("library_bin", path_join(arena, prefix, "Library\\bin"))));
}

// The folder of the interpreter that has this file in its Lib folder, or NULL.
static const char *python_folder(Arena *arena, const char *path) {
    const char *lib = path && path_is_absolute(path) ? str_find_nocase(path, "\\Lib\\site-packages\\") : NULL;
    return lib ? str_copy_n(arena, path, (size_t)(lib - path)) : NULL;
}

// A file that is loaded by its path tells its own package. An extension's is that of the importing script.
static FactList clues_of_python(Arena *arena, const Sighting *sighting, const char *path, const char *frame) {
    FactList own = clues_of_installed_file(arena, path);
    if (own.count)
        return facts_with(arena, own, FACTS(arena, fact_named("import", facts_get(own, "package"))));
    const char *statement = sighting->fields[FIELD_STATEMENT];
    const char *module = sighting->fields[FIELD_MODULE];
    bool is_absolute = statement && *statement != '.';
    // In "from a import b", a has loaded where b is what failed.
    if (is_absolute && module && str_equal(module, sighting->fields[FIELD_MEMBER]) &&
        !str_equal(module, statement))
        statement = STR_CONCAT(arena, statement, ".", module);
    FactList named = clues_of_import(arena, is_absolute ? statement : NULL);
    FactList installed = clues_of_installed_file(arena, frame);
    if (!is_absolute || str_equal_nocase(clue(named, "package"), clue(installed, "package")))
        return facts_with(arena, named, installed);
    if (module && str_ends_with_nocase(statement, module))
        return named;
    // No frame follows, so what failed is in the package that the statement names, whichever one it stands
    // in. A private name is that of an extension beside the script.
    FactList clues = facts_with(arena, named, installed);
    return facts_with(arena, clues, FACTS(arena, fact_if(*statement != '_', facts_get(named, "package"))));
}

static const char *toolkit_root(Arena *arena, const char *folder) {
    const char *root = str_replace(arena, str_copy_n(arena, folder, strcspn(folder, ";")), "\"", "");
    root = path_normalize(arena, str_trim(arena, root));
    while (str_equal_nocase(path_name(root), "bin") || str_equal_nocase(path_name(root), "libnvvp"))
        root = path_parent(arena, root);
    return root;
}

static const char *as_windows_path(Arena *arena, const char *path) {
    return path && path_has_separator(path) && !path_is_host_style(path) ? path_normalize(arena, path) : path;
}

// A code page leaves a question mark for a letter that it lacks.
static bool has_foreign_letters(const char *path) {
    const char *cursor = path ? path + strspn(path, "\\?") : "";
    while (*cursor && *cursor != '?' && (uint8_t)*cursor < 0x80)
        cursor++;
    return *cursor;
}

static Fact fact_signs(Arena *arena, const char *names) {
    return fact_texts(arena, "signs", str_split(arena, names ? str_trim(arena, names) : NULL, ' '));
}

// The last part of the name of what was being imported, which Pythons before 3.8 leave out of their message.
static const char *extension_of(const Sighting *sighting) {
    const char *statement = sighting->fields[FIELD_STATEMENT];
    if (sighting->fields[FIELD_MODULE] || !statement || !str_equal(sighting->host, "python"))
        return sighting->fields[FIELD_MODULE];
    const char *dot = strrchr(statement, '.');
    return dot ? dot + 1 : statement;
}

// A frozen program's frames start at the package, as in "cv2\__init__.py".
static const char *top_folder(Arena *arena, const char *frame) {
    size_t length = frame && !path_is_absolute(frame) ? strcspn(frame, "\\.") : 0;
    return length && frame[length] == '\\' ? str_copy_n(arena, frame, length) : NULL;
}

FactList clues_of(Arena *arena, const Sighting *sighting, LogErrors errors) {
    const char *const *fields = sighting->fields;
    const char *file = fields[FIELD_FILE] ? path_name(fields[FIELD_FILE]) : NULL,
               *folder = fields[FIELD_FOLDER];
    const char *path = as_windows_path(arena, fields[FIELD_FILE]);
    const char *frame = as_windows_path(arena, fields[FIELD_FRAME]);
    FactList clues = FACTS(
        arena, fact_text("kind", sighting->kind), fact_text("host", sighting->host),
        fact_text("tag", fields[FIELD_TAG]), fact_error(arena, sighting->error),
        fact_reason(arena, sighting->error, errors), fact_text("file", file), fact_path("path", path),
        fact_text("foreign_letters", has_foreign_letters(path) ? "yes" : NULL),
        fact_text("dll", fields[FIELD_DLL] ? path_name(fields[FIELD_DLL]) : NULL),
        fact_path("dll_path", as_windows_path(arena, fields[FIELD_DLL])),
        fact_text("symbol", fields[FIELD_SYMBOL]), fact_text("module", fields[FIELD_MODULE]),
        fact_text("extension", extension_of(sighting)), fact_text("top_folder", top_folder(arena, frame)),
        fact_text("name", fields[FIELD_NAME]), fact_version("version", fields[FIELD_VERSION]),
        fact_path("folder", folder), fact_path("root", folder ? toolkit_root(arena, folder) : NULL),
        fact_path("frame", frame), fact_path("stdlib", as_windows_path(arena, fields[FIELD_STDLIB])),
        fact_path("outermost", as_windows_path(arena, fields[FIELD_SCRIPT])),
        fact_text("statement", fields[FIELD_STATEMENT]), fact_signs(arena, fields[FIELD_SIGNS]),
        fact_path("named_program", as_windows_path(arena, fields[FIELD_PROGRAM])),
        fact_path("python", python_folder(arena, python_folder(arena, path) ? path : frame)));
    clues = facts_with(arena, clues, clues_of_python(arena, sighting, path, frame));
    const char *target = fields[FIELD_MODULE] ? fields[FIELD_MODULE] : file;
    // The script of the innermost frame only imports what failed.
    if (!target && str_equal(sighting->host, "python"))
        target =
            clue(clues, str_equal(clue(clues, "import"), fields[FIELD_STATEMENT]) ? "import" : "package");
    facts_add(arena, &clues, fact_text("target", target));
    if (str_equal(fields[FIELD_STATEMENT], fields[FIELD_MODULE]) && fields[FIELD_MODULE])
        facts_add(arena, &clues, fact_text("is_imported_itself", "yes"));
    return clues;
}

static bool satisfies(Arena *arena, FactList clues, const char *condition) {
    size_t length = strcspn(condition, "!=");
    Fact fact = facts_get(clues, str_copy_n(arena, condition, length));
    bool is_negated = condition[length] == '!';
    StrList wildcards = str_split(arena, condition + length + strspn(condition + length, "!="), '|');
    FactList values = fact.kind == FACT_LIST ? fact.members : (FactList){.items = &fact, .count = 1};
    EACH (value, values)
        if (str_matches_any(value->text ? value->text : "none", wildcards))
            return !is_negated;
    return is_negated;
}

bool clues_satisfy(Arena *arena, FactList clues, const char *conditions) {
    Arena *scratch = arena_create_child(arena);
    StrList parts = str_split(scratch, conditions, ' ');
    size_t met = 0;
    while (met < parts.count && satisfies(scratch, clues, parts.items[met]))
        met++;
    arena_destroy(scratch);
    return met == parts.count;
}

const char *clues_choose(Arena *arena, FactList clues, const char *choices) {
    StrList parts = str_split(arena, choices, '|');
    EACH (part, parts) {
        const char *value = **part == '$' ? clue(clues, *part + 1) : *part;
        if (value)
            return value;
    }
    return NULL;
}

StrList clues_find_row(Arena *arena, FactList clues, const Table *table) {
    EACH (row, table->rows)
        if (clues_satisfy(arena, clues, table_field(table, *row, "when")))
            return *row;
    return (StrList){0};
}

FactList citation_of(Arena *arena, const LoggedFailure *failure, bool is_about_this_machine) {
    const Sighting *sighting = failure->sighting;
    bool is_load = clues_satisfy(arena, failure->clues, "kind=load|bare claimed=none");
    return FACTS(arena,
                 RECORD(arena, PHRASE_LOG_LINE,
                        fact_if(!failure->is_typed, fact_number("line", sighting->line)),
                        fact_if(sighting->count > 1, fact_number("repeats", sighting->count - 1)),
                        fact_if(is_load, facts_get(failure->clues, "reason"))),
                 fact_if(is_about_this_machine && failure->origin == ORIGIN_UNKNOWN,
                         fact_phrase(PHRASE_LOG_IS_FROM_HERE)));
}
