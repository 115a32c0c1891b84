#include "fuzz.h"
#include "hosts/python/records.h"

void fuzz(Arena *arena, Bytes input) {
    fuzz_extract(arena, &pip_record_extractor, input);
    fuzz_extract(arena, &conda_record_extractor, input);
}
