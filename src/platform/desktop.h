// Being started by a double click or a dropped file, and showing a page. Off Windows, neither happens.
#pragma once

#include "base/arena.h"

// True when Explorer started this process in a console of its own, which closes when the process ends.
bool platform_started_from_explorer(Arena *arena);
// A path in the user's temporary folder that is this process's own; NULL when there is no such folder.
const char *platform_temporary_path(Arena *arena, const char *extension);
// Opens a file in the program that the user has chosen for its kind.
bool platform_open_document(Arena *arena, const char *path);
// Returns when Enter is pressed.
void platform_wait_for_enter(void);
