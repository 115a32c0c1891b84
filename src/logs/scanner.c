#include "logs/scanner.h"

#include "base/str.h"
#include "logs/collector.h"
#include "logs/decoder.h"
#include "logs/index.h"

enum {
    HEAD_SIZE = 1024, // What the encoding is guessed from.
    STEP = 4096,      // Bytes decoded at a time.
    WINDOW_SIZE = 256 << 10,
    WINDOW_ROOM = WINDOW_SIZE + 2 * STEP + DECODER_SLACK + 1,
    LOOK_AHEAD = PATTERN_REACH + DECODER_LONGEST_STAMP,
    CUE_REACH = 80, // From a cue to a status on the same line.
};

struct LogScanner {
    Arena *arena;
    const PatternIndex *index;
    Collector *collector;
    uint8_t head[HEAD_SIZE];
    size_t head_size;
    bool has_started, has_text;
    const char *unusable;
    Decoder decoder;
    Window window;
    Match match, scratch;

    // Places in the whole decoded log.
    uint64_t base;        // Of the window.
    uint64_t searched;    // No pattern's first words are looked for before this.
    uint64_t counted;     // `line` is the line of this place.
    uint64_t failure_end; // No failure or status starts inside a message.
    uint64_t name_end;    // Nor does a file's name.
    uint64_t line;
    Position cue, quantity;
};

LogScanner *log_scanner_create(Arena *arena) {
    LogScanner *scanner = NEW(arena, LogScanner);
    LogErrors errors = log_errors_load(arena);
    scanner->arena = arena;
    scanner->index = index_create(arena, errors);
    scanner->collector = collector_create(arena, errors);
    scanner->decoder.text = NEW_ARRAY(arena, char, WINDOW_ROOM);
    scanner->window = (Window){.text = scanner->decoder.text,
                               .packed = NEW_ARRAY(arena, char, WINDOW_ROOM),
                               .offsets = NEW_ARRAY(arena, uint32_t, WINDOW_ROOM)};
    scanner->line = 1;
    return scanner;
}

static size_t in_window(const LogScanner *scanner, uint64_t place) {
    return place > scanner->base ? (size_t)(place - scanner->base) : 0;
}

// `offset` never goes back.
static uint64_t line_at(LogScanner *scanner, size_t offset) {
    const char *text = scanner->window.text;
    const char *cursor = text + in_window(scanner, scanner->counted);
    while ((cursor = memchr(cursor, '\n', (size_t)(text + offset - cursor)))) {
        cursor++;
        scanner->line++;
    }
    scanner->counted = scanner->base + offset;
    return scanner->line;
}

// Whether only punctuation and blanks lie between an earlier place and the current match.
static bool directly_follows(const LogScanner *scanner, uint64_t earlier_end) {
    size_t start = scanner->match.span.start;
    if (scanner->base + start > earlier_end + CUE_REACH)
        return false;
    for (size_t at = in_window(scanner, earlier_end); at < start; at++)
        if (is_word_character(scanner->window.text[at]))
            return false;
    return true;
}

static bool ends_word(const Window *window, Span span) {
    return !is_word_character(window->text[span.end]) || !is_word_character(window->text[span.end - 1]);
}

static bool is_whole_word(const Window *window, Span span) {
    return ends_word(window, span) && !(span.start && is_word_character(window->text[span.start - 1]));
}

static bool is_quantity_next(LogScanner *scanner) {
    const Window *window = &scanner->window;
    size_t next = scanner->match.packed_end;
    if (window->text[scanner->match.span.end] != ' ' || window->packed_length - next < PATTERN_KEY_SIZE)
        return false;
    const Pattern *pattern = scanner->index->buckets[index_bucket(window->packed + next)];
    for (; pattern; pattern = pattern->next)
        if (pattern->role == ROLE_QUANTITY && pattern_match(pattern, window, next, 0, &scanner->scratch) &&
            ends_word(window, scanner->scratch.span))
            return true;
    return false;
}

// As in "crashed again with N", "in a.exe: N" and "could not start (N)".
static bool is_introduced(const Window *window, size_t start) {
    static const char with[] = " with ";
    const char *text = window->text + start;
    return (start >= 2 && (text[-1] == '(' || str_after(text - 2, ": "))) ||
           (start >= strlen(with) && str_after(text - strlen(with), with));
}

// The digits of a status also occur in sizes, addresses and hashes. It counts where a cue announces it, or
// where it is all that the log begins with.
static bool is_status(LogScanner *scanner, Position position) {
    const Window *window = &scanner->window;
    Span span = scanner->match.span;
    const char *text = window->text + span.start;
    const char *rest = window->text + span.end;
    if (!is_whole_word(window, span) || memchr(text, ' ', span.end - span.start) ||
        ((rest[0] == '.' || rest[0] == '-') && is_word_character(rest[1])) || is_quantity_next(scanner))
        return false;
    if (directly_follows(scanner, scanner->cue.end))
        return scanner->cue.end || !is_ascii_digit(text[1]) ||
               strspn(rest, " \n") == window->length - span.end || text[0] == '-';
    bool is_unmistakable = text[0] == '-' || (text[1] | 0x20) == 'x' || text[0] == 'S';
    return is_unmistakable && is_introduced(window, span.start) && scanner->cue.line == position.line &&
           position.start <= scanner->cue.end + CUE_REACH &&
           !(scanner->quantity.end && directly_follows(scanner, scanner->quantity.end));
}

