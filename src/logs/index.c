#include "logs/index.h"

#include <inttypes.h>

#include "base/table.h"
#include "base/text.h"
#include "base/unicode.h"

static void mark_in_sieve(PatternIndex *index, const char *start) {
    uint32_t bit = index_sieve_bit(start);
    index->sieve[bit >> 3] |= (uint8_t)(1 << (bit & 7));
}

static void add_to_sieve(PatternIndex *index, const Piece *first) {
    if (first->words_length > PATTERN_KEY_SIZE) {
        mark_in_sieve(index, first->words);
        return;
    }
    // A pattern of only three bytes may be followed by any.
    for (int fourth = 0; fourth <= UINT8_MAX; fourth++)
        mark_in_sieve(index, (const char[]){first->words[0], first->words[1], first->words[2], (char)fourth});
}

static void add(Arena *arena, PatternIndex *index, Pattern model, const char *notation) {
    Pattern *pattern = NEW(arena, Pattern);
    *pattern = model;
    if (!pattern_compile(arena, pattern, notation)) {
        PUSH(arena, index->rejected, notation);
        return;
    }
    const Piece *first = pattern->pieces.items;
    add_to_sieve(index, first);
    IndexEntry entry = {.pattern = pattern};
    size_t size = first->words_length < PATTERN_HEAD_SIZE ? first->words_length : PATTERN_HEAD_SIZE;
    memcpy(&entry.head, first->words, size);
    memset(&entry.head_mask, UINT8_MAX, size);
    IndexEntries *bucket = &index->buckets[index_bucket(first->words)];
    PUSH(arena, *bucket, entry);
}

static Role role_of(const char *kind) {
    static const char *const kinds[] = {[ROLE_REASON] = "reason",     [ROLE_HINT] = "hint",
                                        [ROLE_STATUS] = "status",     [ROLE_CUE] = "cue",
                                        [ROLE_QUANTITY] = "quantity", [ROLE_MENTION] = "mention",
                                        [ROLE_CONTEXT] = "context",   [ROLE_HARMLESS] = "harmless",
                                        [ROLE_LOOSE] = "loose",       [ROLE_SIGN] = "sign",
                                        [ROLE_REMNANT] = "remnant",   [ROLE_COMPLAINT] = "complaint",
                                        [ROLE_NOUN] = "noun",         [ROLE_FUNCTION_NAME] = "function-name"};
    for (size_t role = 0; role < COUNT_OF(kinds); role++)
        if (str_equal(kinds[role], kind))
            return (Role)role;
    return ROLE_FAILURE;
}

static Pattern model_for(Arena *arena, const Table *table, StrList row) {
    const char *kind = table_field(table, row, "kind");
    const char *error = table_field(table, row, "error");
    Pattern model = {.role = role_of(kind),
                     .kind = kind,
                     .host = table_field(table, row, "host"),
                     .tag = table_field(table, row, "tag"),
                     .name = table_field(table, row, "name")};
    uint64_t number = 0;
    model.is_claim = str_ends_with_nocase(error, "?");
    if (str_to_number(str_copy_n(arena, error, strcspn(error, "?")), &number))
        model.error = (uint32_t)number;
    else if (*error)
        model.side = str_equal(error, "before")   ? SIDE_BEFORE
                     : str_equal(error, "beside") ? SIDE_BESIDE
                                                  : SIDE_AFTER;
    return model;
}

static const char *from_hex(Arena *arena, const char *digits) {
    Text bytes = {.arena = arena};
    for (; digits[0] && digits[1]; digits += 2)
        text_add_char(&bytes, (char)(unicode_hex_digit(digits[0]) * 16 + unicode_hex_digit(digits[1])));
    return text_string(&bytes);
}

static StrList for_each_extension(Arena *arena, const char *notation) {
    StrList notations = {0};
    for (const char *dot = binary_extensions(); (dot = strchr(dot + 1, '.'));)
        PUSH(arena, notations,
             str_replace(arena, notation, ".EXT", str_copy_n(arena, dot, strcspn(dot, " \r\n"))));
    return notations;
}

// Packing knows only ASCII's capitals, and a Russian phrase may begin a sentence or not.
static void add_in_either_case(Arena *arena, PatternIndex *index, Pattern model, const char *notation) {
    enum { FIRST_CAPITAL = 0x410, FIRST_SMALL = 0x430, LETTERS = FIRST_SMALL - FIRST_CAPITAL };
    add(arena, index, model, notation);
    uint32_t letter = unicode_next(&notation);
    if (letter < FIRST_CAPITAL || letter >= FIRST_SMALL + LETTERS)
        return;
    char other[4] = {0};
    unicode_encode(letter < FIRST_SMALL ? letter + LETTERS : letter - LETTERS, other);
    add(arena, index, model, STR_CONCAT(arena, other, notation));
}

static void add_table(Arena *arena, PatternIndex *index, const char *name) {
    Table table = table_load(arena, name);
    EACH (row, table.rows) {
        Pattern model = model_for(arena, &table, *row);
        const char *pattern = table_field(&table, *row, "pattern");
        StrList notations =
            model.role == ROLE_MENTION ? for_each_extension(arena, pattern) : str_split(arena, pattern, '|');
        EACH (notation, notations)
            add_in_either_case(arena, index, model, *notation);
        // Bytes of other code pages hold no notation, whatever they look like.
        StrList forms = str_split(arena, table_field(&table, *row, "legacy"), ' ');
        model.is_verbatim = true;
        EACH (form, forms)
            add(arena, index, model, from_hex(arena, strchr(*form, ':') + 1));
    }
}

// Shells and tools print one status in hexadecimal, signed or unsigned. People miscount its zeros.
static void add_statuses(Arena *arena, PatternIndex *index, const LogError *error) {
    Pattern model = {
        .role = ROLE_STATUS, .kind = "status", .host = "", .tag = "", .name = "", .error = error->number};
    // Without a cue its name may be source code, and so proves no more than everyday words.
    Pattern remnant = model;
    remnant.role = ROLE_REMNANT;
    remnant.tag = "everyday";
    EACH (name, error->names) {
        add(arena, index, model, *name);
        add(arena, index, remnant, *name);
    }
    EACH (status, error->statuses) {
        uint64_t number = 0;
        str_to_number(*status, &number);
        add(arena, index, model, *status);
        add(arena, index, model, str_after(*status, "0x"));
        const char *after_zeros = str_after_nocase(*status, "0xc000");
        if (after_zeros && *after_zeros == '0') {
            add(arena, index, model, str_format(arena, "0xc00%s", after_zeros));
            add(arena, index, model, str_format(arena, "0xc0%s", after_zeros));
            add(arena, index, model, str_format(arena, "0xc0000%s", after_zeros));
        }
        add(arena, index, model, str_format(arena, "%" PRIu64, number));
        add(arena, index, model, str_format(arena, "-%" PRIu64, (UINT64_C(1) << 32) - number));
    }
}

PatternIndex *index_create(Arena *arena) {
    PatternIndex *index = NEW(arena, PatternIndex);
    index->errors = log_errors_load(arena);
    index->retypings = retyped_load(arena);
    add_table(arena, index, "logs/patterns.tsv");
    add_table(arena, index, "logs/sentences.tsv");
    EACH (error, index->errors)
        add_statuses(arena, index, error);
    return index;
}
