// Starting a process, for child.c and the debugger.
#pragma once

#include <windows.h>

#include "base/environment.h"

enum { SPAWN_STREAMS = 3 };

typedef struct Spawn {
    StrList arguments;              // The program's full path first. It may be a batch file.
    const char *command_line;       // Passed as it is, unless NULL or the program is a batch file.
    const Environment *environment; // NULL for this process's own.
    const char *working_folder;     // NULL for this process's own.
    HANDLE streams[SPAWN_STREAMS];  // Input, output and error; NULL for none. It inherits nothing else.
    DWORD flags;                    // For CreateProcess.
    bool is_hidden;
    const char *desktop; // NULL for ours.
} Spawn;

// 0 or the system's error. The process shows no error dialogs, and the arena owns its handles.
DWORD spawn_process(Arena *arena, const Spawn *spawn, PROCESS_INFORMATION *started);

// The command line for these arguments with the quotes that they had after `--` on our own, which matter to
// cmd.exe and to other programs that cut the line their own way. NULL when they are not there.
const char *spawn_line_as_typed(Arena *arena, StrList arguments);
// Closes the handle unless it is NULL, and makes it NULL.
void spawn_close(HANDLE *handle);
