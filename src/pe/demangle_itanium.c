// The names of GCC and MinGW list the outermost scope first: _ZNSt13runtime_errorC1EPKc.
#include <string.h>

#include "base/str.h"
#include "pe/demangle.h"

enum { MAX_SCOPES = 32 };

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static const char *take_identifier(Arena *arena, const char **at) {
    size_t length = 0;
    for (; is_digit(**at) && length < 100000; ++*at)
        length = length * 10 + (size_t)(**at - '0');
    if (!length || strnlen(*at, length) < length)
        return NULL;
    *at += length;
    return str_copy_n(arena, *at - length, length);
}

static bool skip_template_arguments(Arena *arena, const char **at) {
    size_t open = 0;
    do {
        char kind = **at;
        if (!kind || (is_digit(kind) && !take_identifier(arena, at)))
            return false;
        if (is_digit(kind))
            continue;
        ++*at;
        if (kind == 'L') // A literal, whose digits are no length.
            *at += strcspn(*at, "E");
        else if (strchr("STA", kind)) // A back reference or an array's size.
            *at += strspn(*at, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        open += strchr("INFJXL", kind) != NULL;
        open -= kind == 'E';
    } while (open);
    return true;
}

// A class's own name stands as %.
static const char *take_code(const char **at) {
    static const char *const codes[][2] = {{"St", "std"},
                                           {"Sa", "std::allocator"},
                                           {"Sb", "std::basic_string"},
                                           {"Ss", "std::string"},
                                           {"Si", "std::istream"},
                                           {"So", "std::ostream"},
                                           {"Sd", "std::iostream"},
                                           {"C1", "%"},
                                           {"C2", "%"},
                                           {"D0", "~%"},
                                           {"D1", "~%"},
                                           {"D2", "~%"},
                                           {"nw", "operator new"},
                                           {"na", "operator new[]"},
                                           {"dl", "operator delete"},
                                           {"da", "operator delete[]"},
                                           {"aS", "operator="},
                                           {"eq", "operator=="},
                                           {"ne", "operator!="},
                                           {"lt", "operator<"},
                                           {"ls", "operator<<"},
                                           {"rs", "operator>>"},
                                           {"ix", "operator[]"},
                                           {"cl", "operator()"},
                                           {"pl", "operator+"},
                                           {"mi", "operator-"},
                                           {"pL", "operator+="},
                                           {"cv", "operator (conversion)"}};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (str_after(*at, codes[i][0])) {
            *at += 2;
            return codes[i][1];
        }
    }
    return NULL;
}

static const char *take_qualified_name(Arena *arena, const char *at) {
    bool is_nested = *at == 'N';
    at += is_nested ? 1 + strspn(at + 1, "KVRO") : 0;
    StrList scopes = {0};
    const char *owner = "";
    for (bool is_last = false; !is_last; is_last |= *at == 'E') {
        const char *name = is_digit(*at) ? take_identifier(arena, &at) : take_code(&at);
        if (!name || scopes.count == MAX_SCOPES)
            return NULL;
        is_last = (!is_nested && !str_equal(name, "std")) || str_equal(name, "operator (conversion)");
        name = str_replace(arena, name, "%", owner);
        owner = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
        while (*at == 'B' && is_digit(*++at)) // An ABI tag.
            take_identifier(arena, &at);
        if (*at == 'I') {
            if (!skip_template_arguments(arena, &at))
                return NULL;
            name = str_format(arena, "%s<...>", name);
        }
        PUSH(arena, scopes, name);
    }
    return str_join(arena, scopes, "::");
}

const char *demangle_itanium(Arena *arena, const char *symbol) {
    static const char *const kinds[][2] = {{"_ZTV", "::(virtual table)"},
                                           {"_ZTT", "::(virtual base table)"},
                                           {"_ZTI", "::(type information)"},
                                           {"_ZTS", "::(type name)"},
                                           {"_Z", ""}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *rest = str_after(symbol, kinds[i][0]);
        const char *name = rest ? take_qualified_name(arena, rest) : NULL;
        if (name)
            return str_format(arena, "%s%s", name, kinds[i][1]);
    }
    return NULL;
}
