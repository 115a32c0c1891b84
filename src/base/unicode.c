#include "base/unicode.h"

#include "base/text.h"

uint32_t unicode_next(const char **cursor) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)*cursor;
    uint32_t lead = bytes[0];
    *cursor += lead != 0;
    if (lead < 0x80)
        return lead;
    size_t following = (size_t)(lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t codepoint = lead & (0x3FU >> following);
    for (size_t i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return UNICODE_STRAY_BYTE + lead;
        codepoint = codepoint << 6 | (bytes[i] & 0x3FU);
    }
    if (!following || lead > 0xF4 || codepoint < smallest[following] || codepoint > 0x10FFFF)
        return UNICODE_STRAY_BYTE + lead;
    *cursor += following;
    return codepoint;
}

size_t unicode_encode(uint32_t codepoint, char bytes[4]) {
    static const uint8_t lead_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t following = (size_t)(codepoint >= 0x80) + (codepoint >= 0x800) + (codepoint >= 0x10000);
    for (size_t i = following; i > 0; i--, codepoint >>= 6)
        bytes[i] = (char)(0x80 | (codepoint & 0x3F));
    bytes[0] = (char)(lead_marks[following] | codepoint);
    return following + 1;
}

uint32_t unicode_upper(uint32_t codepoint) {
    // Lower-case letters of the Latin, Greek, Cyrillic and Armenian scripts: every `step`th from `first`.
    static const struct {
        uint16_t first, last, step;
        int16_t shift;
    } letters[] = {
        {0x61, 0x7A, 1, -32},   {0xE0, 0xF6, 1, -32},    {0xF8, 0xFE, 1, -32},    {0xFF, 0xFF, 1, 121},
        {0x101, 0x12F, 2, -1},  {0x133, 0x137, 2, -1},   {0x13A, 0x148, 2, -1},   {0x14B, 0x177, 2, -1},
        {0x17A, 0x17E, 2, -1},  {0x1A1, 0x1A5, 2, -1},   {0x1B0, 0x1B0, 1, -1},   {0x1CE, 0x1DC, 2, -1},
        {0x1F9, 0x21F, 2, -1},  {0x3AC, 0x3AC, 1, -38},  {0x3AD, 0x3AF, 1, -37},  {0x3B1, 0x3C1, 1, -32},
        {0x3C3, 0x3CB, 1, -32}, {0x3CC, 0x3CC, 1, -64},  {0x3CD, 0x3CE, 1, -63},  {0x430, 0x44F, 1, -32},
        {0x450, 0x45F, 1, -80}, {0x461, 0x481, 2, -1},   {0x48B, 0x4BF, 2, -1},   {0x4D1, 0x523, 2, -1},
        {0x561, 0x586, 1, -48}, {0x1E01, 0x1E95, 2, -1}, {0x1EA1, 0x1EFF, 2, -1}, {0xFF41, 0xFF5A, 1, -32},
    };
    for (size_t i = 0; i < COUNT_OF(letters) && codepoint >= letters[i].first; i++)
        if (codepoint <= letters[i].last && (codepoint - letters[i].first) % letters[i].step == 0)
            return (uint32_t)((int32_t)codepoint + letters[i].shift);
    return codepoint;
}

int unicode_hex_digit(char character) {
    if (character >= '0' && character <= '9')
        return character - '0';
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

uint32_t unicode_take_hex(const char **cursor, size_t most_digits) {
    uint32_t codepoint = 0;
    for (; most_digits && unicode_hex_digit(**cursor) >= 0; most_digits--)
        codepoint = codepoint << 4 | (uint32_t)unicode_hex_digit(*(*cursor)++);
    return codepoint < UNICODE_STRAY_BYTE ? codepoint : 0;
}

static uint32_t utf16_unit(Bytes bytes, size_t offset, bool big_endian) {
    uint32_t unit = bytes_u16(bytes, offset);
    return big_endian ? (unit >> 8 | (unit & 0xFF) << 8) : unit;
}

static uint32_t next_utf16(Bytes bytes, size_t *offset, bool big_endian) {
    uint32_t high = utf16_unit(bytes, *offset, big_endian);
    uint32_t low = utf16_unit(bytes, *offset + 2, big_endian);
    bool is_pair = (high & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00;
    *offset += is_pair ? 4 : 2;
    return is_pair ? 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)) : high;
}

// How many units at the start are ASCII other than NUL. It tests four at a time.
static size_t count_ascii_units(Bytes utf16) {
    const uint64_t each_unit = 0x0001000100010001U;
    size_t count = 0;
    for (;; count += 4) {
        uint64_t four = bytes_u64(utf16, 2 * count);
        if ((four | (four - each_unit)) & 0xFF80 * each_unit)
            break;
    }
    while (bytes_u16(utf16, 2 * count) - 1U < 0x7F)
        count++;
    return count;
}

const char *unicode_from_utf16(Arena *arena, Bytes utf16) {
    size_t ascii_count = count_ascii_units(utf16), count = ascii_count;
    while (bytes_u16(utf16, 2 * count))
        count++;
    char *string = arena_alloc(arena, ascii_count + 3 * (count - ascii_count) + 1, 1);
    for (size_t i = 0; i < ascii_count; i++)
        string[i] = (char)utf16.data[2 * i];
    for (size_t offset = 2 * ascii_count, length = ascii_count; offset < 2 * count;)
        length += unicode_encode(next_utf16(utf16, &offset, false), string + length);
    return string;
}

