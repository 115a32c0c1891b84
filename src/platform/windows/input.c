#include "platform/input.h"

#include "platform/console.h"
#include "platform/windows/wide.h"

enum { PIECE_SIZE = 64 << 10, CONSOLE_PIECE = 4096, CONTROL_Z = 0x1A };

// ReadFile would give the console's code page, in which most characters are lost.
static const char *read_console(Arena *arena, HANDLE console, InputReader *reader, void *context) {
    for (;;) {
        wchar_t wide[CONSOLE_PIECE + 1];
        char narrow[3 * CONSOLE_PIECE];
        DWORD count = 0;
        if (!ReadConsoleW(console, wide, CONSOLE_PIECE, &count, NULL))
            return windows_error_text(arena, GetLastError());
        wide[count] = 0;
        const wchar_t *end = wcschr(wide, CONTROL_Z);
        int length = end ? (int)(end - wide) : (int)count;
        int size = WideCharToMultiByte(CP_UTF8, 0, wide, length, narrow, sizeof narrow, NULL, NULL);
        if (!reader(context, (Bytes){(const uint8_t *)narrow, (size_t)size}) || end || !count)
            return NULL;
    }
}

const char *platform_read_input(Arena *arena, const char *path, InputReader *reader, void *context) {
    HANDLE file = GetStdHandle(STD_INPUT_HANDLE);
    if (path) {
        file = CreateFileW(wide_path(arena, path), GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING,
                           FILE_FLAG_SEQUENTIAL_SCAN, NULL);
        if (file == INVALID_HANDLE_VALUE)
            return windows_error_text(arena, GetLastError());
        own_handle(arena, file);
    } else if (platform_is_terminal(STREAM_INPUT)) {
        return read_console(arena, file, reader, context);
    }
    uint8_t *buffer = NEW_ARRAY(arena, uint8_t, PIECE_SIZE);
    for (;;) {
        DWORD size = 0;
        if (!ReadFile(file, buffer, PIECE_SIZE, &size, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE ? NULL : windows_error_text(arena, GetLastError());
        if (!size || !reader(context, (Bytes){buffer, size}))
            return NULL;
    }
}

bool platform_is_network_drive(char letter) {
    const wchar_t root[] = {(wchar_t)letter, L':', L'\\', 0};
    return GetDriveTypeW(root) == DRIVE_REMOTE;
}
