#include "base/str.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/unicode.h"

const char *str_copy(Arena *arena, const char *string) {
    return str_copy_n(arena, string, strlen(string));
}

const char *str_copy_n(Arena *arena, const char *start, size_t length) {
    char *copy = arena_alloc_unfilled(arena, length + 1);
    copy[length] = 0;
    return length ? memcpy(copy, start, length) : copy;
}

const char *str_concat_all(Arena *arena, const char *const *parts, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += strlen(parts[i]);
    char *joined = arena_alloc(arena, length + 1, 1), *end = joined;
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(parts[i]);
        memcpy(end, parts[i], size + 1);
        end += size;
    }
    return joined;
}

const char *str_vformat(Arena *arena, const char *pattern, va_list arguments) {
    char usual[256];
    va_list first;
    va_copy(first, arguments);
    int length = vsnprintf(usual, sizeof usual, pattern, first);
    va_end(first);
    if (length < 0)
        arena_exhausted(arena);
    if ((size_t)length < sizeof usual)
        return str_copy_n(arena, usual, (size_t)length);
    char *result = arena_alloc(arena, (size_t)length + 1, 1);
    (void)vsnprintf(result, (size_t)length + 1, pattern, arguments);
    return result;
}

const char *str_format(Arena *arena, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *result = str_vformat(arena, pattern, arguments);
    va_end(arguments);
    return result;
}

bool str_is_empty(const char *string) {
    return !string || !*string;
}

bool str_equal(const char *a, const char *b) {
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}

static bool is_same_ascii(char a, char b) {
    return a == b ? (signed char)a > 0 : (a ^ b) == 0x20 && (unsigned)(a | 0x20) - 'a' <= 'z' - 'a';
}

bool str_equal_nocase(const char *a, const char *b) {
    if (a == b || !a || !b)
        return a == b;
    // Extensions and variables' names often share only their first character.
    size_t shared = is_same_ascii(*a, *b);
    return !str_start_differently(a + shared, b + shared) && (!strcmp(a, b) || !str_compare_nocase(a, b));
}

// Most strings that are compared start alike.
static void skip_common_ascii(const char **a, const char **b) {
    size_t length = 0;
    while (is_same_ascii((*a)[length], (*b)[length]))
        length++;
    *a += length;
    *b += length;
}

int str_compare_nocase(const char *a, const char *b) {
    skip_common_ascii(&a, &b);
    for (;;) {
        uint32_t left = unicode_next_upper(&a);
        uint32_t right = unicode_next_upper(&b);
        if (left != right)
            return left < right ? -1 : 1;
        if (!left)
            return 0;
    }
}

int str_compare_versions(const char *a, const char *b) {
    while (*a && *b) {
        size_t left = strspn(a, "0123456789");
        size_t right = strspn(b, "0123456789");
        if (left && right) {
            for (; left > 1 && *a == '0'; left--)
                a++;
            for (; right > 1 && *b == '0'; right--)
                b++;
            if (left != right)
                return left < right ? -1 : 1;
        } else {
            left = 1;
        }
        int order = memcmp(a, b, left);
        if (order)
            return order;
        a += left;
        b += left;
    }
    return (*a != 0) - (*b != 0);
}

