#include "machine/registry_text.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"

enum { TYPE_STRING = 1, TYPE_BINARY = 3 };
enum { SHARED_START = 18 }; // Tells Software\\Classes, which is most of a file, from all that is asked for.
enum { SHORTEST_LEAP = 32 * 1024, LONGEST_LEAP = 128 * 1024 };

// Steps behind the next `[` that opens a line. False when there is none.
static bool next_key(Bytes *cursor) {
    for (const uint8_t *bracket;
         cursor->size > 1 && (bracket = memchr(cursor->data + 1, '[', cursor->size - 1));) {
        bool opens_line = bracket[-1] == '\n';
        *cursor = bytes_from(*cursor, (size_t)(bracket - cursor->data) + opens_line);
        if (opens_line)
            return true;
    }
    return false;
}

static bool start_alike(Bytes key, Bytes other) {
    return key.size >= SHARED_START && other.size >= SHARED_START &&
           memcmp(key.data, other.data, SHARED_START) == 0;
}

// Wine sorts its keys, so all between two classes are classes. Keys that were appended by hand are further
// from them than a leap.
static Bytes leap_over_classes(Bytes key) {
    if (!bytes_start_with(key, "Software\\\\Classes\\\\"))
        return key;
    for (size_t leap = LONGEST_LEAP; leap >= SHORTEST_LEAP;) {
        Bytes later = bytes_from(key, leap);
        if (next_key(&later) && start_alike(key, later))
            key = later;
        else
            leap /= 2;
    }
    return key;
}

// The first key that starts otherwise; empty when there is none.
static Bytes next_stretch(Bytes first) {
    bool has_leapt = false;
    for (Bytes key = first; next_key(&key);) {
        if (!start_alike(first, key))
            return key;
        if (!has_leapt && key.data - first.data > SHORTEST_LEAP) {
            key = leap_over_classes(key);
            has_leapt = true;
        }
    }
    return (Bytes){0};
}

RegistryText registry_text_open(Arena *arena, Bytes contents) {
    RegistryText text = {0};
    bool starts_with_key = bytes_start_with(contents, "[");
    Bytes key = bytes_from(contents, starts_with_key);
    if (!starts_with_key && !next_key(&key))
        return text;
    for (Bytes next; key.size; key = next) {
        next = next_stretch(key);
        PUSH(arena, text, next.size ? bytes_head(key, (size_t)(next.data - key.data) - 1) : key);
    }
    return text;
}

static bool take(Bytes *cursor, const char *expected) {
    if (!bytes_start_with(*cursor, expected))
        return false;
    *cursor = bytes_from(*cursor, strlen(expected));
    return true;
}

static uint32_t take_number(Bytes *cursor, int base, int most_digits) {
    uint32_t number = 0;
    for (int digit;
         most_digits-- && (digit = unicode_hex_digit((char)bytes_u8(*cursor, 0))) >= 0 && digit < base;) {
        number = number * (uint32_t)base + (uint32_t)digit;
        *cursor = bytes_from(*cursor, 1);
    }
    return number;
}

static uint32_t take_escape(Bytes *cursor) {
    static const char letters[] = "abefnrtv";
    static const char meanings[] = "\a\b\033\f\n\r\t\v";
    uint8_t letter = bytes_u8(*cursor, 0);
    if (letter >= '0' && letter <= '7')
        return take_number(cursor, 8, 3);
    *cursor = bytes_from(*cursor, 1);
    if (letter == 'x')
        return take_number(cursor, 16, 4);
    const char *known = letter ? strchr(letters, letter) : NULL;
    return known ? (uint8_t)meanings[known - letters] : letter;
}

static uint32_t take_character(Bytes *cursor) {
    uint8_t first = bytes_u8(*cursor, 0);
    if (first < 0x80) {
        *cursor = bytes_from(*cursor, 1);
        return first == '\\' ? take_escape(cursor) : first;
    }
    // Wine escapes what is not ASCII, but a text editor writes UTF-8.
    char window[5] = {0};
    memcpy(window, cursor->data, bytes_head(*cursor, 4).size);
    const char *end = window;
    uint32_t codepoint = unicode_next(&end);
    *cursor = bytes_from(*cursor, end > window ? (size_t)(end - window) : 1);
    return codepoint >= UNICODE_STRAY_BYTE ? codepoint - UNICODE_STRAY_BYTE : codepoint;
}

static void add_unit(Text *utf16, uint32_t unit) {
    const char bytes[] = {(char)(unit & 0xFF), (char)(unit >> 8)};
    text_add_n(utf16, bytes, sizeof bytes);
}

static Bytes bytes_of_text(Text text) {
    return (Bytes){(const uint8_t *)text.data, text.length};
}

// An escaped string up to its closing character, as the UTF-16 that it stands for.
static Bytes take_string(Arena *arena, Bytes *cursor, const char *closing) {
    Text utf16 = {.arena = arena};
    while (cursor->size && !take(cursor, closing) && bytes_u8(*cursor, 0) != '\n') {
        uint32_t codepoint = take_character(cursor);
        if (codepoint >= 0x10000)
            add_unit(&utf16, 0xD800 | (codepoint - 0x10000) >> 10);
        add_unit(&utf16, codepoint >= 0x10000 ? 0xDC00 | (codepoint & 0x3FF) : codepoint);
    }
    return bytes_of_text(utf16);
}

