#include "base/json.h"

#include "base/text.h"
#include "base/unicode.h"

static void release_document(void *document) {
    json_decref(document);
}

static json_t *own(Arena *arena, json_t *document) {
    if (!document)
        arena_exhausted(arena);
    arena_own(arena, release_document, document);
    return document;
}

JsonNode node_create(Arena *arena) {
    return (JsonNode){arena, own(arena, json_object())};
}

// Keys come from the program, or are made valid by the caller.
static JsonNode attach(JsonNode parent, const char *key, json_t *value) {
    if (key ? json_object_set_new_nocheck(parent.value, key, value)
            : json_array_append_new(parent.value, value))
        arena_exhausted(parent.arena);
    return (JsonNode){parent.arena, value};
}

JsonNode node_add_object(JsonNode parent, const char *key) {
    return attach(parent, key, json_object());
}

JsonNode node_add_array(JsonNode parent, const char *key) {
    return attach(parent, key, json_array());
}

void node_add_string(JsonNode parent, const char *key, const char *string) {
    attach(parent, key, string ? json_string_nocheck(unicode_valid(parent.arena, string)) : json_null());
}

void node_add_strings(JsonNode parent, const char *key, StrList strings) {
    JsonNode array = node_add_array(parent, key);
    EACH (string, strings)
        node_add_string(array, NULL, *string);
}

void node_add_number(JsonNode parent, const char *key, int64_t number) {
    attach(parent, key, json_integer(number));
}

void node_add_bool(JsonNode parent, const char *key, bool value) {
    attach(parent, key, json_boolean(value));
}

const char *node_render(JsonNode root, bool indented) {
    // Measured first, so that no arena allocation can leave jansson half way.
    size_t flags = JSON_ENSURE_ASCII | JSON_ENCODE_ANY | (indented ? JSON_INDENT(2) : JSON_COMPACT);
    size_t size = json_dumpb(root.value, NULL, 0, flags);
    char *text = arena_alloc(root.arena, size + 2, 1);
    if (!size || json_dumpb(root.value, text, size, flags) != size)
        arena_exhausted(root.arena);
    text[size] = '\n';
    return text;
}

json_t *node_parse(Arena *arena, Bytes text, const char **error) {
    json_error_t problem;
    json_t *document = json_loadb(text.size ? (const char *)text.data : "", text.size, 0, &problem);
    if (document)
        return own(arena, document);
    if (!problem.text[0] || json_error_code(&problem) == json_error_out_of_memory)
        arena_exhausted(arena);
    *error = str_format(arena, "line %d: %s", problem.line, problem.text);
    return NULL;
}
