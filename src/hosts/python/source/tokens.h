// Python source as tokens. Any text gives some tokens: nothing here fails.
#pragma once

#include "base/str.h"

typedef enum TokenKind { TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_OPERATOR } TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text; // As written: a string has its prefix and quotes.
} Token;

typedef LIST(Token) Tokens;

static inline bool python_is_word_character(char character) {
    unsigned byte = (uint8_t)character;
    return (byte | 0x20) - 'a' < 26 || byte - '0' < 10 || byte == '_' || byte >= 0x80;
}

// The first `limit` tokens before `end`, in NUL-terminated text.
Tokens python_tokens(Arena *arena, const char *start, const char *end, size_t limit);
// Just past the string literal that opens at `quote`.
const char *python_skip_string(const char *quote);
// What the inside of a literal stands for, once its escapes are read.
const char *python_unescape(Arena *arena, const char *start, size_t length);
// False past the end.
bool token_is(Tokens tokens, size_t index, const char *text);
