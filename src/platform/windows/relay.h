// The standard streams of a command under the debugger. A console is handed over as it is; other output
// passes through a pipe and a thread of ours, so that it can be read on the way.
#pragma once

#include "platform/debugger.h"
#include "platform/windows/spawn.h"

typedef struct Relay Relay;

// 0 or the system's error. `streams` is for the command.
DWORD relay_open(Arena *arena, const DebugRequest *request, HANDLE streams[SPAWN_STREAMS], Relay **opened);
// Once the command has its streams.
void relay_begin(Relay *relay);
// Passes on what has been written so far. What a lingering process writes later is discarded.
void relay_finish(Relay *relay);
const char *relay_console_text(const Relay *relay, Arena *arena);
