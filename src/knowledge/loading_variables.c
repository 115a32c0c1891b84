#include "knowledge/loading_variables.h"

#include "base/str.h"
#include "base/table.h"

LoadingVariables loading_variables(Arena *arena) {
    Table table = table_load(arena, "privacy/variables.tsv");
    return (LoadingVariables){
        .kept = table_words(arena, &table, "keep", "names"),
        .secret = table_words(arena, &table, "secret", "names"),
        .user_names = table_words(arena, &table, "user", "names"),
        .computer_names = table_words(arena, &table, "computer", "names"),
    };
}

bool variable_is_secret(const LoadingVariables *known, const char *name) {
    return str_matches_any(name, known->secret);
}

bool variable_bears_on_loading(const LoadingVariables *known, const char *name) {
    return str_matches_any(name, known->kept) && !variable_is_secret(known, name);
}

Environment loading_variables_of(Arena *arena, const LoadingVariables *known, Environment environment) {
    Environment kept = {0};
    EACH (variable, environment)
        if (variable_bears_on_loading(known, variable->name))
            PUSH(arena, kept, *variable);
    return kept;
}
