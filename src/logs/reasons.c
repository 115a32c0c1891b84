#include "logs/reasons.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"

enum { LONGEST_SENTENCE = 700 };

static bool is_english_filler(const char *word) {
    static const char *const fillers[] = {"the ", "this ", "is ", "was ", "not ", "has ", "cannot ", "an "};
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        if (str_after_nocase(word, fillers[i]))
            return true;
    return false;
}

bool sentence_follows(const Window *window, size_t start) {
    enum { FEWEST_BLANKS = 3, LONGEST_LEAD = 8 };
    static const char *const leads[] = {"with ", "error", "reason", "message"};
    const char *text = window->text + start;
    bool is_quoted = text[-1] == ':' || text[-1] == '(';
    const char *line_end = text + strspn(text, " '\".");
    if (*line_end == '\n' && str_after_nocase(line_end + 1 + strspn(line_end + 1, " "), "reason:"))
        text = line_end + 1;
    for (size_t i = 0; i <= COUNT_OF(leads); i++) {
        for (size_t n = 0; n < LONGEST_LEAD && *text && strchr(" '\".,:(-", *text); n++, text++)
            is_quoted |= *text == ':' || *text == '(' || *text == '-';
        const char *rest = i < COUNT_OF(leads) ? str_after_nocase(text, leads[i]) : NULL;
        is_quoted |= rest && i;
        text = rest ? rest : text;
    }
    size_t blanks = 0;
    bool is_english = false;
    for (const char *end = text; end < text + LONGEST_SENTENCE && (is_word_character(*end) || *end == ' ');
         end++) {
        blanks += *end == ' ';
        is_english = is_english || ((end == text || end[-1] == ' ') && is_english_filler(end));
    }
    return is_quoted && is_english && blanks >= FEWEST_BLANKS;
}

uint32_t number_follows(const Window *window, size_t start) {
    enum { MOST_DIGITS = 5 };
    const char *text = window->text + start;
    const char *digits = str_after(text + window_quote_size(text), ": ");
    size_t count = digits ? strspn(digits, "0123456789") : 0;
    if (!count || count > MOST_DIGITS || !strchr("\n", digits[count + strspn(digits + count, ". ")]))
        return 0;
    return (uint32_t)strtoul(digits, NULL, 10);
}
