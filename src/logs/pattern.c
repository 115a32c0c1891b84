#include "logs/pattern.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/unicode.h"
#include "logs/reasons.h"

enum {
    LONGEST_GAP = 200,
    LONGEST_WORD = 400,
    LONGEST_NUMBER = 10,
    LONGEST_ACCENT = 8, // One letter, garbled twice over.
    MOST_TRIES = 3,     // Of the words after a placeholder, which may also occur inside it.
};

static size_t rarest_place(const char *words) {
    static const char commonest_first[] = "eotrainlsdc.\\umpfhgb:ywvkx";
    size_t rarest = 0, highest = 0;
    for (size_t place = 0; words[place]; place++) {
        size_t rank = strcspn(commonest_first, (char[]){words[place], 0});
        if (rank > highest) {
            highest = rank;
            rarest = place;
        }
    }
    return rarest;
}

static void set_words(Arena *arena, Piece *piece, const char *words) {
    size_t length = strlen(words);
    Window window = {words, length, NEW_ARRAY(arena, char, length + 1), 0,
                     NEW_ARRAY(arena, uint32_t, length + 1)};
    window_pack(&window);
    piece->words = window.packed;
    piece->words_length = window.packed_length;
    piece->rarest = rarest_place(piece->words);
    piece->starts_word = words[0] == ' ' && is_word_character(window.packed[0]);
    piece->ends_word = window.packed_length && words[length - 1] == ' ' &&
                       is_word_character(window.packed[window.packed_length - 1]);
}

static bool read_placeholder(Arena *arena, const char *text, Piece *piece) {
    StrList parts = str_split(arena, text, '=');
    const char *name = strings_at(parts, 0);
    *piece = (Piece){.is_captured = true, .field = log_field_find(name), .longest = LOG_LONGEST_NAME};
    piece->wildcard = parts.count > 1 ? parts.items[1] : NULL;
    if (str_equal(name, "...")) {
        *piece = (Piece){.longest = piece->wildcard ? strtoul(piece->wildcard, NULL, 10) : LONGEST_GAP};
    } else if (str_equal(name, "error") || str_equal(name, "status")) {
        piece->shape = str_equal(name, "error") ? SHAPE_DECIMAL : SHAPE_HEXADECIMAL;
        piece->longest = LONGEST_NUMBER;
    } else if (str_equal(name, "end")) {
        piece->is_line_end = true;
    } else if (str_equal(name, "function")) {
        *piece = (Piece){.is_captured = true,
                         .is_function = true,
                         .field = FIELD_SYMBOL,
                         .shape = SHAPE_WORD,
                         .longest = LONGEST_WORD};
    } else if (piece->field == FIELD_FOLDER) {
        piece->shape = SHAPE_FOLDER;
    } else if (str_equal(name, "word") || piece->field == FIELD_SYMBOL || piece->field == FIELD_MODULE ||
               piece->field == FIELD_NAME || piece->field == FIELD_STATEMENT ||
               piece->field == FIELD_MEMBER || piece->field == FIELD_VERSION) {
        piece->shape = SHAPE_WORD;
        piece->longest = LONGEST_WORD;
    } else {
        return piece->field != FIELD_COUNT;
    }
    return true;
}

static bool is_accented_latin(uint32_t codepoint) {
    return (codepoint >= 0xC0 && codepoint < 0x250) || (codepoint >= 0x1E00 && codepoint < 0x1F00);
}

// Ends the current piece and starts `next`. Gaps that meet become one.
static void start_piece(Arena *arena, Pattern *pattern, Piece *current, Text *words, Piece next) {
    set_words(arena, current, text_string(words));
    if (current->words_length || current->is_captured)
        PUSH(arena, pattern->pieces, *current);
    else if (!next.is_captured)
        next.longest += current->longest;
    *current = next;
    *words = (Text){.arena = arena};
}