const char *str_after(const char *string, const char *prefix) {
    if (*prefix && *prefix != *string)
        return NULL;
    size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

const char *str_after_nocase(const char *string, const char *prefix) {
    if (*prefix && str_start_differently(string, prefix))
        return NULL;
    const char *rest = str_after(string, prefix);
    if (rest && (signed char)*rest >= 0)
        return rest;
    skip_common_ascii(&string, &prefix);
    while (*prefix)
        if (unicode_next_upper(&string) != unicode_next_upper(&prefix))
            return NULL;
    return string;
}

bool str_ends_with_nocase(const char *string, const char *suffix) {
    size_t length = strlen(string);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && str_equal_nocase(string + length - suffix_length, suffix);
}

const char *str_find_nocase(const char *string, const char *part) {
    for (;; string++) {
        if ((!*part || !str_start_differently(string, part)) && str_after_nocase(string, part))
            return string;
        if (!*string)
            return NULL;
    }
}

// Tells most names from a pattern such as "*.dll" without a search.
static bool ends_differently(const char *string, const char *pattern) {
    size_t length = strlen(string);
    if (!length)
        return false;
    uint8_t last = (uint8_t)string[length - 1], wanted = (uint8_t)pattern[strlen(pattern) - 1];
    return (last | wanted) < 0x80 && wanted != '*' && wanted != '?' && (last | 0x20) != (wanted | 0x20);
}

bool str_matches(const char *string, const char *pattern) {
    if (*pattern == '*' && (!pattern[1] || ends_differently(string, pattern)))
        return !pattern[1];
    if (*pattern != '*' && *pattern != '?' && str_start_differently(string, pattern))
        return false;
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*string) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = string;
            continue;
        }
        uint32_t wanted = unicode_next_upper(&pattern);
        uint32_t found = unicode_next_upper(&string);
        if (wanted == found || wanted == '?')
            continue;
        if (!after_star)
            return false;
        unicode_next(&retry);
        while (*retry && *after_star != '?' && str_start_differently(retry, after_star))
            retry++;
        string = retry;
        pattern = after_star;
    }
    return pattern[strspn(pattern, "*")] == 0;
}

bool str_matches_any(const char *string, StrList patterns) {
    EACH (pattern, patterns)
        if (str_matches(string, *pattern))
            return true;
    return false;
}

const char *str_lower(Arena *arena, const char *string) {
    size_t length = strlen(string);
    char *lower = arena_alloc(arena, length + 1, 1);
    for (size_t i = 0; i < length; i++)
        lower[i] = (char)(string[i] >= 'A' && string[i] <= 'Z' ? string[i] + ('a' - 'A') : string[i]);
    return lower;
}

const char *str_trim(Arena *arena, const char *string) {
    static const char blanks[] = " \t\r\n";
    string += strspn(string, blanks);
    size_t length = strlen(string);
    while (length && strchr(blanks, string[length - 1]))
        length--;
    return string[length] ? str_copy_n(arena, string, length) : string;
}

const char *str_replace(Arena *arena, const char *string, const char *old, const char *replacement) {
    Text result = {.arena = arena};
    for (const char *hit; *old && (hit = strstr(string, old)); string = hit + strlen(old)) {
        text_add_n(&result, string, (size_t)(hit - string));
        text_add(&result, replacement);
    }
    text_add(&result, string);
    return text_string(&result);
}

StrList str_split(Arena *arena, const char *string, char separator) {
    StrList parts = {0};
    if (str_is_empty(string))
        return parts;
    char *part = (char *)str_copy(arena, string);
    for (char *end; (end = strchr(part, separator)); part = end + 1) {
        *end = 0;
        PUSH(arena, parts, part);
    }
    PUSH(arena, parts, part);
    return parts;
}

const char *str_join(Arena *arena, StrList parts, const char *separator) {
    Text joined = {.arena = arena};
    for (size_t i = 0; i < parts.count; i++) {
        text_add(&joined, i ? separator : "");
        text_add(&joined, parts.items[i]);
    }
    return text_string(&joined);
}

const char *str_enumerate(Arena *arena, StrList parts, size_t limit) {
    if (parts.count < 2)
        return strings_at(parts, 0);
    size_t total = parts.count;
    parts.count = total > limit ? limit : total - 1;
    const char *last = total > limit ? str_format(arena, "%zu more", total - limit) : parts.items[total - 1];
    return str_format(arena, "%s and %s", str_join(arena, parts, ", "), last);
}

const char *str_count(Arena *arena, size_t count, const char *noun) {
    return str_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

bool str_to_number(const char *string, uint64_t *number) {
    const char *hexadecimal = str_after_nocase(string, "0x");
    const char *digits = hexadecimal ? hexadecimal : string;
    uint64_t base = hexadecimal ? 16 : 10;
    uint64_t value = 0;
    if (!*digits)
        return false;
    for (; *digits; digits++) {
        int digit = unicode_hex_digit(*digits);
        if (digit < 0 || (uint64_t)digit >= base || value > (UINT64_MAX - (uint64_t)digit) / base)
            return false;
        value = value * base + (uint64_t)digit;
    }
    *number = value;
    return true;
}

int str_order_newest_first(const void *a, const void *b) {
    return str_compare_versions(*(const char *const *)b, *(const char *const *)a);
}

bool str_is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}
