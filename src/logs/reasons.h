// What stands behind a message in place of a reason that the tables know.
#pragma once

#include "logs/window.h"

// Whether an English sentence is quoted on the rest of the line, as after a colon or "with error".
bool sentence_follows(const Window *window, size_t start);
// The number that ends the line at `start`, as in "a.dll: 193"; else 0.
uint32_t number_follows(const Window *window, size_t start);
