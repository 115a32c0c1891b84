// One load by one process, predicted or observed: the unit that is diagnosed.
#pragma once

#include "loader/loader.h"

// Who asks for the load. It decides what advice makes sense.
typedef enum CallKind {
    CALL_PROGRAM_START,
    CALL_LOAD_LIBRARY, // By any native code, also code inside a Python process.
    CALL_PYTHON_IMPORT,
    CALL_PYTHON_CTYPES,
} CallKind;

// What a fault in this load amounts to.
typedef enum Stake {
    STAKE_FATAL,     // An error.
    STAKE_UNCERTAIN, // A warning and the verdict `unknown`: unseen code may cure it, or never get here.
    STAKE_ASIDE,     // A warning: what was asked about works without it.
    STAKE_PROBE,     // A note: the caller was only looking.
} Stake;

typedef enum Observed { OBSERVED_NOTHING, OBSERVED_SUCCESS, OBSERVED_FAILURE } Observed;

typedef struct Attempt {
    Process process;
    LoadRequest request;
    CallKind call;
    Stake stake;
    const struct Python *python; // The interpreter that this process is, or NULL.
    const char *caller;          // The module that made the call, or NULL.
    const char *assumption;      // A sentence on what was taken for granted, shown with a fault; or NULL.
    const char *doubt;           // For STAKE_UNCERTAIN, a sentence on what is not known; or NULL.
    // Set for a library that was met in a folder and whose real user is unknown. A DLL that exists below
    // this folder is probably at hand when it is loaded.
    const char *bundle;
    StrList variables_read; // By which the package finds its DLL folders, whether set or not.

    Observed observed;
    uint32_t observed_error; // Win32, for OBSERVED_FAILURE; 0 when not known.
    const char *seen;        // What the process did about it, for the findings' evidence; or NULL.
    // The initialiser that was seen to fail (trace/trace.h), or NULL.
    const struct InitialiserFault *initialiser;
} Attempt;
