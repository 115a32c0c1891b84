#include "logs/names.h"

#include <string.h>

#include "base/path.h"
#include "base/unicode.h"

enum { MOST_WRAPS = 4, NARROWEST_CONSOLE = 70 };
static const char FILE_SCHEME[] = "file:///";
static const char ELLIPSIS[] = "..."; // In place of the folders.

static bool is_blank(char character) {
    return character == ' ' || character == '\n';
}

static bool is_capital(char character) {
    return character >= 'A' && character <= 'Z';
}

static bool is_small_letter(char character) {
    return character >= 'a' && character <= 'z';
}

static bool is_symbol_character(char character) {
    return is_word_character(character) || (character && strchr(".?@$#-+", character)) ||
           (uint8_t)character > 0x7F;
}

static bool fits(char character, Shape shape) {
    if (shape == SHAPE_DECIMAL)
        return is_ascii_digit(character);
    if (shape == SHAPE_HEXADECIMAL)
        return unicode_hex_digit(character) >= 0 || character == 'x';
    if (shape == SHAPE_WORD)
        return is_symbol_character(character);
    return shape == SHAPE_FOLDER || !strchr("\"<>|*", character);
}

// People put stars in place of their name, as in C:\Users\***\a.dll.
static bool is_masked_folder(const char *text, size_t at) {
    enum { MOST_STARS = 20 };
    size_t start = at, end = at;
    while (start && at - start < MOST_STARS && text[start - 1] == '*')
        start--;
    while (end - at < MOST_STARS && text[end] == '*')
        end++;
    return end > at && start && path_is_separator(text[start - 1]) && path_is_separator(text[end]);
}

static bool fits_path(const char *text, size_t at) {
    return fits(text[at], SHAPE_PATH) || is_masked_folder(text, at);
}

const char *binary_extensions(void) {
    extern const char embedded_logs_extensions_txt[]; // A search by its name would be too slow here.
    return strchr(embedded_logs_extensions_txt, '\n');
}

// The size of a binary's extension at `text`, if the path ends with it; else 0.
static size_t final_extension_size(const char *text) {
    if (*text != '.')
        return 0;
    for (const char *known = binary_extensions(); (known = strchr(known + 1, '.'));) {
        size_t size = 1;
        while (is_word_character(text[size]) && (text[size] | 0x20) == known[size])
            size++;
        const char *rest = text + size;
        if (is_word_character(known[size]) || is_word_character(*rest))
            continue;
        bool is_escape = window_quote_size(rest) || str_after(rest, "\\n") || str_after(rest, "\\r");
        bool goes_on =
            (*rest == '.' && is_word_character(rest[1])) || (path_is_separator(*rest) && !is_escape);
        return goes_on ? 0 : size;
    }
    return 0;
}

bool name_is_of_binary(const char *name) {
    return final_extension_size(path_extension(name));
}

