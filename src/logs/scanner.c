#include "logs/scanner.h"

#include "base/path.h"
#include "logs/collector.h"
#include "logs/decoder.h"
#include "logs/index.h"
#include "logs/scraps.h"

enum {
    HEAD_SIZE = 1024, // What the encoding is guessed from.
    STEP = 4096,      // Bytes decoded at a time.
    WINDOW_SIZE = 256 << 10,
    WINDOW_ROOM = WINDOW_SIZE + 2 * STEP + DECODER_SLACK + 1,
    LOOK_AHEAD = PATTERN_REACH + DECODER_UNSETTLED,
    CUE_REACH = 80, // From a cue to a status on the same line.
};

_Static_assert((int)WINDOW_ROOM <= (int)DECODER_BREAKS_KEPT, "a window may hold nothing but line breaks");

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
    size_t room; // In each of the window's buffers.
    Match match, scratch;
    size_t next_dll; // In the packed window: no ".dll" starts between the place being tried and this one.

    // Places in the whole decoded log.
    uint64_t base;         // Of the window.
    uint64_t searched;     // No pattern's first words are looked for before this.
    uint64_t counted;      // `line` is the line of this place.
    uint64_t failure_end;  // No failure or status starts inside a message.
    uint64_t name_end;     // No file's name starts inside another.
    uint64_t harmless_end; // Nothing counts inside what is harmless.
    uint64_t line, input_line;
    Position cue, quantity;
};

LogScanner *log_scanner_create_with(Arena *arena, const PatternIndex *index) {
    LogScanner *scanner = NEW(arena, LogScanner);
    scanner->arena = arena;
    scanner->index = index;
    scanner->collector = collector_create(arena, index->errors);
    scanner->line = scanner->input_line = 1;
    return scanner;
}

LogScanner *log_scanner_create(Arena *arena) {
    return log_scanner_create_with(arena, index_create(arena));
}

// Most logs are short, so the window grows with the text, up to WINDOW_ROOM.
static void make_room(LogScanner *scanner, size_t new_bytes) {
    Decoder *decoder = &scanner->decoder;
    size_t needed = decoder->length + 2 * new_bytes + DECODER_SLACK + 1;
    if (needed <= scanner->room)
        return;
    scanner->room = needed < 4 * scanner->room ? 4 * scanner->room : needed;
    scanner->room = scanner->room < WINDOW_ROOM ? scanner->room : WINDOW_ROOM;
    char *text = NEW_ARRAY(scanner->arena, char, scanner->room);
    if (decoder->length)
        memcpy(text, decoder->text, decoder->length);
    scanner->window.text = decoder->text = text;
    scanner->window.packed = NULL;
}

static size_t in_window(const LogScanner *scanner, uint64_t place) {
    return place > scanner->base ? (size_t)(place - scanner->base) : 0;
}

