// Where a variable's value comes from, and the commands that change it there.
#pragma once

#include "doctor/survey.h"

#define STALE_ADVICE "Close the terminal or editor and start it again; this command mends only the open one."

typedef struct VariablePlaces {
    const char *name;
    const char *process;        // Each value is NULL where the variable is not set.
    const char *user, *machine; // As saved: not expanded.
    const char *saved;          // What a new terminal would get.
    const char *cargo;          // From the [env] table of `cargo_config`.
    const char *cargo_config;
    bool cargo_forces; // Cargo's value wins over the terminal's.
} VariablePlaces;

VariablePlaces variable_places(const Survey *survey, const char *name);
// Wine hands its programs the host's variables, which speak of Linux software and count as unset.
bool variable_is_unix_hosts(const Survey *survey, const char *value);
// The value that a build under Cargo sees; without Cargo's, the process's.
const char *variable_in_effect(const VariablePlaces *places);
// "this terminal and the user's saved variables"
const char *variable_homes_text(Arena *arena, unsigned homes, const char *cargo_config);

// The change that takes the variable from every place where it is set.
VariableChange variable_removal(const VariablePlaces *places);
// The fix for the open terminal, which carries the change.
Fix variable_fix(Arena *arena, const char *summary, VariableChange change);
// Adds that fix, and one for each other home of the bad value.
void variable_add_fixes(Arena *arena, Finding *finding, const char *summary, VariableChange change);
// What a value (NULL for none) is after the change; NULL when the variable goes.
const char *variable_after_change(Arena *arena, const char *value, const VariableChange *change);
