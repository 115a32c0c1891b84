// Turns the bytes of a log into plain lines: UTF-16 becomes UTF-8, every line ends in LF, and colour codes,
// NULs, indentation and the prefixes at the start of a line are dropped. HTML's entities become their
// characters. Bytes of a legacy code page stay.
#pragma once

#include "base/bytes.h"
#include "logs/prefix.h"

enum {
    DECODER_HELD_BYTES = 32,
    // Decoding N bytes adds at most 2 * N + DECODER_SLACK to the text.
    DECODER_SLACK = 4 * DECODER_HELD_BYTES,
    // The decoder may yet take back this many bytes from the end of the text.
    DECODER_UNSETTLED = PREFIX_LONGEST,
    DECODER_BREAKS_KEPT = 1 << 19,
};

typedef enum Encoding { ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE } Encoding;
typedef enum Escape { ESCAPE_NONE, ESCAPE_STARTED, ESCAPE_CONTROL, ESCAPE_STRING } Escape;

typedef enum Quoting { QUOTING_UNKNOWN, QUOTING_JSON, QUOTING_NONE } Quoting;

typedef struct Decoder {
    char *text; // The caller's buffer, whose front it may remove.
    size_t length;

    Encoding encoding;
    uint8_t held[DECODER_HELD_BYTES]; // UTF-16 that is cut off, or that may turn out to be single bytes.
    size_t held_count;
    uint32_t high_surrogate;
    uint8_t previous_byte;
    Escape escape;
    Quoting quoting;    // Of this line.
    size_t json_escape; // How many bytes of one have been put.
    LearnedPrefix prefix;
    size_t column;
    bool after_return;
    bool owes_break; // An escaped one counts only if the string goes on.
    uint64_t breaks;
    uint8_t escaped_breaks[DECODER_BREAKS_KEPT / 8]; // A ring, with a bit for each line break.
} Decoder;

// Chooses the encoding from the first bytes. NULL for text; else words that complete "the input ...".
const char *decoder_start(Decoder *decoder, Bytes head);
void decoder_add(Decoder *decoder, Bytes piece);
void decoder_finish(Decoder *decoder);
// Whether the input had \n in place of this line break. It must be one of the last DECODER_BREAKS_KEPT, and
// the first of all is 0.
bool decoder_break_was_escaped(const Decoder *decoder, uint64_t number);
