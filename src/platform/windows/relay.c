#include "platform/windows/relay.h"

#include "base/str.h"
#include "platform/system.h"
#include "platform/windows/pipe.h"
#include "platform/windows/wide.h"

enum { CONSOLE_ROWS = 60, CLOSE_WAIT_MS = 100 };

typedef struct Channel {
    Pipe pipe;
    HANDLE destination;
} Channel;

struct Relay {
    Arena *arena;
    void (*on_output)(void *context, size_t stream, Bytes written);
    void *context;
    Channel channels[DEBUG_OUTPUT_STREAMS];
    size_t count;
    HANDLE thread, stop;
    HANDLE console;
    SHORT first_row;
};

static void forward(Relay *relay, Channel *channel) {
    Bytes written = {channel->pipe.chunk, pipe_await(&channel->pipe)};
    relay->on_output(relay->context, (size_t)(channel - relay->channels), written);
    // When our reader has gone, as `head` does, the command should learn of it.
    if (write_all(channel->destination, written))
        spawn_close(&channel->pipe.ours);
}

// True while the command, or a process that it left, holds a pipe. Stops early when `stop` is set.
static bool pump(Relay *relay, HANDLE stop, DWORD wait_ms) {
    HANDLE waits[DEBUG_OUTPUT_STREAMS + 1];
    DWORD count = 0;
    for (size_t i = 0; i < relay->count; i++)
        if (relay->channels[i].pipe.is_busy)
            waits[count++] = relay->channels[i].pipe.transfer.hEvent;
    if (!count)
        return false;
    if (stop)
        waits[count++] = stop;
    WaitForMultipleObjects(count, waits, FALSE, wait_ms);
    for (Channel *channel = relay->channels; channel < relay->channels + relay->count; channel++)
        if (pipe_is_ready(&channel->pipe)) {
            forward(relay, channel);
            pipe_begin(&channel->pipe);
        }
    return true;
}

static DWORD WINAPI relay_thread(void *argument) {
    Relay *relay = argument;
    for (size_t i = 0; i < relay->count; i++)
        pipe_begin(&relay->channels[i].pipe);
    while (WaitForSingleObject(relay->stop, 0) == WAIT_TIMEOUT && pump(relay, relay->stop, INFINITE))
        continue;
    // Each round empties a pipe: one for what is being read, one for what waits, one to see it close.
    for (int round = 0; round < 4 && pump(relay, NULL, CLOSE_WAIT_MS); round++)
        continue;
    for (Channel *channel = relay->channels; channel < relay->channels + relay->count; channel++)
        if (channel->pipe.is_busy) {
            CancelIo(channel->pipe.ours);
            forward(relay, channel);
        }
    return 0;
}

static void stop_thread(Relay *relay) {
    if (!relay->thread)
        return;
    SetEvent(relay->stop);
    WaitForSingleObject(relay->thread, INFINITE);
    spawn_close(&relay->thread);
}

static void release_relay(void *resource) {
    Relay *relay = resource;
    relay_begin(relay);
    stop_thread(relay);
    spawn_close(&relay->stop);
    for (size_t i = 0; i < relay->count; i++)
        pipe_close(&relay->channels[i].pipe);
}

// After `2>&1` the two streams must share a pipe, or their lines would change order.
static bool is_same_destination(HANDLE a, HANDLE b) {
    typedef BOOL(WINAPI * Compare)(HANDLE, HANDLE);
    Compare compare = (Compare)system_function(L"kernelbase.dll", "CompareObjectHandles");
    if (a == b || (compare && compare(a, b)))
        return true;
    BY_HANDLE_FILE_INFORMATION x, y;
    return GetFileInformationByHandle(a, &x) && GetFileInformationByHandle(b, &y) && x.nFileIndexLow &&
           x.nFileIndexLow == y.nFileIndexLow && x.nFileIndexHigh == y.nFileIndexHigh &&
           x.dwVolumeSerialNumber == y.dwVolumeSerialNumber;
}

// Replaces the stream with the pipe that leads to it.
static DWORD intercept(Relay *relay, HANDLE *stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!*stream || *stream == INVALID_HANDLE_VALUE)
        return 0;
    if (GetConsoleScreenBufferInfo(*stream, &screen)) {
        relay->console = *stream;
        relay->first_row = screen.dwCursorPosition.Y;
        return 0;
    }
    Channel *channel = relay->channels;
    DWORD error = 0;
    if (!relay->count || !is_same_destination(channel->destination, *stream)) {
        channel += relay->count++;
        channel->destination = *stream;
        error = pipe_open(&channel->pipe);
    }
    *stream = channel->pipe.theirs;
    return error;
}

DWORD relay_open(Arena *arena, const DebugRequest *request, HANDLE streams[SPAWN_STREAMS], Relay **opened) {
    Relay *relay = *opened = NEW(arena, Relay);
    relay->arena = arena;
    relay->on_output = request->on_output;
    relay->context = request->context;
    arena_own(arena, release_relay, relay);
    streams[0] = GetStdHandle(STD_INPUT_HANDLE);
    streams[1] = GetStdHandle(request->output_to_errors ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
    streams[2] = GetStdHandle(STD_ERROR_HANDLE);
    DWORD error = intercept(relay, &streams[1]);
    if (!error)
        error = intercept(relay, &streams[2]);
    if (error || !relay->count)
        return error;
    relay->stop = CreateEventW(NULL, TRUE, FALSE, NULL);
    relay->thread = relay->stop ? CreateThread(NULL, 0, relay_thread, relay, 0, NULL) : NULL;
    return relay->thread ? 0 : GetLastError();
}

void relay_begin(Relay *relay) {
    for (size_t i = 0; i < relay->count; i++)
        spawn_close(&relay->channels[i].pipe.theirs);
}

// A write to a pipe that nobody reads fails, which ends many a server. Windows' own find.exe reads to the
// end, holds nothing else of ours, and goes when the last writer does.
static void leave_a_reader(Arena *arena, HANDLE pipe) {
    const char *folder = system_folder(arena);
    Spawn spawn = {STRINGS(arena, str_format(arena, "%s\\find.exe", folder), "dllwhy discards this"),
                   .working_folder = folder, .streams = {pipe}, .flags = DETACHED_PROCESS};
    // Wine's explorer.exe may hold the pipe, and stays for as long as any process shares its desktop.
    if (platform_windows_system(arena).is_wine)
        spawn.desktop = "dllwhy";
    PROCESS_INFORMATION started;
    spawn_process(arena, &spawn, &started);
}

void relay_finish(Relay *relay) {
    stop_thread(relay);
    for (size_t i = 0; i < relay->count; i++)
        if (relay->channels[i].pipe.ours)
            leave_a_reader(relay->arena, relay->channels[i].pipe.ours);
}

const char *relay_console_text(const Relay *relay, Arena *arena) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!relay->console || !GetConsoleScreenBufferInfo(relay->console, &screen))
        return "";
    int last = screen.dwCursorPosition.Y, first = last > CONSOLE_ROWS ? last - CONSOLE_ROWS : 0;
    // Once the cursor is on the buffer's last row, the text has scrolled by an unknown amount.
    if (last < screen.dwSize.Y - 1 && relay->first_row > first && relay->first_row <= last)
        first = relay->first_row;
    DWORD cells = (DWORD)(last - first + 1) * (DWORD)screen.dwSize.X, read = 0;
    wchar_t *text = NEW_ARRAY(arena, wchar_t, cells + 1);
    ReadConsoleOutputCharacterW(relay->console, text, cells, (COORD){0, (SHORT)first}, &read);
    return wide_to(arena, text);
}