bool pattern_compile(Arena *arena, Pattern *pattern, const char *notation) {
    Piece piece = {0};
    Text words = {.arena = arena};
    pattern->needs_capital = pattern_is_word_hint(pattern) && !pattern->is_verbatim &&
                             !strchr(notation, ' ') && strpbrk(notation, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const char *rest = pattern->is_verbatim ? NULL : str_after(notation, "{start}");
    pattern->starts_phrase = rest != NULL;
    notation = rest ? rest : notation;
    if (pattern->is_verbatim)
        text_add(&words, notation);
    else // A cue also counts at the end of a word, as in "ExitCode".
        notation = str_format(arena, pattern->role == ROLE_CUE ? "%s " : " %s ", notation);
    while (*notation && !pattern->is_verbatim) {
        const char *start = notation;
        uint32_t codepoint = unicode_next(&notation);
        const char *close = codepoint == '{' && *notation != ' ' ? strchr(notation, '}') : NULL;
        Piece next = {.longest = LONGEST_ACCENT};
        if (close && !read_placeholder(arena, str_copy_n(arena, notation, (size_t)(close - notation)), &next))
            return false;
        next.is_whole = close && close[1] == '"';
        if (close || is_accented_latin(codepoint))
            start_piece(arena, pattern, &piece, &words, next);
        else
            text_add_n(&words, start, (size_t)(notation - start));
        notation = close ? close + 1 : notation;
    }
    set_words(arena, &piece, text_string(&words));
    pattern->ends_in_words = !pattern->pieces.count && !piece.words_length && piece.wildcard;
    if (pattern->ends_in_words)
        set_words(arena, &piece, piece.wildcard + 1);
    if (piece.words_length || piece.is_captured)
        PUSH(arena, pattern->pieces, piece);
    if (!pattern->pieces.count)
        return false;
    const Piece *first = pattern->pieces.items;
    for (size_t i = 1; i < pattern->pieces.count; i++)
        pattern->names_dll |= first[i].wildcard && str_ends_with_nocase(first[i].wildcard, ".dll");
    return first->words_length >= PATTERN_KEY_SIZE;
}

void captures_clear(Captures *captures) {
    for (size_t field = 0; field < FIELD_COUNT; field++)
        captures->fields[field][0] = 0;
}

void captures_merge(Captures *destination, const Captures *source) {
    for (size_t field = 0; field < FIELD_COUNT; field++)
        if (source->fields[field][0])
            name_copy(destination->fields[field], source->fields[field]);
}

// People who retype 0xc000007b miscount its zeros.
static uint32_t status_as_meant(unsigned long long number) {
    enum { CODE_BITS = 12 };
    unsigned long long lead = number >> CODE_BITS;
    if (lead == 0xC00 || lead == 0xC000 || lead == 0xC00000)
        return 0xC0000000 | (uint32_t)(number & ((1 << CODE_BITS) - 1));
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

static bool capture(const Piece *piece, const Window *window, Span span, bool tests_wildcard, Match *match) {
    char digits[LOG_LONGEST_NAME + 1];
    char *name = piece->field == FIELD_COUNT ? digits : match->captures.fields[piece->field];
    if (!name_read(window, span, piece->shape, name) || (piece->is_function && !name_is_of_function(name)))
        return false;
    if (piece->field == FIELD_STATEMENT && name_ends_short_line(window, span))
        return false;
    if (piece->shape == SHAPE_DECIMAL || piece->shape == SHAPE_HEXADECIMAL) {
        unsigned long long number = strtoull(name, NULL, piece->shape == SHAPE_DECIMAL ? 10 : 16);
        match->number = piece->shape == SHAPE_HEXADECIMAL ? status_as_meant(number)
                        : number <= UINT32_MAX            ? (uint32_t)number
                                                          : 0;
    }
    if (piece->shape == SHAPE_PATH && !(piece->is_whole && name_is_of_binary(name)) &&
        !name_narrow(window, span, !piece->wildcard, name))
        return false;
    return !tests_wildcard || !piece->wildcard || str_matches(name, piece->wildcard);
}

// The `n` of an escaped line break belongs to no word.
static bool is_word_start(const Window *window, size_t packed_start) {
    size_t at = window->offsets[packed_start];
    const char *text = window->text;
    return !at || !is_word_character(text[at - 1]) ||
           (at > 1 && text[at - 2] == '\\' && strchr("nrt", text[at - 1]));
}

static size_t text_end(const Window *window, size_t packed_end) {
    return window->offsets[packed_end - 1] + 1;
}

static bool has_words_at(const Piece *piece, const Window *window, size_t packed_start) {
    return (!piece->starts_word || is_word_start(window, packed_start)) &&
           memcmp(window->packed + packed_start, piece->words, piece->words_length) == 0 &&
           !(piece->ends_word &&
             is_word_character(window->text[text_end(window, packed_start + piece->words_length)]));
}

// The first place from `from` to `last` where the piece's words stand, or SIZE_MAX.
static size_t find_words(const Piece *piece, const Window *window, size_t from, size_t last) {
    if (window->packed_length < piece->words_length)
        return SIZE_MAX;
    if (last > window->packed_length - piece->words_length)
        last = window->packed_length - piece->words_length;
    const char *shifted = window->packed + piece->rarest;
    for (; from <= last; from++) {
        const char *found = memchr(shifted + from, piece->words[piece->rarest], last - from + 1);
        if (!found)
            break;
        from = (size_t)(found - shifted);
        if (window->packed[from] == piece->words[0] && has_words_at(piece, window, from))
            return from;
    }
    return SIZE_MAX;
}

static bool match_by_shape(const Piece *piece, const Window *window, Match *match) {
    Span span = name_after(window, match->span.end, piece->shape);
    if (!capture(piece, window, span, true, match))
        return false;
    if (piece->field != FIELD_COUNT && !match->captures.fields[piece->field][0])
        return true; // A word that is no name is left for other patterns.
    match->span.end = span.end;
    while (window->offsets[match->packed_end] < span.end)
        match->packed_end++;
    return true;
}

static bool match_piece(const Piece *piece, const Window *window, Match *match) {
    if (piece->is_line_end) {
        const char *rest = window->text + match->span.end;
        return strchr("\n", rest[strspn(rest, " ")]) || str_after(rest, "\"}") || str_after(rest, "\",");
    }
    if (!piece->words_length)
        return match_by_shape(piece, window, match);
    size_t start = match->packed_end;
    for (size_t tries = 0, from = start; tries < MOST_TRIES; tries++) {
        size_t found = find_words(piece, window, from, start + piece->longest);
        if (found == SIZE_MAX)
            break;
        Span between = {match->span.end, window->offsets[found]};
        if (!piece->is_captured || capture(piece, window, name_trim(window, between), true, match)) {
            match->packed_end = found + piece->words_length;
            match->span.end = text_end(window, match->packed_end);
            return true;
        }
        from = found + 1;
    }
    return false;
}

// Whether a path may end here: "a.py" does not end inside "a.pyd", "a.py.bak" or "a.py\b".
static bool ends_path(const char *rest) {
    bool is_escape = window_quote_size(rest) || (rest[0] == '\\' && (rest[1] == 'n' || rest[1] == 'r'));
    return is_escape || !(is_word_character(rest[0]) || rest[0] == '\\' || rest[0] == '/' ||
                          (rest[0] == '.' && is_word_character(rest[1])));
}

static bool match_first(const Pattern *pattern, const Window *window, size_t packed_start, size_t floor,
                        Match *match) {
    size_t end = pattern->ends_in_words ? match->span.end : packed_start ? text_end(window, packed_start) : 0;
    if (end <= floor || (pattern->ends_in_words && !ends_path(window->text + end)))
        return false;
    Span span = path_before(window, floor, end);
    if (pattern->pieces.items->is_whole)
        span = name_with_first_words(window, floor, span);
    match->span.start = span.start;
    return capture(pattern->pieces.items, window, span, !pattern->ends_in_words, match);
}

static bool is_phrase_on_one_line(const Window *window, Span span) {
    return starts_phrase(window->text, 0, span.start) &&
           !memchr(window->text + span.start, '\n', span.end - span.start);
}

bool pattern_match(const Pattern *pattern, const Window *window, size_t packed_start, size_t floor,
                   Match *match) {
    const Piece *first = pattern->pieces.items;
    if (first->words_length > window->packed_length - packed_start ||
        !has_words_at(first, window, packed_start))
        return false;
    match->packed_end = packed_start + first->words_length;
    match->span = (Span){window->offsets[packed_start], text_end(window, match->packed_end)};
    match->number = 0;
    captures_clear(&match->captures);
    if (first->is_captured && !match_first(pattern, window, packed_start, floor, match))
        return false;
    for (size_t i = 1; i < pattern->pieces.count; i++)
        if (!match_piece(first + i, window, match))
            return false;
    if (pattern->starts_phrase && !is_phrase_on_one_line(window, match->span))
        return false;
    match->has_comment = pattern->side == SIDE_AFTER && sentence_follows(window, match->span.end);
    match->bare_number = pattern->side == SIDE_AFTER ? number_follows(window, match->span.end) : 0;
    return match->span.end - window->offsets[packed_start] <= PATTERN_REACH;
}
