// Whether nvcc will accept Microsoft's compiler, and the reverse, as their own headers state it.
#pragma once

#include "doctor/msvc.h"
#include "doctor/toolkits.h"

typedef struct CompilerRange {
    unsigned lowest, highest; // _MSC_VER; both 0 when the toolkit's host_config.h does not tell.
} CompilerRange;

CompilerRange host_compiler_range(const Survey *survey, const Toolkit *cuda);
// The newest installed toolset that nothing speaks against, or NULL. `cuda` may be NULL.
const Toolset *host_compiler_suitable(const Survey *survey, const Toolkit *cuda);
// Adds `host-compiler-unsupported` if either refuses the other. Else NULL.
Finding *host_compiler_check(const Survey *survey, const Toolkit *cuda, const Toolset *toolset,
                             Severity severity);
