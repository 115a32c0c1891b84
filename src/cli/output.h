// Keeps -o and --save from destroying what they were not meant for.
#pragma once

#include "cli/arguments.h"

// NULL, or one line that says which file would be lost.
const char *output_objection(Arena *arena, const Invocation *invocation);
