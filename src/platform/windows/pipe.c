#include "platform/windows/pipe.h"

#include <stdio.h>

#include "platform/windows/spawn.h"

DWORD pipe_open(Pipe *pipe) {
    LUID unique;
    pipe->transfer.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!pipe->transfer.hEvent || !AllocateLocallyUniqueId(&unique))
        return GetLastError();
    char name[80];
    snprintf(name, sizeof name, "\\\\.\\pipe\\dllwhy-%lu-%lx-%lx", GetCurrentProcessId(),
             (unsigned long)unique.HighPart, unique.LowPart);
    DWORD direction = pipe->is_input ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
    HANDLE server =
        CreateNamedPipeA(name, direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_CHUNK_SIZE, PIPE_CHUNK_SIZE, 0, NULL);
    if (server == INVALID_HANDLE_VALUE)
        return GetLastError();
    pipe->ours = server;
    DWORD access =
        pipe->is_input ? GENERIC_READ | FILE_WRITE_ATTRIBUTES : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    HANDLE client = CreateFileA(name, access, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (client == INVALID_HANDLE_VALUE)
        return GetLastError();
    pipe->theirs = client;
    return 0;
}

void pipe_begin(Pipe *pipe) {
    DWORD size = pipe->is_input ? (DWORD)bytes_head(pipe->unsent, PIPE_CHUNK_SIZE).size : PIPE_CHUNK_SIZE;
    if (pipe->ours && size) {
        BOOL done = pipe->is_input ? WriteFile(pipe->ours, pipe->unsent.data, size, NULL, &pipe->transfer)
                                   : ReadFile(pipe->ours, pipe->chunk, size, NULL, &pipe->transfer);
        pipe->is_busy = done || GetLastError() == ERROR_IO_PENDING;
    }
    if (!pipe->is_busy)
        spawn_close(&pipe->ours);
}

bool pipe_is_ready(const Pipe *pipe) {
    return pipe->is_busy && WaitForSingleObject(pipe->transfer.hEvent, 0) == WAIT_OBJECT_0;
}

DWORD pipe_await(Pipe *pipe) {
    DWORD size = 0;
    if (pipe->is_busy && !GetOverlappedResult(pipe->ours, &pipe->transfer, &size, TRUE))
        size = 0;
    pipe->is_busy = false;
    pipe->unsent = bytes_from(pipe->unsent, size);
    return size;
}

void pipe_close(Pipe *pipe) {
    if (pipe->is_busy)
        CancelIo(pipe->ours);
    pipe_await(pipe);
    spawn_close(&pipe->ours);
    spawn_close(&pipe->theirs);
    spawn_close(&pipe->transfer.hEvent);
}
