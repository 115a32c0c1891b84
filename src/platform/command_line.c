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
