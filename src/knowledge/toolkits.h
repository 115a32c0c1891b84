// The toolkits that are installed, by data/catalogue/toolkits.tsv. Those in pip and conda are not among them.
#pragma once

#include "machine/machine.h"

typedef struct ToolkitRoot {
    const char *toolkit; // Such as "cuda", "cudnn", "tensorrt", "oneapi", "hip" or "llvm".
    const char *root;
    const char *origin; // The variable's name, "registry" or "default folder"; the first that names it.
    StrList folders;    // Its DLL folders that exist: at least one.
} ToolkitRoot;

typedef LIST(ToolkitRoot) ToolkitRoots;

// Each root once. A variable counts even with the usual mistakes: quotes, a list, a trailing `bin`.
ToolkitRoots toolkit_roots(Machine *machine, Environment environment);
