// A pipe to or from a child. Our end takes overlapped transfers, which anonymous pipes do not.
#pragma once

#include <windows.h>

#include "base/bytes.h"

enum { PIPE_CHUNK_SIZE = 64 * 1024 };

typedef struct Pipe {
    bool is_input; // The child reads `unsent` from it.
    Bytes unsent;
    HANDLE ours, theirs;
    OVERLAPPED transfer;
    bool is_busy;
    uint8_t chunk[PIPE_CHUNK_SIZE]; // What the last transfer read.
} Pipe;

// 0 or the system's error. Call pipe_close either way.
DWORD pipe_open(Pipe *pipe);
// Starts a transfer, or closes our end when there can be none.
void pipe_begin(Pipe *pipe);
bool pipe_is_ready(const Pipe *pipe);
// Waits for the transfer and gives its size. One that failed or was cancelled moved nothing.
DWORD pipe_await(Pipe *pipe);
void pipe_close(Pipe *pipe);
