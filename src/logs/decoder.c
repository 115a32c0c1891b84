#include "logs/decoder.h"

#include "base/list.h"
#include "base/unicode.h"
#include "logs/names.h"

enum { ESCAPE_CHARACTER = 0x1B, BELL = 0x07 };

static void put(Decoder *decoder, char character) {
    decoder->text[decoder->length++] = character;
    decoder->column++;
}

static void put_break(Decoder *decoder, bool is_escaped) {
    prefix_learn_from_line(&decoder->prefix, decoder->text + decoder->length, decoder->column);
    uint64_t number = decoder->breaks++ % DECODER_BREAKS_KEPT;
    uint8_t *bits = &decoder->escaped_breaks[number / 8], bit = (uint8_t)(1 << number % 8);
    *bits = (uint8_t)(is_escaped ? *bits | bit : *bits & ~bit);
    put(decoder, '\n');
    decoder->column = 0;
}

bool decoder_break_was_escaped(const Decoder *decoder, uint64_t number) {
    return decoder->escaped_breaks[number % DECODER_BREAKS_KEPT / 8] >> number % 8 & 1;
}

static void take_back(Decoder *decoder, size_t count) {
    decoder->length -= count;
    decoder->column -= count;
}

// Takes `ending` back if the line so far ends with it.
static bool take_back_ending(Decoder *decoder, const char *ending) {
    const char *end = decoder->text + decoder->length;
    size_t length = strlen(ending);
    if (length > decoder->column || end[-(ptrdiff_t)length] != ending[0] ||
        memcmp(end - length, ending, length) != 0)
        return false;
    take_back(decoder, length);
    return true;
}

// As in an indented document, whose lines do not start with a brace.
static bool is_json_key(const char *line, size_t length) {
    enum { LONGEST_KEY = 24 };
    if (length > LONGEST_KEY || length < strlen("\"k\":") || *line != '"' || line[length - 2] != '"' ||
        line[length - 1] != ':')
        return false;
    for (size_t at = 1; at < length - 2; at++)
        if (!is_word_character(line[at]))
            return false;
    return true;
}

// Two blanks in a row may be part of a path; more are padding.
static void put_blank(Decoder *decoder) {
    const char *end = decoder->text + decoder->length;
    size_t column = decoder->column;
    if (!column || (column > 1 && end[-1] == ' ' && end[-2] == ' '))
        return;
    if (is_json_key(end - column, column))
        decoder->quoting = QUOTING_JSON;
    if (column <= PREFIX_LONGEST && prefix_is_whole(&decoder->prefix, end - column, column)) {
        take_back(decoder, column);
    } else {
        put(decoder, ' ');
    }
}

// True when the byte belongs to a terminal's escape sequence. None reaches past the end of its line.
static bool skip_escape(Decoder *decoder, uint8_t byte) {
    Escape state = decoder->escape;
    if (byte == ESCAPE_CHARACTER) {
        decoder->escape = ESCAPE_STARTED;
        return true;
    }
    decoder->escape = ESCAPE_NONE;
    if (state == ESCAPE_NONE || byte == '\n' || byte == '\r')
        return false;
    if (state == ESCAPE_STARTED && byte == ']')
        decoder->escape = ESCAPE_STRING;
    else if (state == ESCAPE_STRING)
        decoder->escape = byte == BELL ? ESCAPE_NONE : ESCAPE_STRING;
    else if (state == ESCAPE_STARTED ? byte == '[' || byte < '0' : byte < '@')
        decoder->escape = ESCAPE_CONTROL;
    return true;
}

static void add_utf16_unit(Decoder *decoder, uint32_t unit);

static void read_unicode_escape(Decoder *decoder) {
    uint32_t unit = 0;
    for (size_t i = 4; i > 0; i--)
        unit = unit << 4 | (uint32_t)unicode_hex_digit(decoder->text[decoder->length - i]);
    take_back(decoder, strlen("\\u0000"));
    decoder->quoting = QUOTING_JSON;
    add_utf16_unit(decoder, unit < ' ' && unit != ESCAPE_CHARACTER ? ' ' : unit);
}

// Whether the two bytes just put stand behind a drive, as in C:\temp.
static bool follows_drive(const Decoder *decoder) {
    if (decoder->column < strlen(" C:\\t"))
        return false;
    const char *before = decoder->text + decoder->length - strlen(" C:\\t");
    return !is_word_character(before[0]) && is_drive(before + 1);
}

