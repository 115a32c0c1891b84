#include "logs/errors.h"

#include "base/str.h"
#include "base/table.h"

static uint32_t to_number(const char *text) {
    uint64_t number = 0;
    return str_to_number(text, &number) ? (uint32_t)number : 0;
}

LogErrors log_errors_load(Arena *arena) {
    Table table = table_load(arena, "logs/errors.tsv");
    LogErrors errors = {0};
    EACH (row, table.rows)
        PUSH(arena, errors,
             (LogError){.number = to_number(table_field(&table, *row, "error")),
                        .stands_alone = str_equal(table_field(&table, *row, "alone"), "yes"),
                        .statuses = str_split(arena, table_field(&table, *row, "statuses"), ' '),
                        .names = str_split(arena, table_field(&table, *row, "names"), ' '),
                        .text = table_field(&table, *row, "text")});
    return errors;
}

const LogError *log_errors_find(LogErrors errors, uint32_t number) {
    EACH (error, errors)
        if (error->number == number)
            return error;
    if (number <= UINT16_MAX)
        return NULL;
    EACH (error, errors)
        EACH (status, error->statuses)
            if (to_number(*status) == number)
                return error;
    return NULL;
}
