// The time of day.
#pragma once

#include "base/arena.h"

// Now, such as "2026-01-31T09:30:00Z".
const char *platform_utc_time(Arena *arena);
