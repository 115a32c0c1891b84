#include "hosts/python/source/tokens.h"

#include <string.h>

#include "base/text.h"
#include "base/unicode.h"

const char *python_skip_string(const char *quote) {
    bool is_triple = quote[1] == *quote && quote[2] == *quote;
    const char stops[] = {*quote, '\\', is_triple ? '\\' : '\n', 0};
    for (const char *at = quote + (is_triple ? 3 : 1);; at++) {
        at += strcspn(at, stops);
        if (!*at || *at == '\n')
            return at;
        if (*at == '\\')
            at += at[1] != 0;
        else if (!is_triple)
            return at + 1;
        else if (at[1] == *quote && at[2] == *quote)
            return at + 3;
    }
}

static size_t operator_length(const char *at) {
    if (at[1] == '=' && strchr("=!<>+-*/%&|^:", *at))
        return 2;
    return (at[1] == *at && strchr("*/<>", *at)) || (*at == '-' && at[1] == '>') ? 2 : 1;
}

static const char *token_end(const char *start, TokenKind *kind) {
    const char *at = start;
    bool is_number = *at >= '0' && *at <= '9';
    while (python_is_word_character(*at) || (is_number && *at == '.'))
        at++;
    if ((*at == '"' || *at == '\'') && at - start <= 2 && start + strspn(start, "rRbBuUfF") == at) {
        *kind = TOKEN_STRING;
        return python_skip_string(at);
    }
    *kind = is_number ? TOKEN_NUMBER : at > start ? TOKEN_NAME : TOKEN_OPERATOR;
    return at > start ? at : at + operator_length(at);
}

Tokens python_tokens(Arena *arena, const char *start, const char *end, size_t limit) {
    Tokens tokens = {0};
    for (const char *at = start; at < end && tokens.count < limit;) {
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if ((uint8_t)*at <= ' ' || *at == '\\') {
            at++;
        } else {
            TokenKind kind = TOKEN_NAME;
            const char *next = token_end(at, &kind);
            PUSH(arena, tokens, (Token){kind, str_copy_n(arena, at, (size_t)(next - at))});
            at = next;
        }
    }
    return tokens;
}

// Reads \xNN, \uNNNN or \UNNNNNNNN, and returns how many characters follow the backslash; else 0.
static size_t add_numbered_character(Text *text, const char *letter, const char *end) {
    size_t digits = *letter == 'x' ? 2 : *letter == 'u' ? 4 : *letter == 'U' ? 8 : 0;
    if (!digits || (size_t)(end - letter) <= digits)
        return 0;
    const char *rest = letter + 1;
    uint32_t codepoint = unicode_take_hex(&rest, digits);
    text_add_codepoint(text, codepoint ? codepoint : 0xFFFD);
    return (size_t)(rest - letter);
}

const char *python_unescape(Arena *arena, const char *start, size_t length) {
    static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
    Text text = {.arena = arena};
    for (const char *at = start, *end = start + length; at < end; at++) {
        bool is_escape = *at == '\\' && at + 1 < end;
        const char *letter = is_escape ? strchr(letters, at[1]) : NULL;
        size_t used = is_escape && !letter ? add_numbered_character(&text, at + 1, end) : 0;
        if (letter)
            text_add_char(&text, meanings[letter - letters]);
        if (letter || (is_escape && at[1] == '\n'))
            used = 1;
        if (!used)
            text_add_char(&text, *at);
        at += used;
    }
    return text_string(&text);
}

bool token_is(Tokens tokens, size_t index, const char *text) {
    return index < tokens.count && *tokens.items[index].text == *text &&
           strcmp(tokens.items[index].text, text) == 0;
}
