// Faults in PATH.
#pragma once

#include "doctor/survey.h"

// When a malformed entry, or one that is saved but that this process lacks, is why PATH does not lead to
// this file: adds that finding. Else NULL.
Finding *path_explain_absence(const Survey *survey, const char *file, Severity severity);
// Adds a warning for each malformed entry. With `words`, wildcard patterns such as "*\CUDA\*", it looks only
// at the entries that match one, and also reports those that are dead, or saved but not in this process.
void path_check_entries(const Survey *survey, const char *words);
// Adds the fixes that put the folder of a file first on PATH, here and for good.
void path_add_first_fixes(const Survey *survey, Finding *finding, const char *file);
