// Findings about the variables that name a toolkit or a tool.
#pragma once

#include "doctor/survey.h"

// Adds `env-var-invalid` or `env-stale`, with the right value and the fixes, or completes such a finding
// that is already there. NULL when nothing is wrong or data/doctor/variables.tsv does not know the name.
// `severity` is the worst that it gives.
Finding *variable_check(const Survey *survey, const char *name, Severity severity);