static uint32_t from_windows_1252(uint32_t byte) {
    static const uint16_t from_0x80[32] = {0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021,
                                           0x2C6,  0x2030, 0x160,  0x2039, 0x152,  0x8D,   0x17D,  0x8F,
                                           0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                           0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
    return byte - 0x80 < COUNT_OF(from_0x80) ? from_0x80[byte - 0x80] : byte;
}

static uint32_t next_repaired(const char **cursor) {
    uint32_t codepoint = unicode_next(cursor);
    return codepoint >= UNICODE_STRAY_BYTE ? from_windows_1252(codepoint - UNICODE_STRAY_BYTE) : codepoint;
}

size_t unicode_utf16_length(const char *string) {
    size_t length = 0;
    for (uint32_t codepoint; (codepoint = unicode_next(&string));)
        length += codepoint > UINT16_MAX ? 2 : 1;
    return length;
}

uint16_t *unicode_to_utf16(Arena *arena, const char *string) {
    uint16_t *units = NEW_ARRAY(arena, uint16_t, strlen(string) + 1);
    uint16_t *out = units;
    for (uint32_t codepoint; (codepoint = next_repaired(&string));) {
        if (codepoint >= 0x10000) {
            *out++ = (uint16_t)(0xD800 | (codepoint - 0x10000) >> 10);
            codepoint = 0xDC00 | (codepoint & 0x3FF);
        }
        *out++ = (uint16_t)codepoint;
    }
    return units;
}

static void add_file_character(Text *text, uint32_t codepoint, uint32_t *previous) {
    bool ends_crlf = codepoint == '\n' && *previous == '\r';
    if (codepoint && codepoint != 0xFEFF && !ends_crlf)
        text_add_codepoint(text, codepoint == '\r' ? '\n' : codepoint);
    *previous = codepoint;
}

static bool looks_like_utf16(Bytes contents, bool big_endian) {
    uint32_t first = utf16_unit(contents, 0, big_endian);
    uint32_t second = utf16_unit(contents, 2, big_endian);
    return first == 0xFEFF || (first && first < 0x100 && second && second < 0x100);
}

// Copies ASCII and its line ends up to the first byte that needs more thought; there is room for it. Sources
// are read by the megabyte, so this goes eight bytes at a time while none is zero, a carriage return or above
// 0x7F.
static void take_plain_characters(Text *text, Bytes *bytes) {
    const uint64_t ones = 0x0101010101010101;
    const uint8_t *at = bytes->data, *end = at + bytes->size;
    char *out = text->data + text->length;
    for (;; at++) {
        for (uint64_t word; (size_t)(end - at) >= sizeof word; at += sizeof word, out += sizeof word) {
            memcpy(&word, at, sizeof word);
            if ((word | (word - ones) | ((word ^ ones * '\r') - ones)) & ones * 0x80)
                break;
            memcpy(out, &word, sizeof word);
        }
        while (at < end && *at - 1U < 0x7F && *at != '\r')
            *out++ = (char)*at++;
        if (end - at < 2 || at[0] != '\r' || at[1] != '\n')
            break;
    }
    *out = 0;
    text->length = (size_t)(out - text->data);
    *bytes = bytes_from(*bytes, (size_t)(at - bytes->data));
}

static uint32_t take_repaired(Bytes *bytes) {
    char window[5] = {0};
    memcpy(window, bytes->data, bytes_head(*bytes, 4).size);
    const char *end = window;
    uint32_t codepoint = next_repaired(&end);
    *bytes = bytes_from(*bytes, end > window ? (size_t)(end - window) : 1);
    return codepoint;
}

const char *unicode_decode_file(Arena *arena, Bytes contents) {
    Text text = {.arena = arena};
    uint32_t previous = 0;
    bool big_endian = looks_like_utf16(contents, true);
    if (big_endian || looks_like_utf16(contents, false)) {
        for (size_t offset = 0; offset < contents.size;)
            add_file_character(&text, next_utf16(contents, &offset, big_endian), &previous);
        return text_string(&text);
    }
    text.capacity = contents.size + 1;
    text.data = arena_alloc_unfilled(arena, text.capacity);
    *text.data = 0;
    while (contents.size) {
        text_reserve(&text, contents.size);
        take_plain_characters(&text, &contents);
        if (contents.size)
            add_file_character(&text, take_repaired(&contents), &previous);
    }
    return text_string(&text);
}

static bool is_invalid(uint32_t codepoint) {
    return codepoint >= UNICODE_STRAY_BYTE || (codepoint >= 0xD800 && codepoint <= 0xDFFF);
}

static bool is_unprintable(uint32_t codepoint) {
    bool is_control = codepoint < 0x20 || (codepoint >= 0x7F && codepoint <= 0x9F);
    bool steers_layout = codepoint == 0x61C || codepoint == 0x200E || codepoint == 0x200F ||
                         (codepoint >= 0x2028 && codepoint <= 0x202E) ||
                         (codepoint >= 0x2066 && codepoint <= 0x2069);
    return is_control || steers_layout || is_invalid(codepoint);
}

static const char *escape(Arena *arena, const char *string, bool (*needs_escape)(uint32_t)) {
    Text text = {.arena = arena};
    const char *kept = string;
    while (*string) {
        const char *start = string;
        uint32_t codepoint = unicode_next(&string);
        if (!needs_escape(codepoint))
            continue;
        text_add_n(&text, kept, (size_t)(start - kept));
        kept = string;
        if (codepoint < 0x80 || codepoint >= UNICODE_STRAY_BYTE)
            text_format(&text, "\\x%02x", codepoint & 0xFF);
        else
            text_format(&text, "\\u%04x", codepoint);
    }
    if (!text.length)
        return kept;
    text_add(&text, kept);
    return text_string(&text);
}

const char *unicode_printable(Arena *arena, const char *string) {
    return escape(arena, string, is_unprintable);
}

const char *unicode_valid(Arena *arena, const char *string) {
    return escape(arena, string, is_invalid);
}
