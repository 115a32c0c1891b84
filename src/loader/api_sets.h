// API sets: names such as api-ms-win-core-file-l1-1-0.dll, which are no files but stand for a system DLL.
#pragma once

#include "base/bytes.h"
#include "base/list.h"

bool is_api_set_name(const char *name);
// A schema of version 2 (Windows 7), 4 (8.1) or 6 as rows of set, importer ("" for any) and host
// ("" for none). No rows when it is damaged or of another version.
Rows api_sets_read(Arena *arena, Bytes schema);
