// Which CPython a file is for, read from names such as python312.dll and x.cp313t-win_amd64.pyd.
#pragma once

#include "pe/image.h"

typedef struct PythonBuild {
    unsigned major, minor; // Both 0 when the name does not tell.
    bool is_free_threaded, is_debug;
} PythonBuild;

PythonBuild python_build_of_library(const char *dll_name);
PythonBuild python_build_of_extension(const char *file_name);
// The python3XY.dll that the image imports, or NULL. python3.dll, the stable ABI, is not one.
const char *python_library_imported(const PeImage *image);
// Such as "3.13" or "3.13 (free-threaded)".
const char *python_build_text(Arena *arena, PythonBuild build);
// Such as "python313t.dll".
const char *python_build_library(Arena *arena, PythonBuild build);
