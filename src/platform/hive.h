// Registry hive files of a mounted disk. They can be read only by a Linux build with hivex.
#pragma once

#include "platform/system.h"

typedef struct Hive Hive;

// NULL when the file, or any hive, cannot be read.
Hive *hive_open(Arena *arena, const char *path);
// `path` is relative to the hive's root.
RegistryKey hive_key(Arena *arena, Hive *hive, const char *path);
