#include "platform/command_line.h"

#include <string.h>

#include "base/quote.h"
#include "base/text.h"

static void add_argument(Text *line, const char *argument) {
    if (*argument && !strpbrk(argument, " \t\n\v\"")) {
        text_add(line, argument);
        return;
    }
    text_add_char(line, '"');
    for (size_t backslashes = 0;; argument++) {
        // Backslashes are doubled only where a quote follows them.
        if (!*argument || *argument == '"')
            for (; backslashes; backslashes--)
                text_add_char(line, '\\');
        if (!*argument)
            break;
        if (*argument == '"')
            text_add_char(line, '\\');
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        text_add_char(line, *argument);
    }
    text_add_char(line, '"');
}

const char *command_line_join(Arena *arena, StrList arguments) {
    Text line = {.arena = arena};
    EACH (argument, arguments) {
        if (line.length)
            text_add_char(&line, ' ');
        add_argument(&line, *argument);
    }
    return text_string(&line);
}

const char *command_line_after_program(const char *line) {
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

StrList command_line_split(Arena *arena, const char *arguments) {
    StrList words = {0};
    while (*(arguments += strspn(arguments, " \t")))
        PUSH(arena, words, take_argument(arena, &arguments));
    return words;
}

bool command_line_is_batch(const char *program) {
    return str_ends_with_nocase(program, ".bat") || str_ends_with_nocase(program, ".cmd");
}

const char *command_line_for_batch(Arena *arena, const char *shell, StrList arguments) {
    StrList quoted = {0};
    EACH (argument, arguments) {
        if (strpbrk(*argument, "\r\n"))
            return NULL;
        PUSH(arena, quoted, quote_cmd(arena, *argument));
    }
    // /s makes cmd.exe strip the outer quotes and no others; /v:off leaves `!` alone.
    return str_format(arena, "\"%s\" /d /v:off /s /c \"%s\"", shell, str_join(arena, quoted, " "));
}
