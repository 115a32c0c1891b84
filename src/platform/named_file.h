// A file that the user named on the command line.
#pragma once

#include "platform/files.h"

// As platform_map_file. NULL on success, else words that complete "the file ...".
const char *map_named_file(Arena *arena, const char *path, Bytes *contents);
// Such a file is never meant as an output: in `dllwhy check -o a.dll b.dll`, its name was forgotten.
bool file_is_program_or_archive(Arena *arena, const char *path);
