#include "hosts/python/build.h"

#include "base/str.h"

// Reads "312" or "313t" and returns what follows, or NULL.
static const char *read_version(const char *text, PythonBuild *build) {
    size_t digits = text ? strspn(text, "0123456789") : 0;
    if (digits < 2 || digits > 3)
        return NULL;
    build->major = (unsigned)(text[0] - '0');
    for (size_t i = 1; i < digits; i++)
        build->minor = build->minor * 10 + (unsigned)(text[i] - '0');
    build->is_free_threaded = (text[digits] | 0x20) == 't';
    return text + digits + build->is_free_threaded;
}

PythonBuild python_build_of_library(const char *dll_name) {
    PythonBuild build = {0};
    const char *rest = read_version(str_after_nocase(dll_name, "python"), &build);
    build.is_debug = str_equal_nocase(rest, "_d.dll");
    return build.is_debug || str_equal_nocase(rest, ".dll") ? build : (PythonBuild){0};
}

PythonBuild python_build_of_extension(const char *file_name) {
    PythonBuild build = {0};
    const char *tag = str_find_nocase(file_name, ".cp");
    const char *rest = tag ? read_version(tag + 3, &build) : NULL;
    return rest && *rest == '-' ? build : (PythonBuild){0};
}

const char *python_library_imported(const PeImage *image) {
    EACH (import, image->imports)
        if (!import->is_delayed && python_build_of_library(import->dll).major)
            return import->dll;
    return NULL;
}

const char *python_build_text(Arena *arena, PythonBuild build) {
    return str_format(arena, "%u.%u%s%s", build.major, build.minor,
                      build.is_free_threaded ? " (free-threaded)" : "", build.is_debug ? " (debug)" : "");
}

const char *python_build_library(Arena *arena, PythonBuild build) {
    return str_format(arena, "python%u%u%s%s.dll", build.major, build.minor,
                      build.is_free_threaded ? "t" : "", build.is_debug ? "_d" : "");
}