bool name_is_of_function(const char *name) {
    bool has_mark = false;
    for (const char *cursor = name; *cursor; cursor++) {
        if ((uint8_t)*cursor > 0x7F || !is_symbol_character(*cursor) || strchr(".-", *cursor))
            return false;
        // As in MFStartup, where a word follows capitals, but not in DLLs.
        bool is_hump =
            cursor > name && is_capital(*cursor) &&
            (is_small_letter(cursor[-1]) || (is_small_letter(cursor[1]) && is_small_letter(cursor[2])));
        has_mark |= is_hump || strchr("_@", *cursor);
    }
    return has_mark && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

// An apostrophe inside a word, as in O'Brien, is no quotation mark.
static bool is_apostrophe(const char *text) {
    return *text == '\'' && is_word_character(text[1]) && is_word_character(text[-1]);
}

bool is_drive(const char *text) {
    return is_word_character(text[0]) && !is_ascii_digit(text[0]) && text[1] == ':' &&
           path_is_separator(text[2]);
}

// Whether the line that ends at `end` has at least that many bytes.
static bool fills_width(const char *text, size_t end, size_t width) {
    return end >= width && !memchr(text + end - width, '\n', width);
}

// Whether it is long enough to have been broken by a console.
static bool fills_console(const char *text, size_t end) {
    return fills_width(text, end, NARROWEST_CONSOLE);
}

// The end of a file's name that a console broke at `at`, or 0 when the next word does not complete one.
static size_t broken_name_end(const char *text, size_t start, size_t at, size_t limit) {
    enum { LONGEST_EXTENSION = 8 };
    if (text[at] != '\n' || !fills_console(text, at))
        return 0;
    char joined[LOG_LONGEST_NAME + LONGEST_EXTENSION] = {0};
    size_t length = at - start, end = at + 1;
    memcpy(joined, text + start, length);
    while (end < limit && (is_word_character(text[end]) || text[end] == '.' || text[end] == '-'))
        joined[length++] = text[end++];
    for (size_t dot = 0; dot < length; dot++)
        if (dot + final_extension_size(joined + dot) > at - start && final_extension_size(joined + dot))
            return start + dot + final_extension_size(joined + dot) + 1;
    return 0;
}

// As in "C:\app\model.bin".
static bool ends_in_extension(const char *text, size_t start, size_t end) {
    enum { SHORTEST = 2, LONGEST = 5 };
    size_t at = end;
    while (at > start && is_small_letter(text[at - 1]))
        at--;
    return at > start && text[at - 1] == '.' && end - at >= SHORTEST && end - at <= LONGEST;
}

// Only a path with a folder in it can hold blanks, and then its extension tells where it ends.
static size_t unquoted_end(const char *text, size_t start, size_t limit) {
    size_t first_word_end = 0;
    bool has_folder = false, names_other_file = false;
    size_t at = start;
    for (; at < limit && fits_path(text, at) && !(text[at] == ':' && is_blank(text[at + 1])); at++) {
        size_t extension = final_extension_size(text + at);
        if (extension && names_other_file)
            break;
        if (extension)
            return at + extension;
        size_t broken_end = first_word_end ? 0 : broken_name_end(text, start, at, limit);
        if (broken_end)
            return broken_end;
        has_folder |= path_is_separator(text[at]);
        names_other_file = names_other_file && !path_is_separator(text[at]);
        if (is_blank(text[at]) && !first_word_end) {
            first_word_end = at;
            names_other_file = ends_in_extension(text, start, at);
        }
        if (first_word_end && (!has_folder || is_drive(text + at)))
            break;
    }
    size_t end = first_word_end ? first_word_end : at;
    while (end > start && strchr(".,;:)", text[end - 1]))
        end--;
    return end;
}

// `mark` is the last byte of the opening quote. A copy that ends with a full path often lacks the closing
// one.
static size_t quoted_end(const char *text, size_t start, size_t limit, char mark) {
    for (size_t at = start; at < limit; at++) {
        size_t size = window_quote_size(text + at);
        if (size && (text[at + size - 1] == mark || (uint8_t)mark > 0x7F) && !is_apostrophe(text + at))
            return at;
    }
    return is_drive(text + start) ? unquoted_end(text, start, limit) : start;
}

static bool is_cut_status(const char *text, size_t start, size_t at) {
    size_t lacking = strlen("0xc0000135") - (at - start);
    return text[at] == '\n' && lacking < strlen("0xc0000135") && lacking && fills_console(text, at) &&
           strspn(text + at + 1, "0123456789abcdefABCDEFx") == lacking;
}

static bool is_opening(const char *text) {
    return *text == ':' ||
           ((*text == '(' || *text == '[') && (window_quote_size(text + 1) || is_drive(text + 1)));
}

Span name_after(const Window *window, size_t start, Shape shape) {
    const char *text = window->text;
    size_t limit = window->length - start > LOG_LONGEST_NAME ? start + LOG_LONGEST_NAME : window->length;
    while (start < limit && (is_blank(text[start]) || (shape == SHAPE_PATH && is_opening(text + start))))
        start++;
    char mark = 0;
    for (size_t size; start < limit && (size = window_quote_size(text + start));) {
        if (mark && mark != text[start + size - 1])
            break;
        start += size;
        mark = text[start - 1];
    }
    if (shape == SHAPE_PATH || shape == SHAPE_FOLDER)
        return (Span){start, mark ? quoted_end(text, start, limit, mark) : unquoted_end(text, start, limit)};
    size_t end = start;
    while (end < limit && !window_quote_size(text + end) &&
           (fits(text[end], shape) || (shape == SHAPE_HEXADECIMAL && is_cut_status(text, start, end))))
        end++;
    while (end > start && text[end - 1] == '.')
        end--;
    return (Span){start, end};
}

// Steps back over `\\?\` and `\??\`, which stand before a drive.
static size_t with_device_prefix(const char *text, size_t floor, size_t start) {
    while (start > floor && (text[start - 1] == '\\' || text[start - 1] == '?'))
        start--;
    return start;
}

bool starts_phrase(const char *text, size_t floor, size_t start) {
    return start == floor || text[start - 1] == '\n' ||
           window_quote_size_before(text + floor, text + start) ||
           (start > floor + 1 && text[start - 1] == ' ' && strchr(":]", text[start - 2]));
}

// Whether the line that ends at `end` may have been broken in the middle of a path.
static bool is_broken_in_path(const char *text, size_t floor, size_t end, bool is_quoted) {
    size_t word = end;
    while (word > floor && !is_blank(text[word - 1]))
        word--;
    bool has_folder = memchr(text + word, '\\', end - word) || memchr(text + word, '/', end - word);
    bool is_whole_line = word > floor && word < end && text[word - 1] == '\n';
    if (word == end || strchr(".:,'\")", text[end - 1]))
        return false;
    if (text[end - 1] == '-' && end - word > 1 && is_word_character(text[end - 2]))
        return true;
    return is_quoted ? has_folder || is_whole_line : has_folder && fills_console(text, end);
}

// As in "It was not found. lib\a.dll".
static bool has_full_stop(const char *text, size_t start, size_t end) {
    for (size_t at = start + 2; at < end; at++)
        if (is_blank(text[at]) && text[at - 1] == '.' && is_small_letter(text[at - 2]))
            return true;
    return false;
}

// Blanks may lie inside a path. When its last word has no folder, as in "C:\a to b.dll", that word stands
// alone unless the whole phrase is a path.
Span path_before(const Window *window, size_t floor, size_t end) {
    const char *text = window->text;
    if (end - floor > LOG_LONGEST_NAME)
        floor = end - LOG_LONGEST_NAME;
    size_t last_word = 0;
    bool has_folder = false;
    size_t at = end;
    for (; at > floor; at--) {
        const char *before = text + at - 1;
        if (is_word_character(*before) && before[1] != ':')
            continue;
        if (is_drive(before)) {
            size_t start = with_device_prefix(text, floor, at - 1);
            return (Span){has_folder || starts_phrase(text, floor, start) ? start : last_word, end};
        }
        if (window_quote_size_before(text + floor, text + at) && !(at > floor + 1 && is_apostrophe(before))) {
            bool is_closing = is_blank(text[at]) || text[at] == ',' || text[at] == ')';
            bool is_phrase = is_closing || !has_folder || has_full_stop(text, at, last_word);
            return (Span){last_word && is_phrase ? last_word : at, end};
        }
        if (*before == '\n' && !last_word &&
            is_broken_in_path(text, floor, at - 1, window_quote_size(text + end)))
            continue;
        has_folder |= !last_word && path_is_separator(*before);
        if (!last_word && (strchr(" \n(=,[{;", *before) || (!has_folder && (uint8_t)*before > 0x7F)))
            last_word = at;
        bool is_drive_colon = at > floor + 1 && is_drive(before - 1);
        if (!fits_path(text, at - 1) || (*before == ':' && !is_drive_colon) ||
            (last_word && (final_extension_size(before) || (*before == '\n' && !has_folder))))
            break;
    }
    return (Span){last_word ? last_word : at, end};
}

Span name_with_first_words(const Window *window, size_t floor, Span span) {
    const char *text = window->text;
    size_t start = span.start;
    while (!starts_phrase(text, floor, start)) {
        if (text[--start] != ' ')
            return span;
        while (start > floor && is_word_character(text[start - 1]))
            start--;
        if (span.end - start > LOG_LONGEST_NAME || text[start] < '0' || text[start] > 'Z')
            return span;
    }
    return (Span){start, span.end};
}

Span name_trim(const Window *window, Span span) {
    const char *text = window->text;
    while (span.start < span.end) {
        size_t front = is_blank(text[span.start]) ? 1 : window_quote_size(text + span.start);
        size_t back =
            is_blank(text[span.end - 1]) ? 1 : window_quote_size_before(text + span.start, text + span.end);
        if (front)
            span.start += front < span.end - span.start ? front : span.end - span.start;
        else if (back)
            span.end -= back;
        else
            break;
    }
    return span;
}

// Rules out sentences, and the libraries of other systems, which the same programs report in the same words.
static bool is_windows_path(const char *name) {
    const char *colon = strrchr(name, ':');
    if (colon && (colon == name || colon - name > 5 || !path_is_separator(colon[1])))
        return false;
    const char *file = path_name(name);
    if (strchr(file, ' ') && !name_is_of_binary(file) && !path_has_separator(name))
        return false;
    // Ruby and Apache call their DLLs .so on Windows too.
    return colon || !path_is_unix_library(file);
}

static size_t count_of(const char *text, char character) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == character;
    return count;
}

