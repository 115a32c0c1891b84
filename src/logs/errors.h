// The Windows errors that a log may name: data/logs/errors.tsv.
#pragma once

#include <stdint.h>

#include "base/list.h"

typedef struct LogError {
    uint32_t number;
    bool stands_alone; // It tells of a failed load or a crash even with no message round it.
    StrList statuses;  // In hexadecimal: the NTSTATUS and HRESULT values that mean the same.
    StrList names;
    const char *text; // A few words.
} LogError;

typedef LIST(LogError) LogErrors;

LogErrors log_errors_load(Arena *arena);
// By its number or by one of its statuses; NULL when it is not listed.
const LogError *log_errors_find(LogErrors errors, uint32_t number);
