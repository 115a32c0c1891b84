// One row of the tables in data/logs/, whose first lines describe the notation. A match costs a bounded
// number of steps: every placeholder has a longest size, and there is no backtracking past one.
#pragma once

#include "logs/names.h"
#include "logs/sighting.h"

enum {
    PATTERN_KEY_SIZE = 3,  // Every pattern's first words are at least this long.
    PATTERN_HEAD_SIZE = 8, // A window's packed form has this much room past its end.
    PATTERN_REACH = 4096,  // A match lies within this many bytes of its first words, on either side.
};

typedef enum Role {
    ROLE_FAILURE,
    ROLE_LOOSE, // Everyday words for a failure, which a program may also use of a DLL that it can do without.
                // With a `tag`, they need Windows' reason.
    ROLE_REASON,    // Windows' sentence or number: the error of a failure near by, or a failure by itself.
    ROLE_HINT,      // The error of a failure near by, and otherwise nothing.
    ROLE_STATUS,    // A reason, but only after a cue.
    ROLE_CUE,       // A word that announces a status.
    ROLE_QUANTITY,  // A word that shows a number to be something else.
    ROLE_MENTION,   // A file's name.
    ROLE_CONTEXT,   // Part of a traceback.
    ROLE_SIGN,      // Shows something about a failure near by, such as the program that it happened in.
    ROLE_REMNANT,   // A piece of a message. This and the next two count only in logs/scraps.h.
    ROLE_COMPLAINT, // A word for trouble. One with a `tag` is about loading, and with the tag
                    // "failure" says by itself that it went wrong.
    ROLE_NOUN,      // A word for a binary, such as "shared library", where the text names none.
    ROLE_FUNCTION_NAME, // In a short text, names the function for a message beside it that lacks one.
    ROLE_HARMLESS,      // What only looks like a failure.
} Role;

// Where Windows' sentence stands, seen from a message. For a sign or a context, where it stands itself.
typedef enum Side { SIDE_ANY, SIDE_AFTER, SIDE_BEFORE, SIDE_BESIDE } Side;

// A placeholder, or a gap, and the fixed words that follow it.
typedef struct Piece {
    bool is_captured, is_line_end;
    bool is_whole;    // The message has nothing but the name here, so a blank is part of it.
    bool is_function; // A symbol that must not look like a word of a sentence.
    LogField field;   // FIELD_COUNT for an error number, or a word that is not kept.
    Shape shape;
    size_t longest; // In packed bytes.
    const char *wildcard;
    const char *words; // Packed; "" where the placeholder's shape tells its end.
    size_t words_length;
    size_t rarest;               // The place in `words` of the byte that logs have least often.
    bool starts_word, ends_word; // The words are no part of longer ones at that end.
} Piece;

typedef struct Pattern {
    Role role;
    const char *kind, *host;
    const char *tag;  // Which one of its kind or role it is; else "".
    const char *name; // What a message's {name} is without being written; else "".
    uint32_t error;
    Side side;
    bool is_claim;      // `error` is the program's own opinion, and not what Windows told it.
    bool needs_capital; // A hint of one word, written with a capital.
    bool is_verbatim;   // The notation is plain bytes.
    bool starts_phrase; // No word of its sentence stands before it, and it lies on one line.
    LIST(Piece) pieces; // The words of the first are what the scanner looks for.
    bool names_dll;     // A placeholder after those words must end in ".dll".
    bool ends_in_words; // Those words are the end of the first placeholder, as ".py" is in {frame=*.py}.
} Pattern;

typedef struct Captures {
    char fields[FIELD_COUNT][LOG_LONGEST_NAME + 1];
} Captures;

typedef struct Match {
    Span span;
    size_t packed_end;
    uint32_t number;      // From {error} or {status}; else 0.
    bool has_comment;     // A sentence follows where Windows' reason would.
    uint32_t bare_number; // So does this number, with no word that calls it an error.
    Captures captures;
} Match;

// Fills the pieces. False when the notation is wrong.
bool pattern_compile(Arena *arena, Pattern *pattern, const char *notation);

static inline bool pattern_is_last_resort(const Pattern *pattern) {
    return pattern->role == ROLE_REMNANT || pattern->role == ROLE_COMPLAINT || pattern->role == ROLE_NOUN;
}

// A hint such as "Win32", which only suggests its error. One with a `tag` spells out the number.
static inline bool pattern_is_word_hint(const Pattern *pattern) {
    return pattern->role == ROLE_HINT && pattern->error && !*pattern->tag;
}

// Tries the pattern with its first words at `packed_start`. A placeholder before them starts at `floor` or
// later.
bool pattern_match(const Pattern *pattern, const Window *window, size_t packed_start, size_t floor,
                   Match *match);
void captures_clear(Captures *captures);
// Copies the fields that `source` has.
void captures_merge(Captures *destination, const Captures *source);
