#include "loader/api_sets.h"
#include "fuzz.h"

void fuzz(Arena *arena, Bytes input) {
    Rows rows = api_sets_read(arena, input);
    fuzz_read_rows(rows);
    EACH (row, rows)
        REQUIRE(row->count == 3);
}
