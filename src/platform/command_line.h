// Windows hands a program one string, which the program cuts into arguments itself.
#pragma once

#include "base/list.h"

// The string that the C runtime cuts into exactly these arguments. The program comes first.
const char *command_line_join(Arena *arena, StrList arguments);
// What follows the program's name, in which a backslash never escapes a quote.
const char *command_line_after_program(const char *line);
// Cuts that part as the C runtime does.
StrList command_line_split(Arena *arena, const char *arguments);

// True for a .bat or .cmd file, which only cmd.exe can run.
bool command_line_is_batch(const char *program);
// The command line with which `shell` (cmd.exe) runs the batch file that comes first in `arguments`, and
// takes none of them for a command or a variable. NULL when one holds a line break, which cannot be passed.
const char *command_line_for_batch(Arena *arena, const char *shell, StrList arguments);