// Windows allows more in a name, but in a log these are pieces of the code or the sentence round it.
static bool has_clean_name(const char *path) {
    const char *name = path_name(path), *opening_quote = strstr(path, " '");
    if ((opening_quote && opening_quote < path + strcspn(path, "\\/")) ||
        (!is_drive(path) && strstr(path, "), ")))
        return false;
    for (const char *quote = name; (quote = strpbrk(quote, "'`")); quote++)
        if (quote == name || !is_apostrophe(quote))
            return false;
    return *name && !strchr("([{-", *name) && !strpbrk(name, "=;") &&
           count_of(name, '(') == count_of(name, ')') && count_of(name, '[') == count_of(name, ']') &&
           count_of(name, '{') == count_of(name, '}');
}

// As where | was typed for l, or * stands for a part of the name.
static bool is_cut_off(const char *text, Span span) {
    const char *start = text + span.start;
    return span.start > 1 && strchr("|*", start[-1]) && (is_word_character(start[-2]) || start[-2] == '-') &&
           !memchr(start, '\\', span.end - span.start) && !memchr(start, '/', span.end - span.start);
}

// A web form or an e-mail breaks a line in place of a blank, and a console anywhere. Between two words of a
// folder's name, as in "Program Files (x86)", the blank is likelier.
static bool stands_for_blank(const char *text, Span span, size_t at) {
    size_t rest = span.end - at;
    if (at == span.start || rest < 2 || !(memchr(text + at, '\\', rest) || memchr(text + at, '/', rest)))
        return false;
    char before = text[at - 1], after = text[at + 1];
    return is_small_letter(before) && (after == '(' || is_capital(after));
}

