// A file that the user named on the command line.
#pragma once

#include "platform/files.h"

// As platform_map_file. NULL on success, else words that complete "the file ...".
const char *map_named_file(Arena *arena, const char *path, Bytes *contents);