static Bytes take_hex_bytes(Arena *arena, Bytes *cursor) {
    Text data = {.arena = arena};
    for (;;) {
        if (unicode_hex_digit((char)bytes_u8(*cursor, 0)) >= 0)
            text_add_char(&data, (char)take_number(cursor, 16, 2));
        else if (!take(cursor, ",") && !take(cursor, " ") && !take(cursor, "\\\n") && !take(cursor, "\\\r\n"))
            return bytes_of_text(data);
    }
}

static bool take_value(Arena *arena, Bytes *cursor, RegistryValue *value) {
    const char *name = "";
    if (take(cursor, "\""))
        name = unicode_from_utf16(arena, take_string(arena, cursor, "\""));
    else if (!take(cursor, "@"))
        return false;
    if (!take(cursor, "="))
        return false;
    uint32_t type = take(cursor, "hex:") ? TYPE_BINARY : TYPE_STRING;
    if (take(cursor, "dword:")) {
        *value = (RegistryValue){name, REGISTRY_NUMBER, str_format(arena, "%u", take_number(cursor, 16, 8))};
        return true;
    }
    if (take(cursor, "str(") || take(cursor, "hex(")) {
        type = take_number(cursor, 16, 8);
        take(cursor, "):");
    }
    Bytes data = take(cursor, "\"") ? take_string(arena, cursor, "\"") : take_hex_bytes(arena, cursor);
    *value = registry_value_decode(arena, name, type, data);
    return true;
}

static bool next_line(Bytes *cursor) {
    const uint8_t *end = cursor->size ? memchr(cursor->data, '\n', cursor->size) : NULL;
    *cursor = end ? bytes_from(*cursor, (size_t)(end - cursor->data) + 1) : (Bytes){0};
    return cursor->size > 0;
}

// The start of `path` as the file would have it, as far as that needs no escapes but for the separators.
static Bytes written_start(Arena *arena, const char *path) {
    size_t length = 0;
    while ((uint8_t)path[length] - 1U < 0x7F && path[length] != '[' && path[length] != ']')
        length++;
    return bytes_of(str_replace(arena, str_copy_n(arena, path, length), "\\", "\\\\"));
}

// Rules most keys out without decoding their names, eight letters at a time.
static bool may_start_with(Bytes name, Bytes start) {
    const uint64_t case_bits = 0x2020202020202020U;
    if (name.size < start.size)
        return false;
    size_t at = 0;
    for (uint64_t a = 0, b = 0; at + sizeof a <= start.size; at += sizeof a) {
        memcpy(&a, name.data + at, sizeof a);
        memcpy(&b, start.data + at, sizeof b);
        if ((a ^ b) & ~case_bits)
            return false;
    }
    for (; at < start.size; at++)
        if ((name.data[at] ^ start.data[at]) & ~0x20)
            return false;
    return true;
}

void registry_key_set(Arena *arena, RegistryKey *key, RegistryValue value) {
    size_t kept = 0;
    EACH (old, key->values)
        if (!str_equal_nocase(old->name, value.name))
            key->values.items[kept++] = *old;
    key->values.count = kept;
    if (value.text)
        PUSH(arena, key->values, value);
}

typedef struct KeySearch {
    Arena *arena;
    const char *path;
    RegistryKey key;
    Map subkeys;
    const char *below_last_child;
} KeySearch;

// `cursor` is at the name of a key that may be the one sought, or lie below it.
static void read_section(KeySearch *search, Bytes cursor) {
    Arena *arena = search->arena;
    if (search->below_last_child && bytes_start_with(cursor, search->below_last_child))
        return;
    const char *name = unicode_from_utf16(arena, take_string(arena, &cursor, "]"));
    const char *rest = path_within(name, search->path);
    if (!rest)
        return;
    // A key without values is written only through its descendants.
    search->key.exists = true;
    const char *child = str_copy_n(arena, rest, strcspn(rest, "\\"));
    if (*child && map_add(arena, &search->subkeys, child))
        PUSH(arena, search->key.subkeys, child);
    if (*child)
        search->below_last_child =
            str_replace(arena, str_format(arena, "%.*s%s\\", (int)(rest - name), name, child), "\\", "\\\\");
    for (RegistryValue value; !*rest && next_line(&cursor) && bytes_u8(cursor, 0) != '[';)
        if (take_value(arena, &cursor, &value))
            registry_key_set(arena, &search->key, value);
}

RegistryKey registry_text_key(Arena *arena, RegistryText text, const char *path) {
    KeySearch search = {arena, path};
    Bytes start = written_start(arena, path);
    EACH (stretch, text) {
        Bytes key = *stretch;
        for (bool has_key = may_start_with(key, bytes_head(start, SHARED_START)); has_key;
             has_key = next_key(&key))
            if (may_start_with(key, start))
                read_section(&search, key);
    }
    return search.key;
}
