#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/str.h"

_Noreturn void fuzz_fail(const char *promise) {
    (void)fprintf(stderr, "not true: %s\n", promise);
    abort();
}

void fuzz_read(const char *string_or_null) {
    volatile size_t length = string_or_null ? strlen(string_or_null) : 0;
    (void)length;
}

void fuzz_read_rows(Rows rows) {
    EACH (row, rows)
        EACH (field, *row) {
            REQUIRE(*field);
            fuzz_read(*field);
        }
}

void fuzz_require_equal(Rows a, Rows b) {
    REQUIRE(a.count == b.count);
    for (size_t row = 0; row < a.count; row++) {
        REQUIRE(a.items[row].count == b.items[row].count);
        for (size_t i = 0; i < a.items[row].count; i++)
            REQUIRE(str_equal(a.items[row].items[i], b.items[row].items[i]));
    }
}

Rows fuzz_extract(Arena *arena, const Extractor *extractor, Bytes input) {
    Arena *scratch = arena_create_child(arena);
    uint8_t *copy = arena_alloc(scratch, input.size, 1);
    if (input.size)
        memcpy(copy, input.data, input.size);
    Rows rows = extractor->extract(arena, scratch, (Bytes){copy, input.size});
    arena_destroy(scratch);
    fuzz_read_rows(rows);
    return rows;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    fuzz(arena, (Bytes){data, size});
    arena_destroy(arena);
    return 0;
}
