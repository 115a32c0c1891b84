// Reading a file or a pipe of any size, piece by piece.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// Returns false to stop early.
typedef bool InputReader(void *context, Bytes piece);

// Reads standard input when `path` is NULL; a console's text comes as UTF-8. NULL on success, else the
// system's reason.
const char *platform_read_input(Arena *arena, const char *path, InputReader *reader, void *context);
// True when the drive's letter stands for a folder on another computer. Does not contact it.
bool platform_is_network_drive(char letter);
