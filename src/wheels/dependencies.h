// Which DLLs a wheel may expect from the distributions that it depends on.
#pragma once

#include "wheels/installation.h"

// True when that distribution is known as the place where this DLL comes from.
bool distribution_supplies(Machine *machine, const char *distribution, const char *dll);
// Why the wheel need not bundle the DLL, completing "NAME is not bundled: ..."; or NULL.
// A dependency that is among the installation's wheels is no reason: its files have been seen.
const char *dependencies_excuse(Machine *machine, const Installation *installation, const Bundle *wheel,
                                const char *dll);
// The same, on the weaker ground that a dependency is another part of the wheel's own project.
const char *dependencies_excuse_by_kinship(Arena *arena, const Installation *installation,
                                           const Bundle *wheel, const char *dll);
// zlib.dll for zlib-1a2b3c4d.dll, a name that a repair tool has made unique; else `dll` itself.
const char *dll_name_without_hash(Arena *arena, const char *dll);
