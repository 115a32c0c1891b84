// Each file in targets/ defines `fuzz`, and becomes a libFuzzer program. See docs/testing.md.
#pragma once

#include "machine/machine.h"

void fuzz(Arena *arena, Bytes input);

// A broken promise is a finding, like a crash.
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
_Noreturn void fuzz_fail(const char *promise);

// These read all that they are given, so that the sanitizers see a string that does not end.
void fuzz_read(const char *string_or_null);
void fuzz_read_rows(Rows rows);
void fuzz_require_equal(Rows a, Rows b);
// As the machine calls it: the input and the scratch arena are gone before the rows are read.
Rows fuzz_extract(Arena *arena, const Extractor *extractor, Bytes input);
