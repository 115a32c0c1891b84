#include "explain/terms.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

const char *terms_get(const Terms *terms, const char *name) {
    return map_get(&terms->values, name);
}

void terms_set(Terms *terms, const char *name, const char *value) {
    if (!str_is_empty(value))
        map_put(terms->arena, &terms->values, name, value);
}

static const char *error_number(Arena *arena, uint32_t error) {
    return str_format(arena, error > UINT16_MAX ? "0x%08x" : "%u", (unsigned)error);
}

static void put_error(Terms *terms, uint32_t error, LogErrors errors) {
    const char *number = error_number(terms->arena, error);
    const LogError *known = log_errors_find(errors, error);
    terms_set(terms, "error", number);
    if (known)
        terms_set(terms, "reason", str_format(terms->arena, "%s, Windows error %s", known->text, number));
    else if (error)
        terms_set(terms, "reason", str_format(terms->arena, "Windows error %s", number));
}

// Of "pycuda\driver.py", "pycuda.driver". Private parts are left off, since their parent imports them.
static const char *public_module(Arena *arena, const char *relative) {
    StrList parts = str_split(arena, relative, '\\');
    StrList kept = {0};
    EACH (part, parts) {
        if (kept.count && **part == '_')
            break;
        PUSH(arena, kept, str_copy_n(arena, *part, strcspn(*part, ".")));
    }
    return str_join(arena, kept, ".");
}

// PREFIX\Lib\site-packages, or for one user PREFIX\Python312\site-packages.
static void put_package(Terms *terms, const char *path) {
    static const char marker[] = "\\site-packages\\";
    Arena *arena = terms->arena;
    const char *site = path ? str_find_nocase(path, marker) : NULL;
    if (!site)
        return;
    const char *import = public_module(arena, site + strlen(marker));
    terms_set(terms, "import", import);
    terms_set(terms, "package", str_copy_n(arena, import, strcspn(import, ".")));
    if (!path_is_absolute(path))
        return;
    const char *prefix = path_parent(arena, str_copy_n(arena, path, (size_t)(site - path)));
    terms_set(terms, "prefix", prefix);
    terms_set(terms, "library_bin", path_join(arena, prefix, "Library\\bin"));
}

static void put_python(Terms *terms, const Sighting *sighting) {
    const char *statement = sighting->fields[FIELD_STATEMENT];
    const char *module = sighting->fields[FIELD_MODULE];
    const char *import = statement && *statement != '.' ? statement : module;
    terms_set(terms, "import", import);
    if (import)
        terms_set(terms, "package", str_copy_n(terms->arena, import, strcspn(import, ".")));
    // "from PyQt5.QtCore import x" names the extension itself, whichever package it stands in.
    bool names_extension =
        statement && module && *statement != '.' && str_ends_with_nocase(statement, module);
    const char *frame = terms_get(terms, "frame");
    const char *package = terms_get(terms, "package");
    if (!names_extension || (frame && str_find_nocase(frame, str_format(terms->arena, "\\%s\\", package))))
        put_package(terms, frame);
}

static const char *toolkit_root(Arena *arena, const char *folder) {
    const char *root = str_replace(arena, str_copy_n(arena, folder, strcspn(folder, ";")), "\"", "");
    root = path_normalize(arena, str_trim(arena, root));
    while (str_equal_nocase(path_name(root), "bin") || str_equal_nocase(path_name(root), "libnvvp"))
        root = path_parent(arena, root);
    return root;
}

static void put_folder(Terms *terms, const char *folder) {
    if (!folder)
        return;
    terms_set(terms, "root", toolkit_root(terms->arena, folder));
    if (terms_satisfy(terms, "package=pycuda") || terms_satisfy(terms, "folder=*\\CUDA\\*|*NVIDIA?GPU*"))
        terms_set(terms, "variable", "CUDA_PATH");
    else if (terms_satisfy(terms, "folder=*\\ROCm\\*"))
        terms_set(terms, "variable", "HIP_PATH");
}

static const char *as_windows_path(Arena *arena, const char *path) {
    return path && path_has_separator(path) && !path_is_host_style(path) ? path_normalize(arena, path) : path;
}

Terms terms_of(Arena *arena, const Sighting *sighting, LogErrors errors) {
    Terms terms = {.arena = arena};
    const char *const *fields = sighting->fields;
    const char *file = fields[FIELD_FILE] ? path_name(fields[FIELD_FILE]) : NULL;
    terms_set(&terms, "kind", sighting->kind);
    terms_set(&terms, "host",
              str_is_empty(sighting->host) && file && str_ends_with_nocase(file, ".node") ? "node"
                                                                                          : sighting->host);
    put_error(&terms, sighting->error, errors);
    terms_set(&terms, "file", file);
    terms_set(&terms, "path", as_windows_path(arena, fields[FIELD_FILE]));
    terms_set(&terms, "dll", fields[FIELD_DLL] ? path_name(fields[FIELD_DLL]) : NULL);
    terms_set(&terms, "symbol", fields[FIELD_SYMBOL]);
    terms_set(&terms, "module", fields[FIELD_MODULE]);
    terms_set(&terms, "name", fields[FIELD_NAME]);
    terms_set(&terms, "folder", fields[FIELD_FOLDER]);
    terms_set(&terms, "frame", as_windows_path(arena, fields[FIELD_FRAME]));
    put_python(&terms, sighting);
    terms_set(&terms, "target", str_equal(sighting->host, "python") ? terms_get(&terms, "import") : NULL);
    terms_set(&terms, "target", fields[FIELD_MODULE] ? fields[FIELD_MODULE] : file);
    put_folder(&terms, fields[FIELD_FOLDER]);
    return terms;
}

static bool satisfies(const Terms *terms, const char *condition) {
    size_t length = strcspn(condition, "=");
    const char *value = terms_get(terms, str_copy_n(terms->arena, condition, length));
    const char *wanted = condition + length + (condition[length] != 0);
    bool is_negated = *wanted == '!';
    StrList wildcards = str_split(terms->arena, wanted + is_negated, '|');
    EACH (wildcard, wildcards)
        if (str_matches(value ? value : "none", *wildcard))
            return !is_negated;
    return is_negated;
}

bool terms_satisfy(const Terms *terms, const char *conditions) {
    Terms scratch = {arena_create_child(terms->arena), terms->values};
    StrList parts = str_split(scratch.arena, conditions, ' ');
    size_t met = 0;
    while (met < parts.count && satisfies(&scratch, parts.items[met]))
        met++;
    arena_destroy(scratch.arena);
    return met == parts.count;
}

const char *terms_fill(const Terms *terms, const char *pattern, Quoter *quote) {
    Text text = {.arena = terms->arena};
    for (const char *open; (open = strchr(pattern, '{'));) {
        size_t length = strcspn(open, "}");
        const char *value = terms_get(terms, str_copy_n(terms->arena, open + 1, length - 1));
        if (!value)
            return NULL;
        text_add_n(&text, pattern, (size_t)(open - pattern));
        text_add(&text, quote ? quote(terms->arena, value) : value);
        pattern = open + length + (open[length] != 0);
    }
    text_add(&text, pattern);
    return text_string(&text);
}
