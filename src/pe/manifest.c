#include "pe/manifest.h"

#include <expat.h>

#include "base/str.h"
#include "base/unicode.h"

typedef struct ManifestReader {
    Arena *arena;
    XML_Parser parser;
    Rows facts;
    size_t depth;
    size_t dependent_depth; // Of the open dependentAssembly element, or 0.
    bool is_optional;
    bool is_finished;

    // The element being noted.
    const char *name;
    const char **attributes;
    bool ran_out_of_memory;
} ManifestReader;

static const char *local_name(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static const char *attribute(const ManifestReader *reader, const char *name) {
    for (const char **pair = reader->attributes; *pair; pair += 2)
        if (str_equal(local_name(pair[0]), name))
            return str_copy(reader->arena, pair[1]);
    return "";
}

static void note_element(void *context) {
    ManifestReader *reader = context;
    Arena *arena = reader->arena;
    if (str_equal(reader->name, "dependency"))
        reader->is_optional = str_equal_nocase(attribute(reader, "optional"), "yes");
    else if (str_equal(reader->name, "dependentAssembly")) // With a type it is for ClickOnce, not the loader.
        reader->dependent_depth = *attribute(reader, "dependencyType") ? 0 : reader->depth;
    else if (str_equal(reader->name, "assemblyIdentity") && reader->dependent_depth)
        PUSH(arena, reader->facts,
             STRINGS(arena, "needs", attribute(reader, "name"), attribute(reader, "version"),
                     attribute(reader, "processorArchitecture"), attribute(reader, "publicKeyToken"),
                     reader->is_optional ? "optional" : ""));
    else if (str_equal(reader->name, "file") && reader->depth == 2)
        PUSH(arena, reader->facts,
             STRINGS(arena, "file", attribute(reader, "name"), attribute(reader, "loadFrom")));
    else if (str_equal(reader->name, "probing"))
        PUSH(arena, reader->facts, STRINGS(arena, "probing", attribute(reader, "privatePath")));
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    ManifestReader *reader = context;
    reader->depth++;
    reader->name = local_name(name);
    reader->attributes = attributes;
    // Running out of memory must not jump out through expat.
    reader->ran_out_of_memory |= !arena_protect(reader->arena, note_element, reader);
}

static void XMLCALL on_end(void *context, const char *name) {
    (void)name;
    ManifestReader *reader = context;
    if (reader->depth == reader->dependent_depth)
        reader->dependent_depth = 0;
    // Linkers pad the resource, and Windows does not mind what follows the last tag.
    if (--reader->depth == 0) {
        reader->is_finished = true;
        XML_StopParser(reader->parser, XML_FALSE);
    }
}

static Rows single_fact(Arena *arena, const char *kind, const char *reason) {
    Rows facts = {0};
    PUSH(arena, facts, STRINGS(arena, kind, reason));
    return facts;
}

Rows manifest_read(Arena *arena, Bytes contents) {
    if (contents.size > MANIFEST_MAX_SIZE)
        return single_fact(arena, "unread", "it is larger than 1 MB");
    const char *text = str_trim(arena, unicode_decode_file(arena, contents));
    if (!*text)
        return (Rows){0};
    if (strstr(text, "<!DOCTYPE"))
        return single_fact(arena, "unread", "it has a DOCTYPE");

    ManifestReader reader = {.arena = arena, .parser = XML_ParserCreate("UTF-8")};
    if (!reader.parser)
        arena_exhausted(arena);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_Parse(reader.parser, text, (int)strlen(text), XML_TRUE);
    enum XML_Error error = XML_GetErrorCode(reader.parser);
    unsigned long line = reader.is_finished ? 0 : (unsigned long)XML_GetCurrentLineNumber(reader.parser);
    XML_ParserFree(reader.parser);
    if (reader.ran_out_of_memory || error == XML_ERROR_NO_MEMORY)
        arena_exhausted(arena);
    if (reader.is_finished)
        return reader.facts;
    return single_fact(arena, "malformed", str_format(arena, "%s in line %lu", XML_ErrorString(error), line));
}
