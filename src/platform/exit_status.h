// What the status of a Windows process says about how it ended.
#pragma once

#include <stdint.h>

#include "base/list.h"

// The NTSTATUS values that code elsewhere tells apart. They do not fit an enum's int.
#define EXIT_ILLEGAL_INSTRUCTION 0xC000001Du
#define EXIT_INTERRUPTED 0xC000013Au
#define EXIT_INITIALISER_FAILED 0xC0000142u
#define EXIT_DELAY_LOAD_DLL 0xC06D007Eu
#define EXIT_DELAY_LOAD_FUNCTION 0xC06D007Fu

// True when Windows ended the process, for an exception or a failed start, as against an `exit` of its own.
bool exit_status_is_crash(uint32_t status);
// Such as "an invalid memory access (0xC0000005)".
const char *exit_status_describe(Arena *arena, uint32_t status);
// The Win32 error of the load failure that this status stands for, or 0.
uint32_t exit_status_load_error(uint32_t status);
// The statuses that Windows gives for that error, as "0xc0000135".
StrList exit_statuses_of_load_error(Arena *arena, uint32_t error);
