// Environment variables, named in any letter case. Values are never changed in place, so an
// Environment may be copied by assignment.
#pragma once

#include "base/list.h"
#include "base/partial.h"

typedef struct Variable {
    const char *name, *value;
} Variable;

// A LIST of variables.
typedef struct Environment {
    Variable *items;
    size_t count, capacity;
    const Partial *partial; // NULL when these are all that there are.
} Environment;

// NULL when unset.
const char *environment_get(Environment environment, const char *name);
// The variables whose names match a wildcard pattern.
Environment environment_matching(Arena *arena, Environment environment, const char *pattern);
// A copy with one variable set, or removed when `value` is NULL.
Environment environment_with(Arena *arena, Environment environment, const char *name, const char *value);
// Splits "NAME=VALUE"; false when there is no name.
bool environment_parse_variable(Arena *arena, const char *text, Variable *variable);
// Replaces each %NAME% that is set.
const char *environment_expand(Arena *arena, Environment environment, const char *text);
// PATH as the loader cuts it: at every `;`, with quotes and blanks kept and empty entries skipped.
StrList environment_path_entries(Arena *arena, Environment environment);
// The same as a terminal reads it, with the quotes taken off.
StrList environment_unquoted_path_entries(Arena *arena, Environment environment);
// A copy with `folder` at the front of PATH.
Environment environment_with_path_first(Arena *arena, Environment environment, const char *folder);
