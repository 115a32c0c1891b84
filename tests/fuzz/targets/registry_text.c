#include "machine/registry_text.h"
#include "base/str.h"
#include "fuzz.h"

enum { DEPTH = 3, BREADTH = 3 };

static void visit(Arena *arena, RegistryText text, const char *path, unsigned depth) {
    RegistryKey key = registry_text_key(arena, text, path);
    EACH (value, key.values) {
        REQUIRE(value->name && value->text);
        fuzz_read(value->name);
        fuzz_read(value->text);
    }
    for (size_t i = 0; depth && i < key.subkeys.count && i < BREADTH; i++)
        visit(arena, text, str_format(arena, "%s\\%s", path, key.subkeys.items[i]), depth - 1);
}

void fuzz(Arena *arena, Bytes input) {
    RegistryText text = registry_text_open(arena, input);
    visit(arena, text, "Software", DEPTH);
    visit(arena, text, "Environment", 0);
}
