// The question before a fix, on the terminal.
#pragma once

#include <stdbool.h>

// Anything but "y" or "yes" is a no.
bool ask_yes_or_no(void *context, const char *question);
