// Finds a module in folders, as importlib's path finder does.
#pragma once

#include "hosts/python.h"

typedef struct ModuleLocation {
    const char *file;        // Its source, bytecode or extension; NULL for a namespace package or none.
    StrList folders;         // Those of a package.
    const char *other_build; // An extension of that name which this interpreter passes over, or NULL.
} ModuleLocation;

// `name` is one part of a dotted name, and its letter case counts.
ModuleLocation finder_locate(Hosts *hosts, const Python *python, StrList folders, const char *name);
// Whether an extension's file name has a suffix that the interpreter looks for.
bool finder_accepts_extension(Arena *arena, const Python *python, const char *file_name);
// One of several builds for this Python, such as MPI.msmpi.cp312-win_amd64.pyd, among which the package
// chooses.
bool finder_is_variant(Arena *arena, const Python *python, const char *file_name);

typedef enum StandardKind { STANDARD_NOT, STANDARD_BUILT_IN, STANDARD_LIBRARY } StandardKind;

// By data/python/standard-modules.tsv, for a top-level name.
StandardKind finder_standard_kind(Hosts *hosts, const char *name);
// The extensions that a module of the standard library cannot do without.
StrList finder_standard_needs(Hosts *hosts, const char *name);
