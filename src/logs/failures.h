// The distinct failures of a log, in fixed memory: the first ones and the last ones.
#pragma once

#include "logs/pattern.h"

// Of more distinct failures than this, the first and the last are kept.
enum {
    FAILURES_FIRST_KEPT = 60,
    FAILURES_LAST_KEPT = 40,
    FAILURES_KEPT = FAILURES_FIRST_KEPT + FAILURES_LAST_KEPT
};

// Where a match is in the whole decoded log.
typedef struct Position {
    uint64_t start, end;
    uint64_t line;
    uint64_t input_line; // Less than `line` behind the escaped line breaks of a JSON string.
} Position;

static inline bool is_near(uint64_t earlier_end, Position later, uint64_t reach) {
    return later.start <= earlier_end + reach;
}

typedef struct Failure {
    const char *kind, *host; // `kind` is NULL when there is none.
    uint32_t error;
    bool wants_reason, is_loose;
    bool is_unsure;   // Loose words that count only once Windows' reason follows.
    bool is_claim;    // Its error is only the program's own opinion.
    bool has_comment; // A sentence stands where Windows' reason would, and has not been recognised.
    Position position;
    uint64_t cited_line; // Earlier than its position where the reason stands first.
    uint64_t count, hash;
    Captures captures;
} Failure;

typedef struct KeptFailures {
    Failure *slots[FAILURES_KEPT];
    uint64_t distinct;
} KeptFailures;

// Copies the failure, or counts it with an equal one.
void failures_keep(Arena *arena, KeptFailures *kept, Failure *failure);
// `size` is that of the whole log.
LogScan failures_as_scan(Arena *arena, const KeptFailures *kept, uint64_t size);