// Looks at the byte just put. Since C:\new holds no line break, \n is one only on a line that has shown
// itself to be JSON, and that has no other kind of backslash.
static void undo_json_escape(Decoder *decoder, char byte) {
    size_t position = decoder->json_escape;
    decoder->json_escape = 0;
    if (!position) {
        decoder->json_escape = byte == '\\' && decoder->quoting != QUOTING_NONE;
        if (byte == '{' && decoder->column == 1)
            decoder->quoting = QUOTING_JSON;
    } else if (position > 1 ? unicode_hex_digit(byte) >= 0 : byte == 'u') {
        if (position < 5)
            decoder->json_escape = position + 1;
        else
            read_unicode_escape(decoder);
    } else if (position == 1 && strchr("nrt", byte) && decoder->quoting == QUOTING_JSON &&
               !follows_drive(decoder)) {
        take_back(decoder, 2);
        if (byte == 't')
            put_blank(decoder);
        else
            decoder->owes_break = decoder->column > 0;
    } else if (position > 1 || byte != '\\') {
        decoder->quoting = position == 1 && byte == '"' ? QUOTING_JSON : QUOTING_NONE;
    }
}

// What a web page or GitHub's log viewer leaves in copied text, and the character that it stands for, if any.
static void undo_markup(Decoder *decoder) {
    static const struct {
        const char *markup;
        char meaning;
    } kinds[] = {{"&quot;", '"'},  {"&#34;", '"'},    {"&apos;", '\''}, {"&#39;", '\''}, {"&#039;", '\''},
                 {"&#x27;", '\''}, {"&#92;", '\\'},   {"&#x2F;", '/'},  {"&lt;", '<'},   {"&gt;", '>'},
                 {"&amp;", '&'},   {"&nbsp;", ' '},   {"&ensp;", ' '},  {"&emsp;", ' '}, {"&#160;", ' '},
                 {"##[error]", 0}, {"##[warning]", 0}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!take_back_ending(decoder, kinds[i].markup))
            continue;
        decoder->json_escape = 0;
        if (kinds[i].meaning == ' ')
            put_blank(decoder);
        else if (kinds[i].meaning)
            put(decoder, kinds[i].meaning);
        return;
    }
}

// A console that knows no colours shows the escape character as an arrow.
static void undo_shown_escape(Decoder *decoder) {
    if (take_back_ending(decoder, "\xE2\x86\x90["))
        decoder->escape = ESCAPE_CONTROL;
}

static void add_text_byte(Decoder *decoder, uint8_t byte) {
    if (!byte || skip_escape(decoder, byte))
        return;
    if (decoder->owes_break && byte != '"')
        put_break(decoder, true);
    decoder->owes_break = false;
    if (byte == 0xA0 && decoder->column && decoder->text[decoder->length - 1] == '\xC2') {
        take_back(decoder, 1); // A no-break space, from a web page.
        byte = ' ';
    }
    if (byte == '\r' || byte == '\n') {
        if (!decoder->after_return)
            put_break(decoder, false);
        decoder->quoting = QUOTING_UNKNOWN;
        decoder->json_escape = 0;
    } else if (byte == ' ' || byte == '\t') {
        put_blank(decoder);
        decoder->json_escape = 0;
    } else if (byte > ' ') {
        put(decoder, (char)byte);
        if (decoder->json_escape || byte == '\\' || byte == '{')
            undo_json_escape(decoder, (char)byte);
        if (byte == ';' || byte == ']')
            undo_markup(decoder);
        else if (byte == '[')
            undo_shown_escape(decoder);
    }
    decoder->after_return = byte == '\r';
}

static void add_utf16_unit(Decoder *decoder, uint32_t unit) {
    uint32_t high = decoder->high_surrogate;
    decoder->high_surrogate = (unit & 0xFC00) == 0xD800 ? unit : 0;
    if (decoder->high_surrogate || unit == 0xFEFF)
        return;
    if (high && (unit & 0xFC00) == 0xDC00)
        unit = 0x10000 + ((high & 0x3FF) << 10 | (unit & 0x3FF));
    char bytes[4];
    size_t count = unicode_encode(unit, bytes);
    for (size_t i = 0; i < count; i++)
        add_text_byte(decoder, (uint8_t)bytes[i]);
}

static void release_held(Decoder *decoder) {
    const uint8_t *held = decoder->held;
    size_t high = decoder->encoding == ENCODING_UTF16_LE;
    if (decoder->encoding == ENCODING_BYTES)
        for (size_t i = 0; i < decoder->held_count; i++)
            add_text_byte(decoder, held[i]);
    else
        for (size_t i = 0; i + 1 < decoder->held_count; i += 2)
            add_utf16_unit(decoder, (uint32_t)held[i + high] << 8 | held[i + 1 - high]);
    decoder->held_count = 0;
}

static bool is_plain_text(uint8_t byte) {
    return (byte >= ' ' && byte < 0x7F) || byte == '\r' || byte == '\n';
}

// cmd.exe appends single bytes to a file that PowerShell began in UTF-16. No real UTF-16 looks like ASCII for
// long, so such a run is held back until it has shown which it is.
static void add_utf16_byte(Decoder *decoder, uint8_t byte) {
    decoder->held[decoder->held_count++] = byte;
    if (decoder->held_count % 2)
        return;
    if (is_plain_text(byte) && is_plain_text(decoder->held[decoder->held_count - 2])) {
        if (decoder->held_count < DECODER_HELD_BYTES)
            return;
        decoder->encoding = ENCODING_BYTES;
    }
    release_held(decoder);
}

