// Judges the variables that name a toolkit or a tool (data/doctor/variables.tsv), and finds their right
// value.
#pragma once

#include "doctor/survey.h"

// The names of the table's variables for a stack such as "cuda" (NULL for all) that are set or saved.
StrList variables_of_stack(const Survey *survey, const char *stack, bool with_cargo);
// The value that was meant: the variable's own if sound, else that repaired. NULL when it is unset or dead.
const char *variable_meant(const Survey *survey, const char *name, bool with_cargo);
// Adds `env-var-invalid` or `env-stale`, with the right value and the fixes, or completes such a finding
// that is already there. NULL when nothing is wrong or the table does not know the name. Runs no tool.
Finding *variable_check(const Survey *survey, const char *name, Severity severity, bool with_cargo);
