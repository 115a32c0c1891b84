// A double click on dllwhy.exe, or a file dropped on it. The console closes with the process, so the report
// opens as a page.
#pragma once

#include "cli/arguments.h"

// Turns such a start into the command that is meant, with its page going to a temporary file. False, and no
// change, for every other start.
bool explorer_adapt(Arena *arena, StrList words, Invocation *invocation);
// Opens the page, or keeps the console open so that an error can be read.
void explorer_finish(Arena *arena, const Invocation *invocation, bool has_page);