static void add_single_byte(Decoder *decoder, uint8_t byte) {
    bool is_mark = decoder->previous_byte == 0xFF && byte == 0xFE && decoder->column == 1;
    decoder->previous_byte = byte;
    if (is_mark) { // A file in UTF-16 was joined on.
        take_back(decoder, 1);
        decoder->encoding = ENCODING_UTF16_LE;
    } else {
        add_text_byte(decoder, byte);
    }
}

static bool is_inert(uint8_t byte) {
    return (byte >= 'a' && byte <= 'z') || (byte > ' ' && byte <= 'Z' && byte != ';');
}

static size_t copy_inert_bytes(Decoder *decoder, Bytes piece) {
    char *end = decoder->text + decoder->length;
    size_t count = 0;
    for (; count < piece.size && is_inert(piece.data[count]); count++)
        end[count] = (char)piece.data[count];
    decoder->previous_byte = count ? piece.data[count - 1] : decoder->previous_byte;
    return count;
}

static size_t copy_inert_units(Decoder *decoder, Bytes piece) {
    if (decoder->held_count || decoder->high_surrogate)
        return 0;
    char *end = decoder->text + decoder->length;
    size_t high = decoder->encoding == ENCODING_UTF16_LE, count = 0;
    for (const uint8_t *unit = piece.data; count < piece.size / 2 && !unit[high] && is_inert(unit[1 - high]);
         unit += 2)
        end[count++] = (char)unit[1 - high];
    return count;
}

// Most of a log needs no decoding. Returns how many bytes of the piece it has used.
static size_t add_inert_run(Decoder *decoder, Bytes piece) {
    if (decoder->escape != ESCAPE_NONE || decoder->json_escape || decoder->owes_break)
        return 0;
    bool is_wide = decoder->encoding != ENCODING_BYTES;
    size_t count = is_wide ? copy_inert_units(decoder, piece) : copy_inert_bytes(decoder, piece);
    decoder->length += count;
    decoder->column += count;
    decoder->after_return = decoder->after_return && !count;
    return is_wide ? 2 * count : count;
}

void decoder_add(Decoder *decoder, Bytes piece) {
    for (size_t i = 0; i < piece.size; i++) {
        i += add_inert_run(decoder, (Bytes){piece.data + i, piece.size - i});
        if (i == piece.size)
            return;
        if (decoder->encoding == ENCODING_BYTES)
            add_single_byte(decoder, piece.data[i]);
        else
            add_utf16_byte(decoder, piece.data[i]);
    }
}

void decoder_finish(Decoder *decoder) {
    release_held(decoder);
}

static const char *known_binary(Bytes head) {
    static const char picture[] =
        "is a picture, which dllwhy cannot read: copy the text of the error instead "
        "(in a dialog box, Ctrl+C copies it)";
    static const char archive[] = "is a compressed archive: unpack it and give the log inside";
    static const struct {
        const char *magic, *words;
    } kinds[] = {{"\x89PNG", picture}, {"\xFF\xD8\xFF", picture}, {"PK\3\4", archive}, {"\x1F\x8B", archive}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (bytes_start_with(head, kinds[i].magic))
            return kinds[i].words;
    if (bytes_start_with(head, "MZ") && memchr(head.data, 0, head.size) && bytes_u32(head, 0x3C) < 0x10000)
        return "is a program or a DLL, not a log: \"dllwhy check\" examines those";
    return NULL;
}

static Encoding guess_encoding(Bytes head) {
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < head.size; i++)
        zeros[i % 2] += head.data[i] == 0;
    if (bytes_start_with(head, "\xFF\xFE") || (zeros[1] > head.size / 8 && zeros[0] < zeros[1] / 8))
        return ENCODING_UTF16_LE;
    if (bytes_start_with(head, "\xFE\xFF") || (zeros[0] > head.size / 8 && zeros[1] < zeros[0] / 8))
        return ENCODING_UTF16_BE;
    return ENCODING_BYTES;
}

// Compressed or random data has one such byte in eleven.
static bool has_many_controls(Bytes head) {
    size_t controls = 0;
    size_t zeros = 0;
    for (size_t i = 0; i < head.size; i++) {
        uint8_t byte = head.data[i];
        zeros += !byte;
        controls += byte && byte < ' ' && byte != ESCAPE_CHARACTER && (byte < BELL || byte > '\r');
    }
    return controls * 25 > head.size - zeros;
}

const char *decoder_start(Decoder *decoder, Bytes head) {
    const char *words = known_binary(head);
    if (words)
        return words;
    decoder->encoding = guess_encoding(head);
    return decoder->encoding == ENCODING_BYTES && has_many_controls(head) ? "is binary data, not text" : NULL;
}
