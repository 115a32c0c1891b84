// Building and reading jansson documents that an arena owns.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/bytes.h"
#include "base/list.h"

// An object or an array being filled. For an array, pass NULL as the key.
typedef struct JsonNode {
    Arena *arena;
    json_t *value;
} JsonNode;

JsonNode node_create(Arena *arena);
JsonNode node_add_object(JsonNode parent, const char *key);
JsonNode node_add_array(JsonNode parent, const char *key);
// NULL becomes null. What is not valid UTF-8 is escaped.
void node_add_string(JsonNode parent, const char *key, const char *string);
void node_add_strings(JsonNode parent, const char *key, StrList strings);
void node_add_number(JsonNode parent, const char *key, int64_t number);
void node_add_bool(JsonNode parent, const char *key, bool value);
// Pure ASCII, so that no code page can garble it; ends in a line break.
const char *node_render(JsonNode root, bool indented);

// NULL with a reason in `*error` when the text is not JSON.
json_t *node_parse(Arena *arena, Bytes text, const char **error);
