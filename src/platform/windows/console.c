#include "platform/console.h"

#include "base/text.h"
#include "base/unicode.h"
#include "platform/windows/wide.h"

static HANDLE handle_of(Stream stream) {
    static const DWORD ids[] = {[STREAM_INPUT] = STD_INPUT_HANDLE,
                                [STREAM_OUTPUT] = STD_OUTPUT_HANDLE,
                                [STREAM_ERROR] = STD_ERROR_HANDLE};
    return GetStdHandle(ids[stream]);
}

static const char *skip_program_name(const char *line) {
    for (bool quoted = false; *line && (quoted || !strchr(" \t", *line)); line++)
        quoted ^= *line == '"';
    return line;
}

// By the C runtime's rules: backslashes are special only before a quote.
static const char *take_argument(Arena *arena, const char **cursor) {
    Text argument = {.arena = arena};
    const char *at = *cursor;
    for (bool quoted = false; *at && (quoted || !strchr(" \t", *at));) {
        size_t backslashes = strspn(at, "\\");
        if (at[backslashes] != '"') {
            size_t plain = backslashes ? backslashes : 1;
            text_add_n(&argument, at, plain);
            at += plain;
            continue;
        }
        text_add_n(&argument, at, backslashes / 2);
        at += backslashes + 1;
        bool is_doubled = backslashes % 2 == 0 && quoted && *at == '"';
        if (backslashes % 2 || is_doubled)
            text_add_char(&argument, '"');
        else
            quoted = !quoted;
        at += is_doubled;
    }
    *cursor = at;
    return text_string(&argument);
}

// argv is in the ANSI code page, and CommandLineToArgvW would load the whole of shell32.
StrList platform_arguments(Arena *arena, int argc, char **argv) {
    (void)argc, (void)argv;
    StrList arguments = {0};
    const char *cursor = skip_program_name(wide_to(arena, GetCommandLineW()));
    while (*(cursor += strspn(cursor, " \t")))
        PUSH(arena, arguments, take_argument(arena, &cursor));
    return arguments;
}

bool platform_is_terminal(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool platform_enable_colour(Stream stream) {
    enum { VIRTUAL_TERMINAL_PROCESSING = 4 };
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | VIRTUAL_TERMINAL_PROCESSING);
}

// In small pieces, since the consoles of Windows 7 refuse large ones.
static bool write_console(HANDLE console, const char *text) {
    enum { PIECE = 4096 };
    wchar_t wide[PIECE];
    for (size_t left = strlen(text); left;) {
        size_t size = left < PIECE ? left : PIECE;
        for (int back = 0; back < 3 && size < left && (text[size] & 0xC0) == 0x80; back++)
            size--;
        int length = MultiByteToWideChar(CP_UTF8, 0, text, (int)size, wide, PIECE);
        DWORD written = 0;
        if (!WriteConsoleW(console, wide, (DWORD)length, &written, NULL))
            return false;
        text += size;
        left -= size;
    }
    return true;
}

bool platform_write(Stream stream, const char *text) {
    if (platform_is_terminal(stream))
        return write_console(handle_of(stream), text);
    DWORD written = 0;
    for (Bytes left = bytes_of(text); left.size; left = bytes_from(left, written))
        if (!WriteFile(handle_of(stream), left.data, (DWORD)bytes_head(left, MAXLONG).size, &written, NULL))
            return false;
    return true;
}
