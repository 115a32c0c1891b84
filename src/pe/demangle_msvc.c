// MSVC's names list the innermost scope first: ?what@Error@c10@@UEBAPEBDXZ.
#include <string.h>

#include "base/str.h"
#include "pe/demangle.h"

enum { MAX_DEPTH = 32, MAX_SCOPES = 32, BACK_REFERENCES = 10 };

typedef struct Parser {
    Arena *arena;
    const char *at;
    StrList seen; // The names that a digit can refer back to.
    unsigned depth;
} Parser;

static bool take(Parser *parser, const char *expected) {
    const char *rest = str_after(parser->at, expected);
    parser->at = rest ? rest : parser->at;
    return rest != NULL;
}

static bool take_one_of(Parser *parser, const char *characters) {
    bool matches = *parser->at && strchr(characters, *parser->at);
    parser->at += matches;
    return matches;
}

static const char *take_identifier(Parser *parser) {
    size_t length = strcspn(parser->at, "@");
    if (!length || !parser->at[length])
        return NULL;
    const char *name = str_copy_n(parser->arena, parser->at, length);
    parser->at += length + 1;
    return name;
}

// After its question mark. A class's own name stands as %.
static const char *take_operator(Parser *parser) {
    static const char *const operators[][2] = {{"0", "%"},
                                               {"1", "~%"},
                                               {"2", "operator new"},
                                               {"3", "operator delete"},
                                               {"4", "operator="},
                                               {"5", "operator>>"},
                                               {"6", "operator<<"},
                                               {"7", "operator!"},
                                               {"8", "operator=="},
                                               {"9", "operator!="},
                                               {"A", "operator[]"},
                                               {"B", "operator (conversion)"},
                                               {"C", "operator->"},
                                               {"D", "operator*"},
                                               {"E", "operator++"},
                                               {"F", "operator--"},
                                               {"G", "operator-"},
                                               {"H", "operator+"},
                                               {"K", "operator/"},
                                               {"M", "operator<"},
                                               {"O", "operator>"},
                                               {"R", "operator()"},
                                               {"Y", "operator+="},
                                               {"Z", "operator-="},
                                               {"_7", "(virtual table)"},
                                               {"_8", "(virtual base table)"},
                                               {"_D", "~%"},
                                               {"_E", "~%"},
                                               {"_G", "~%"},
                                               {"_U", "operator new[]"},
                                               {"_V", "operator delete[]"}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (take(parser, operators[i][0]))
            return operators[i][1];
    return take_one_of(parser, "IJLNPQSTUVWX") ? "operator" : NULL;
}

static bool take_scopes(Parser *parser, StrList *scopes);
static bool skip_type(Parser *parser);

static bool skip_function_type(Parser *parser) {
    if (!take_one_of(parser, "AEGIQ") || !skip_type(parser))
        return false;
    if (!take(parser, "X"))
        while (!take(parser, "@"))
            if (!skip_type(parser))
                return false;
    return take(parser, "Z") || take(parser, "_E");
}

static bool skip_type_at_depth(Parser *parser) {
    StrList ignored = {0};
    if (take(parser, "$0")) {
        take(parser, "?");
        return take_one_of(parser, "0123456789") || take_identifier(parser);
    }
    if (take(parser, "$$V") || take(parser, "$$Z") || take(parser, "$$T") || take(parser, "$S"))
        return true;
    if (take(parser, "$$A6") || take(parser, "P6"))
        return skip_function_type(parser);
    if (take(parser, "$$Q") || take(parser, "$$C") || take_one_of(parser, "ABPQRS?")) {
        parser->at += strspn(parser->at, "EFI");
        return take_one_of(parser, "ABCD") && skip_type(parser);
    }
    if (take(parser, "W4") || take_one_of(parser, "TUV"))
        return take_scopes(parser, &ignored);
    return take(parser, "_") ? take_one_of(parser, "JKNQSUW")
                             : take_one_of(parser, "0123456789CDEFGHIJKMNOX");
}

static bool skip_type(Parser *parser) {
    if (parser->depth == MAX_DEPTH)
        return false;
    parser->depth++;
    bool is_valid = skip_type_at_depth(parser);
    parser->depth--;
    return is_valid;
}

// A template's arguments have back references of their own.
static const char *take_template(Parser *parser) {
    const char *name = take(parser, "?") ? take_operator(parser) : take_identifier(parser);
    StrList outer = parser->seen;
    parser->seen = (StrList){0};
    while (name && !take(parser, "@"))
        name = skip_type(parser) ? name : NULL;
    parser->seen = outer;
    return name ? str_format(parser->arena, "%s<...>", name) : NULL;
}

static const char *take_name(Parser *parser) {
    size_t reference = (size_t)(*parser->at - '0');
    if (take_one_of(parser, "0123456789"))
        return strings_at(parser->seen, reference);
    const char *name = take(parser, "?$") ? take_template(parser) : take_identifier(parser);
    if (name && parser->seen.count < BACK_REFERENCES)
        PUSH(parser->arena, parser->seen, name);
    return name;
}

static bool take_scopes(Parser *parser, StrList *scopes) {
    while (!take(parser, "@")) {
        const char *name = scopes->count < MAX_SCOPES ? take_name(parser) : NULL;
        if (!name)
            return false;
        PUSH(parser->arena, *scopes, name);
    }
    return true;
}

const char *demangle_msvc(Arena *arena, const char *symbol) {
    Parser parser = {.arena = arena, .at = symbol};
    if (!take(&parser, "?"))
        return NULL;
    const char *name = NULL;
    if (take(&parser, "?$"))
        name = take_template(&parser);
    else
        name = take(&parser, "?") ? take_operator(&parser) : take_name(&parser);
    StrList scopes = {0};
    if (!name || !take_scopes(&parser, &scopes))
        return NULL;
    const char *owner = strings_at(scopes, 0);
    name = str_replace(arena, name, "%", str_copy_n(arena, owner, strcspn(owner, "<")));
    EACH (scope, scopes)
        name = str_format(arena, "%s::%s", *scope, name);
    return name;
}