// Where it doubles backslashes, Python writes a letter that the console lacks as \xfc or \u0416. Returns the
// size of such an escape at `text`, or 0. The folders x64 and x86 name no such letter.
static size_t read_escaped_letter(const char *text, const char *end, uint32_t *letter) {
    enum { FIRST_LETTER = 0xA0 };
    size_t digits = text[1] == 'x' ? 2 : text[1] == 'u' ? 4 : text[1] == 'U' ? 8 : 0;
    if (*text != '\\' || !digits || (size_t)(end - text) < 2 + digits)
        return 0;
    const char *cursor = text + 2;
    *letter = unicode_take_hex(&cursor, digits);
    return *letter >= FIRST_LETTER && cursor == text + 2 + digits ? 2 + digits : 0;
}

// As in "importing lib\nSystem: Windows", where the next line of a form is no rest of the word.
static bool starts_label(const char *text, Span span, size_t at) {
    enum { USUAL_CONSOLE = 79 };
    const char *next = text + at + 1;
    bool is_capitalised = is_capital(next[0]) && is_small_letter(next[1]);
    return is_capitalised && text[span.end] == ':' && !fills_width(text, at, USUAL_CONSOLE);
}

bool name_ends_short_line(const Window *window, Span span) {
    enum { NARROWEST_WRAP = 30 };
    const char *end = memchr(window->text + span.start, '\n', span.end - span.start);
    return end && !fills_width(window->text, (size_t)(end - window->text), NARROWEST_WRAP);
}

// As in <my folder>\a.dll, which does not start at a drive's root.
static bool follows_placeholder(const char *text, Span span) {
    return span.start > 1 && path_is_separator(text[span.start]) && text[span.start - 1] == '>' &&
           is_word_character(text[span.start - 2]) && !path_is_separator(text[span.start + 1]) &&
           span.end - span.start + strlen(ELLIPSIS) <= LOG_LONGEST_NAME;
}

