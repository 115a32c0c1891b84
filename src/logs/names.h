// Where a path or a name starts and ends in running text, and what it was before it was quoted and wrapped.
#pragma once

#include "logs/window.h"

enum { LOG_LONGEST_NAME = 700 };

typedef enum Shape {
    SHAPE_PATH,
    SHAPE_FOLDER, // May be anything, since it comes from a variable.
    SHAPE_WORD,
    SHAPE_DECIMAL,
    SHAPE_HEXADECIMAL,
} Shape;

// As "C:\" is.
bool is_drive(const char *text);
// The name that comes next after `start`.
Span name_after(const Window *window, size_t start, Shape shape);
// The path that ends at `end`, and starts no earlier than `floor`.
Span path_before(const Window *window, size_t floor, size_t end);
// Whether `start` begins a line or a quotation, or follows a label such as "Error:" or "[info]".
bool starts_phrase(const char *text, size_t floor, size_t start);
// Adds the words before a name, as in "Adobe Premiere Pro.exe", if each has a capital and they begin a
// phrase.
Span name_with_first_words(const Window *window, size_t floor, Span span);
// Those of data/logs/extensions.txt, with their dots, between blanks and line breaks.
const char *binary_extensions(void);
// Whether it has the extension of a program, a DLL or a plug-in.
bool name_is_of_binary(const char *name);
// As vkCreateDevice and crc32_z are, and no word of a sentence.
bool name_is_of_function(const char *name);
// Whether it holds a line break that no console would have made.
bool name_ends_short_line(const Window *window, Span span);
// Without the blanks and quotes round it.
Span name_trim(const Window *window, Span span);
// Writes the name, with line breaks, escapes and doubled backslashes undone, to a buffer of
// LOG_LONGEST_NAME + 1 bytes. False when it does not have the shape.
bool name_read(const Window *window, Span span, Shape shape, char *name);
// From one such buffer to another.
void name_copy(char *destination, const char *name);
// A file's name that has neither a folder nor quotes is one word, and with `may_be_none` no everyday one:
// cuts `name` down to that, or empties it. False for the mere letter of a drive.
bool name_narrow(const Window *window, Span span, bool may_be_none, char *name);