// `offset` never goes back.
static void count_lines(LogScanner *scanner, size_t offset) {
    const char *text = scanner->window.text;
    const char *cursor = text + in_window(scanner, scanner->counted);
    while ((cursor = memchr(cursor, '\n', (size_t)(text + offset - cursor)))) {
        cursor++;
        scanner->input_line += !decoder_break_was_escaped(&scanner->decoder, scanner->line - 1);
        scanner->line++;
    }
    scanner->counted = scanner->base + offset;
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

static bool is_quantity_next(LogScanner *scanner) {
    const Window *window = &scanner->window;
    size_t next = scanner->match.packed_end;
    if (window->text[scanner->match.span.end] != ' ' || window->packed_length - next < PATTERN_KEY_SIZE)
        return false;
    IndexEntries bucket = scanner->index->buckets[index_bucket(window->packed + next)];
    EACH (entry, bucket)
        if (entry->pattern->role == ROLE_QUANTITY &&
            pattern_match(entry->pattern, window, next, 0, &scanner->scratch))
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

static bool is_hexadecimal(const Window *window, Span span) {
    return (window->text[span.start + 1] | 0x20) == 'x';
}

// As ERROR_MOD_NOT_FOUND is.
static bool is_symbolic(const Window *window, Span span) {
    return memchr(window->text + span.start, '_', span.end - span.start);
}

static bool follows_quantity(const LogScanner *scanner) {
    return scanner->quantity.end && directly_follows(scanner, scanner->quantity.end);
}

// The digits of a status also occur in sizes, addresses and hashes. It counts where a cue announces it, or
// where it is all that the log begins with.
static bool is_status(LogScanner *scanner, Position position) {
    const Window *window = &scanner->window;
    Span span = scanner->match.span;
    const char *text = window->text + span.start;
    const char *rest = window->text + span.end;
    if (memchr(text, ' ', span.end - span.start) ||
        ((rest[0] == '.' || rest[0] == '-') && is_word_character(rest[1])) || is_quantity_next(scanner))
        return false;
    if (directly_follows(scanner, scanner->cue.end))
        return scanner->cue.end || !is_ascii_digit(text[1]) ||
               strspn(rest, " \n") == window->length - span.end || text[0] == '-';
    bool is_unmistakable = text[0] == '-' || is_hexadecimal(window, span) || text[0] == 'S';
    return is_unmistakable && is_introduced(window, span.start) && scanner->cue.line == position.line &&
           position.start <= scanner->cue.end + CUE_REACH && !follows_quantity(scanner);
}

// As "Win32" is in C:\app\Win32\a.dll.
static bool is_part_of_path(const Window *window, Span span) {
    return path_is_separator(window->text[span.end]) && !window_quote_size(window->text + span.end);
}

// Windows prints "Win32" with its capital. In small letters it is the name of a platform.
static bool is_other_word(const Window *window, const Pattern *pattern, Span span) {
    for (size_t at = span.start; pattern->needs_capital && at < span.end; at++)
        if (window->text[at] >= 'A' && window->text[at] <= 'Z')
            return false;
    return pattern->needs_capital;
}

static void take_match(LogScanner *scanner, const Pattern *pattern, size_t packed_start) {
    const Window *window = &scanner->window;
    Span span = scanner->match.span;
    count_lines(scanner, window->offsets[packed_start]);
    Position position = {scanner->base + span.start, scanner->base + span.end, scanner->line,
                         scanner->input_line};
    if (pattern->role == ROLE_CUE) {
        if (window->text[span.end] != ')') // Not the cast (NTSTATUS).
            scanner->cue = position;
    } else if (pattern->role == ROLE_QUANTITY) {
        scanner->quantity = position;
    } else if (pattern->role == ROLE_HARMLESS) {
        scanner->harmless_end = position.end;
        scanner->failure_end = position.end > scanner->failure_end ? position.end : scanner->failure_end;
    } else if (pattern->role == ROLE_HINT &&
               (is_part_of_path(window, span) || is_other_word(window, pattern, span))) {
        return;
    } else if (pattern->role == ROLE_STATUS && !is_status(scanner, position)) {
        if ((is_hexadecimal(window, span) || is_symbolic(window, span)) && !follows_quantity(scanner))
            collector_add_scrap(scanner->collector, pattern, &scanner->match, position);
    } else {
        if (pattern->role == ROLE_FAILURE || pattern->role == ROLE_LOOSE)
            scanner->failure_end = position.end;
        if (pattern->ends_in_words)
            scanner->name_end = position.end;
        collector_add(scanner->collector, pattern, &scanner->match, position);
    }
}

static uint64_t floor_for(const LogScanner *scanner, const Pattern *pattern) {
    switch (pattern->role) {
    case ROLE_FAILURE:
    case ROLE_LOOSE:
    case ROLE_STATUS:
    case ROLE_HINT:
        return scanner->failure_end;
    case ROLE_REASON:
    case ROLE_SIGN:
        return scanner->harmless_end;
    case ROLE_REMNANT:
    case ROLE_COMPLAINT:
    case ROLE_NOUN:
    case ROLE_FUNCTION_NAME:
        return scanner->counted > SCRAPS_LONGEST_TEXT ? UINT64_MAX : scanner->harmless_end;
    case ROLE_MENTION:
        return scanner->name_end > scanner->harmless_end ? scanner->name_end : scanner->harmless_end;
    default:
        return pattern->ends_in_words ? scanner->name_end : 0;
    }
}

static bool is_dll_ahead(LogScanner *scanner, size_t packed_start) {
    const char *packed = scanner->window.packed;
    if (scanner->next_dll <= packed_start) {
        const char *found = strstr(packed + packed_start + 1, ".dll");
        scanner->next_dll = found ? (size_t)(found - packed) : SIZE_MAX;
    }
    return scanner->next_dll - packed_start <= PATTERN_REACH;
}

static void try_pattern(LogScanner *scanner, const Pattern *pattern, size_t packed_start) {
    const Window *window = &scanner->window;
    uint64_t floor = floor_for(scanner, pattern);
    if (scanner->base + window->offsets[packed_start] >= floor &&
        (!pattern->names_dll || is_dll_ahead(scanner, packed_start)) &&
        pattern_match(pattern, window, packed_start, in_window(scanner, floor), &scanner->match))
        take_match(scanner, pattern, packed_start);
}

// Looks for the patterns whose first words start before `end`.
static void search(LogScanner *scanner, size_t end) {
    Window *window = &scanner->window;
    if (!window->packed) {
        window->packed = NEW_ARRAY(scanner->arena, char, scanner->room + PATTERN_HEAD_SIZE);
        window->offsets = NEW_ARRAY(scanner->arena, uint32_t, scanner->room);
    }
    window->length = scanner->decoder.length;
    scanner->decoder.text[window->length] = 0;
    window_pack(window);
    scanner->next_dll = 0;
    scanner->has_text |= window->packed_length > 0;
    const char *packed = window->packed;
    const IndexEntries *buckets = scanner->index->buckets;
    size_t packed_end = window_packed_place(window, end);
    for (size_t at = window_packed_place(window, in_window(scanner, scanner->searched)); at < packed_end;
         at++) {
        if (!index_may_have(scanner->index, packed + at))
            continue;
        IndexEntries bucket = buckets[index_bucket(packed + at)];
        EACH (entry, bucket)
            if (index_entry_may_match(entry, packed + at))
                try_pattern(scanner, entry->pattern, at);
    }
    scanner->searched = scanner->base + end;
    count_lines(scanner, end);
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
        make_room(scanner, bytes_head(bytes, STEP).size);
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

static void mend_retyped(LogScanner *scanner) {
    Decoder *decoder = &scanner->decoder;
    Arena *scratch = arena_create_child(scanner->arena);
    const char *typed = str_copy_n(scratch, decoder->text, decoder->length);
    const char *mended = retyped_mend(scratch, scanner->index->retypings, typed);
    make_room(scanner, strlen(mended));
    decoder->length = strlen(mended);
    memcpy(decoder->text, mended, decoder->length);
    arena_destroy(scratch);
}

Rows log_scanner_finish(LogScanner *scanner) {
    if (!scanner->has_started)
        start(scanner);
    make_room(scanner, 0);
    decoder_finish(&scanner->decoder);
    if (scanner->base + scanner->decoder.length <= SCRAPS_LONGEST_TEXT)
        mend_retyped(scanner);
    search(scanner, scanner->decoder.length);
    LogScan scan = collector_finish(scanner->collector, scanner->base + scanner->decoder.length);
    scan.unusable = scanner->unusable || scanner->has_text ? scanner->unusable : "is empty";
    return log_scan_to_rows(scanner->arena, &scan);
}
