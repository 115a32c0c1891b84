// Makes C++ symbols readable: the qualified name, without parameter types or template arguments.
#pragma once

#include "base/arena.h"

const char *demangle_msvc(Arena *arena, const char *symbol);
const char *demangle_itanium(Arena *arena, const char *symbol);

// Such as "c10::Error::what". NULL for a name that is not C++, or is too intricate.
static inline const char *demangle(Arena *arena, const char *symbol) {
    return symbol[0] == '?' ? demangle_msvc(arena, symbol) : demangle_itanium(arena, symbol);
}
