// What the opaque types of dllwhy.h hold. Each lives in its own arena.
#pragma once

#include "commands/job.h"
#include "dllwhy.h"

struct dllwhy_request {
    Arena *arena;
    Options options;
    Callbacks callbacks;
    const char *error;  // The first option that was wrong.
    bool is_incomplete; // Memory ran out while it was made.
};

struct dllwhy_report {
    Arena *arena;
    const Report *report;
    const char *error;
};
