// Which environment variables bear on loading. No other may be kept in a fact, since facts end up in
// snapshots that people publish. The names are in data/privacy/variables.tsv.
#pragma once

#include "base/environment.h"

// Wildcard patterns, as str_matches reads them.
typedef struct LoadingVariables {
    StrList kept;
    StrList secret; // Overrules `kept`.
    StrList user_names, computer_names;
} LoadingVariables;

LoadingVariables loading_variables(Arena *arena);
bool variable_bears_on_loading(const LoadingVariables *known, const char *name);
bool variable_is_secret(const LoadingVariables *known, const char *name);
// The part of an environment that bears on loading.
Environment loading_variables_of(Arena *arena, const LoadingVariables *known, Environment environment);
