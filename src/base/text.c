#include "base/text.h"

#include <string.h>

void text_add_n(Text *text, const char *start, size_t length) {
    if (length >= text->capacity - text->length) {
        size_t capacity = (text->length + length) * 2 + 32;
        char *larger = arena_alloc(text->arena, capacity, 1);
        if (text->length)
            memcpy(larger, text->data, text->length);
        text->data = larger;
        text->capacity = capacity;
    }
    if (length)
        memcpy(text->data + text->length, start, length);
    text->length += length;
    text->data[text->length] = 0;
}

void text_add(Text *text, const char *string) {
    text_add_n(text, string, strlen(string));
}

void text_add_char(Text *text, char character) {
    text_add_n(text, &character, 1);
}

void text_add_codepoint(Text *text, uint32_t codepoint) {
    static const uint8_t lead_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t following = (size_t)(codepoint >= 0x80) + (codepoint >= 0x800) + (codepoint >= 0x10000);
    char bytes[4];
    for (size_t i = following; i > 0; i--, codepoint >>= 6)
        bytes[i] = (char)(0x80 | (codepoint & 0x3F));
    bytes[0] = (char)(lead_marks[following] | codepoint);
    text_add_n(text, bytes, following + 1);
}

void text_format(Text *text, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *formatted = str_vformat(text->arena, pattern, arguments);
    va_end(arguments);
    text_add(text, formatted);
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}