static void take_match(LogScanner *scanner, const Pattern *pattern, size_t packed_start) {
    const Window *window = &scanner->window;
    Span span = scanner->match.span;
    Position position = {scanner->base + span.start, scanner->base + span.end,
                         line_at(scanner, window->offsets[packed_start])};
    if (pattern->role == ROLE_CUE) {
        if (ends_word(window, span) && window->text[span.end] != ')') // Not the cast (NTSTATUS).
            scanner->cue = position;
    } else if (pattern->role == ROLE_QUANTITY) {
        if (is_whole_word(window, span))
            scanner->quantity = position;
    } else if (pattern->role == ROLE_HARMLESS) {
        scanner->failure_end = position.end;
    } else if (pattern->role != ROLE_STATUS || is_status(scanner, position)) {
        if (pattern->role == ROLE_FAILURE)
            scanner->failure_end = position.end;
        if (pattern->ends_in_words)
            scanner->name_end = position.end;
        collector_add(scanner->collector, pattern, &scanner->match, position);
    }
}

static uint64_t floor_for(const LogScanner *scanner, const Pattern *pattern) {
    if (pattern->role == ROLE_FAILURE || pattern->role == ROLE_STATUS)
        return scanner->failure_end;
    return pattern->ends_in_words ? scanner->name_end : 0;
}

static void try_patterns(LogScanner *scanner, const Pattern *pattern, size_t packed_start) {
    const Window *window = &scanner->window;
    for (; pattern; pattern = pattern->next) {
        uint64_t floor = floor_for(scanner, pattern);
        if (scanner->base + window->offsets[packed_start] >= floor &&
            pattern_match(pattern, window, packed_start, in_window(scanner, floor), &scanner->match))
            take_match(scanner, pattern, packed_start);
    }
}

// Looks for the patterns whose first words start before `end`.
static void search(LogScanner *scanner, size_t end) {
    Window *window = &scanner->window;
    window->length = scanner->decoder.length;
    scanner->decoder.text[window->length] = 0;
    window_pack(window);
    scanner->has_text |= window->packed_length > 0;
    size_t start = in_window(scanner, scanner->searched);
    for (size_t at = 0; at + PATTERN_KEY_SIZE <= window->packed_length && window->offsets[at] < end; at++) {
        const Pattern *patterns = scanner->index->buckets[index_bucket(window->packed + at)];
        if (patterns && window->offsets[at] >= start)
            try_patterns(scanner, patterns, at);
    }
    scanner->searched = scanner->base + end;
    line_at(scanner, end);
}

static void search_and_slide(LogScanner *scanner) {
    Decoder *decoder = &scanner->decoder;
    size_t end = decoder->length - LOOK_AHEAD;
    search(scanner, end);
    size_t dropped = end - PATTERN_REACH;
    decoder->length -= dropped;
    memmove(decoder->text, decoder->text + dropped, decoder->length);
    scanner->base += dropped;
}

static void decode(LogScanner *scanner, Bytes bytes) {
    for (; bytes.size && !scanner->unusable; bytes = bytes_from(bytes, STEP)) {
        decoder_add(&scanner->decoder, bytes_head(bytes, STEP));
        if (scanner->decoder.length >= WINDOW_SIZE)
            search_and_slide(scanner);
    }
}

static void start(LogScanner *scanner) {
    Bytes head = {scanner->head, scanner->head_size};
    scanner->has_started = true;
    scanner->unusable = decoder_start(&scanner->decoder, head);
    decode(scanner, bytes_start_with(head, "\xEF\xBB\xBF") ? bytes_from(head, 3) : head);
}

bool log_scanner_feed(LogScanner *scanner, Bytes piece) {
    if (!scanner->has_started && piece.size) {
        Bytes part = bytes_head(piece, HEAD_SIZE - scanner->head_size);
        memcpy(scanner->head + scanner->head_size, part.data, part.size);
        scanner->head_size += part.size;
        piece = bytes_from(piece, part.size);
        if (scanner->head_size == HEAD_SIZE)
            start(scanner);
    }
    decode(scanner, piece);
    return !scanner->unusable;
}

Rows log_scanner_finish(LogScanner *scanner) {
    if (!scanner->has_started)
        start(scanner);
    decoder_finish(&scanner->decoder);
    search(scanner, scanner->decoder.length);
    LogScan scan = collector_finish(scanner->collector);
    scan.unusable = scanner->unusable || scanner->has_text ? scanner->unusable : "is empty";
    return log_scan_to_rows(scanner->arena, &scan);
}
