// The last resort for a short text in which no message is known: a piece of a message, or a binary's name
// (at worst, a word for one) next to words of complaint.
#pragma once

#include "logs/errors.h"
#include "logs/failures.h"

// Someone chose a text of this size because it tells of a failure.
enum { SCRAPS_LONGEST_TEXT = 4000 };

// A match that made no failure.
typedef struct Scrap {
    const Pattern *pattern;
    Position position;
    uint32_t error;
    const char *file; // NULL when it names none.
    bool has_comment; // A sentence follows where Windows' reason would.
} Scrap;

typedef LIST(Scrap) Scraps;

typedef struct ScrapReading {
    const Scrap *lead; // NULL when the scraps tell of no failure.
    const char *file;  // "" when none is named.
    uint32_t error;
    bool has_number; // The error stands in the text, and is not just what the words mean.
} ScrapReading;

ScrapReading scraps_read(Scraps scraps, LogErrors errors);
