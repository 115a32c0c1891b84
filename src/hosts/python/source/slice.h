// Picks the statements of a module that bear on what it imports and loads, and those that they depend on.
#pragma once

#include "base/map.h"
#include "hosts/python/source/lines.h"

// A longer statement is not understood.
enum { SLICE_MAX_TOKENS = 2000 };

typedef struct Slice {
    Arena *arena;
    Lines lines;
    bool has_effects; // Without any, only imports and what decides them are of interest.
    bool *is_kept;
    Tokens *tokens;
    Map wanted;    // The names that kept statements use.
    Map active;    // The functions whose calls matter.
    Map untrusted; // The variables that a function changes behind the module's back.
} Slice;

Slice python_slice(Arena *arena, const char *source, bool keeps_all);
Tokens slice_tokens(Slice *slice, size_t line);
// A class, a generator or a coroutine: calling it does not simply run its block.
bool line_is_opaque(const Line *line);
// The name that a `def` or `class` line defines.
const char *slice_defined_name(Slice *slice, size_t line);
// The index of the first token at or after `from` with this text outside brackets, else the count.
size_t tokens_find(Tokens tokens, size_t from, const char *text);
// True for `+=` and its kin.
bool token_is_augmented_assignment(Token token);
