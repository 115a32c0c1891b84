// Running a program to its end, with a time limit. No shell is involved, except for a batch file.
#pragma once

#include "base/bytes.h"
#include "base/environment.h"

typedef struct ChildRequest {
    StrList arguments;              // The program's full path first.
    const Environment *environment; // NULL for this process's own.
    const char *working_folder;     // NULL for this process's own.
    Bytes input;                    // Its standard input, which is then closed.
    uint32_t time_limit_ms;         // 0 for none.
} ChildRequest;

typedef enum ChildEnd { CHILD_EXITED, CHILD_CRASHED, CHILD_TIMED_OUT, CHILD_NOT_STARTED } ChildEnd;

enum { CHILD_OUTPUT_LIMIT = 64 << 20 };

typedef struct ChildResult {
    ChildEnd end;
    uint32_t status;    // The exit status or signal; for CHILD_NOT_STARTED, the system's error number.
    const char *reason; // For CHILD_NOT_STARTED and CHILD_CRASHED, in words.
    // What it wrote before it ended, however it ended, to CHILD_OUTPUT_LIMIT each. A NUL follows both.
    Bytes output, errors;
} ChildResult;

// The child shows no error dialogs. At the time limit it is ended, with all that it started.
ChildResult platform_run_child(Arena *arena, const ChildRequest *request);
// The full path of the running executable.
const char *platform_own_executable(Arena *arena);
