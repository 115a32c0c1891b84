#include "pe/manifest.h"
#include "fuzz.h"

void fuzz(Arena *arena, Bytes input) {
    fuzz_read_rows(manifest_read(arena, input));
}
