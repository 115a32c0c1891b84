#include "base/table.h"

#include <string.h>

#include "base/embedded.h"
#include "base/str.h"

const char *embedded_text(const char *name) {
    for (size_t i = 0; i < embedded_file_count; i++)
        if (str_equal(embedded_files[i].name, name))
            return embedded_files[i].text;
    return NULL;
}

// Cuts the line at `*cursor` into fields in place, and steps to the next line.
static StrList cut_row(Arena *arena, char **cursor, size_t columns) {
    StrList row = {NEW_ARRAY(arena, const char *, columns), 0, columns};
    for (char end = '\t'; end == '\t';) {
        char *field = *cursor;
        size_t length = strcspn(field, "\t\r\n");
        end = field[length];
        field[length] = 0;
        *cursor += length + (end != 0);
        PUSH(arena, row, field);
    }
    return row;
}

Table table_load(Arena *arena, const char *name) {
    Table table = {0};
    const char *text = embedded_text(name);
    char *cursor = (char *)str_copy(arena, text ? text : "");
    while (*(cursor += strspn(cursor, "\r\n"))) {
        if (*cursor == '#')
            cursor += strcspn(cursor, "\n");
        else if (!table.columns.count)
            table.columns = cut_row(arena, &cursor, 0);
        else
            PUSH(arena, table.rows, cut_row(arena, &cursor, table.columns.count));
    }
    return table;
}

const char *table_field(const Table *table, StrList row, const char *column) {
    size_t index = 0;
    while (index < table->columns.count && !str_equal(table->columns.items[index], column))
        index++;
    const char *field = strings_at(row, index);
    return str_equal(field, "-") ? "" : field;
}

StrList table_words(Arena *arena, const Table *table, const char *key, const char *column) {
    StrList words = {0};
    EACH (row, table->rows)
        if (str_equal(strings_at(*row, 0), key))
            strings_extend(arena, &words, str_split(arena, table_field(table, *row, column), ' '));
    return words;
}
