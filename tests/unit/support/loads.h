// Loads in a World, and their results as short strings.
#pragma once

#include "support/world.h"

#define APP "C:\\app\\app.exe"
#define SYSTEM32 "C:\\Windows\\System32"

// An x64 process of APP, with the working folder C:\cwd and PATH=C:\p1;C:\p2.
Process plain_process(World *world);
const Load *load_with(World *world, const Process *process, const char *name, uint32_t flags);
const Load *start_app(World *world);
// The path that the first dependency of this name resolved to, or its outcome's id.
const char *winner(const Load *load, const char *name);

#define assert_findings(line, expected)                                                                      \
    assert_string_equal(world_findings(*state, world_run(*state, line)), expected)
