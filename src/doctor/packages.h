// Faults that lie in which build of a Python package is installed.
#pragma once

#include "doctor/survey.h"

// Adds a note if this package, as installed here, prints a warning that means nothing. Else NULL.
Finding *packages_note_harmless_warning(const Survey *survey, const char *name);
// The folder of the installed torch's DLLs, or NULL.
const char *packages_torch_folder(const Survey *survey);
// That folder if it has no CUDA in it; else NULL.
const char *packages_torch_without_cuda(const Survey *survey);
Fix packages_cuda_torch_fix(const Survey *survey);
// Makes the finding say that torch is built without CUDA, and what cures that. `user` needs CUDA of it.
void packages_blame_torch_without_cuda(const Survey *survey, Finding *finding, const char *user);