bool name_read(const Window *window, Span span, Shape shape, char *name) {
    const char *text = window->text;
    size_t length = 0;
    size_t wraps = 0;
    bool doubles_backslashes = false;
    if (span.end - span.start > LOG_LONGEST_NAME)
        return false;
    if (span.end - span.start > strlen(FILE_SCHEME) && str_after_nocase(text + span.start, FILE_SCHEME))
        span.start += strlen(FILE_SCHEME);
    // Before a folder it shows that the path is not relative.
    if (span.end - span.start > strlen(ELLIPSIS) && str_after(text + span.start, ELLIPSIS) &&
        is_word_character(text[span.start + strlen(ELLIPSIS)]) &&
        !memchr(text + span.start, '\\', span.end - span.start))
        span.start += strlen(ELLIPSIS);
    if (shape == SHAPE_PATH && follows_placeholder(text, span)) {
        name_copy(name, ELLIPSIS);
        length = strlen(ELLIPSIS);
    }
    for (size_t at = span.start; at < span.end; at++) {
        if (text[at] == '\n') {
            if (shape == SHAPE_WORD && starts_label(text, span, at))
                return false;
            wraps++;
            if (shape <= SHAPE_FOLDER && stands_for_blank(text, span, at))
                name[length++] = ' ';
            continue;
        }
        if (shape == SHAPE_PATH && text[at] == ' ' &&
            final_extension_size(text + at + strspn(text + at, " \n")))
            continue; // As where a line that was broken before ".dll" ends in blanks.
        if (shape == SHAPE_PATH ? !fits_path(text, at) : !fits(text[at], shape))
            return false;
        uint32_t letter = 0;
        size_t escape = doubles_backslashes ? read_escaped_letter(text + at, text + span.end, &letter) : 0;
        if (escape) {
            length += unicode_encode(letter, name + length);
            at += escape - 1;
            continue;
        }
        // Only the start of a path has two backslashes in a row.
        if (text[at] != '\\' || length < 2 || name[length - 1] != '\\')
            name[length++] = text[at];
        if (length > 2 && at + 1 < span.end && str_after(text + at, "\\\\")) {
            doubles_backslashes = true;
            at++;
        }
    }
    name[length] = 0;
    return length && wraps <= MOST_WRAPS &&
           (shape != SHAPE_PATH ||
            (is_windows_path(name) && has_clean_name(name) && !is_cut_off(text, span)));
}

void name_copy(char *destination, const char *name) {
    memcpy(destination, name, strlen(name) + 1);
}

// As "failed" is in "load library failed": no extension, digit or "lib" marks it as a name.
static bool is_everyday_word(const char *name) {
    if (name_is_of_binary(name) || (str_after(name, "lib") && !str_after(name, "librar")))
        return false;
    bool has_letter = false, has_mark = false;
    for (const char *cursor = name; *cursor; cursor++) {
        has_mark |=
            is_ascii_digit(*cursor) || *cursor == '_' || (*cursor == '.' && is_word_character(cursor[1]));
        has_letter |= is_word_character(*cursor) && unicode_hex_digit(*cursor) < 0 && *cursor != 'x';
    }
    return !(has_mark && has_letter);
}

// As "C:\Program" is in "C:\Program Files\...".
static bool is_start_of_folder(const char *text, Span span) {
    const char *rest = text + span.end;
    return is_drive(text + span.start) && *rest == ' ' && !is_drive(rest + 1) && is_word_character(rest[1]) &&
           rest[1 + strcspn(rest + 1, "\\ \n")] == '\\';
}

bool name_narrow(const Window *window, Span span, bool may_be_none, char *name) {
    const char *text = window->text;
    if (is_drive(text + span.start) && !name[1])
        return false;
    if (may_be_none && !name_is_of_binary(name) && is_start_of_folder(text, span))
        name[0] = 0;
    bool is_json_key = str_after(text + span.end, "\": \"") || str_after(text + span.end, "\":\"");
    if (path_has_separator(name) || (window_quote_size_before(text, text + span.start) && !is_json_key))
        return true;
    // A closing quote alone may be that of the whole message, as in "LoadLibrary failed!".
    const char *blank = window_quote_size(text + span.end) ? NULL : strrchr(name, ' ');
    if (blank)
        memmove(name, blank + 1, strlen(blank));
    if (may_be_none && is_everyday_word(name))
        name[0] = 0;
    return true;
}
