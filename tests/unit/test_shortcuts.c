// Each quick way gives what the plain way gives, on seeded random input.
#include <string.h>

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "base/unicode.h"
#include "machine/registry_text.h"
#include "support/world.h"

#define ARENA (((World *)*state)->arena)

static uint64_t seed = 1;

static size_t below(size_t limit) {
    seed = hash_mix(seed, 1);
    return (size_t)(seed >> 16) % limit;
}

static const char *string_of(Arena *arena, const char *const *pieces, size_t count, size_t longest) {
    Text text = {.arena = arena};
    for (size_t i = below(longest + 1); i > 0; i--)
        text_add(&text, pieces[below(count)]);
    return text_string(&text);
}

#define STRING_OF(longest, ...)                                                                              \
    string_of(ARENA, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), (longest))

static void put(uint8_t *file, size_t offset, size_t size, size_t value) {
    for (size_t i = 0; i < size; i++)
        file[offset + i] = (uint8_t)((uint64_t)value >> 8 * i);
}

enum { NAMES = 3000, NAME_SIZE = 8 };

static const char *name_of(Arena *arena, size_t number) {
    return str_format(arena, "f%05zu", number);
}

// A DLL of one section, which exports the even names in order but for `swaps` pairs.
static Bytes dll_with_exports(Arena *arena, size_t swaps) {
    enum {
        COFF = 64,
        OPTIONAL = COFF + 24,
        DIRECTORY = 512,
        FUNCTIONS = DIRECTORY + 40,
        POINTERS = FUNCTIONS + 4 * NAMES
    };
    enum { INDEXES = POINTERS + 4 * NAMES, TEXTS = INDEXES + 2 * NAMES, SIZE = TEXTS + NAME_SIZE * NAMES };
    const size_t fields[][3] = {{0, 2, 0x5A4D},
                                {0x3C, 4, COFF},
                                {COFF, 4, 0x4550},
                                {COFF + 4, 2, 0x8664},
                                {COFF + 20, 2, 240},
                                {COFF + 22, 2, 0x2002},
                                {OPTIONAL, 2, 0x20B},
                                {OPTIONAL + 56, 4, SIZE},
                                {OPTIONAL + 60, 4, SIZE},
                                {OPTIONAL + 108, 4, 16},
                                {OPTIONAL + 112, 4, DIRECTORY},
                                {OPTIONAL + 116, 4, SIZE - DIRECTORY},
                                {COFF + 6, 2, 1},
                                {OPTIONAL + 248, 4, SIZE - DIRECTORY},
                                {OPTIONAL + 252, 4, DIRECTORY},
                                {OPTIONAL + 256, 4, SIZE - DIRECTORY},
                                {OPTIONAL + 260, 4, DIRECTORY},
                                {DIRECTORY + 20, 4, NAMES},
                                {DIRECTORY + 24, 4, NAMES},
                                {DIRECTORY + 28, 4, FUNCTIONS},
                                {DIRECTORY + 32, 4, POINTERS},
                                {DIRECTORY + 36, 4, INDEXES}};
    uint8_t *file = arena_alloc(arena, SIZE, 1);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(file, fields[i][0], fields[i][1], fields[i][2]);
    for (size_t i = 0; i < NAMES; i++) {
        put(file, FUNCTIONS + 4 * i, 4, i % 50 ? 1 : 0);
        put(file, POINTERS + 4 * i, 4, TEXTS + NAME_SIZE * i);
        put(file, INDEXES + 2 * i, 2, i);
        memcpy(file + TEXTS + NAME_SIZE * i, name_of(arena, 2 * i), sizeof "f00000");
    }
    for (; swaps; swaps--) {
        size_t a = below(NAMES), b = below(NAMES);
        put(file, POINTERS + 4 * a, 4, TEXTS + NAME_SIZE * b);
        put(file, POINTERS + 4 * b, 4, TEXTS + NAME_SIZE * a);
    }
    return (Bytes){file, SIZE};
}

static void exports_are_found_as_by_a_search_from_the_hint(void **state) {
    for (size_t swaps = 0; swaps < 4; swaps++) {
        Bytes file = dll_with_exports(ARENA, swaps);
        const PeImage *image = pe_read(ARENA, file), *plain = pe_copy(ARENA, pe_read(ARENA, file));
        size_t found = 0;
        for (size_t i = 0, drift = 0; i < 20000; i++) {
            size_t number = below(2 * NAMES + 10);
            drift = below(10) ? drift : below(60);
            PeSymbol symbol = {name_of(ARENA, number),
                               (uint16_t)(below(20) ? number / 2 + drift - 30 : below(NAMES))};
            const char *forwarder = NULL;
            bool is_there = pe_has_export(plain, symbol, &forwarder);
            assert_int_equal(pe_has_export(image, symbol, &forwarder), is_there);
            assert_int_equal(pe_count_own_exports(image, &symbol, 1), is_there);
            found += is_there;
        }
        assert_in_range(found, 5000, 10000);
    }
}

static bool matches_plainly(const char *string, const char *pattern) {
    if (!*pattern)
        return !*string;
    const char *rest = string, *after = pattern;
    uint32_t found = unicode_next_upper(&rest), wanted = unicode_next_upper(&after);
    if (wanted == '*')
        return matches_plainly(string, after) || (found && matches_plainly(rest, pattern));
    return found && (wanted == '?' || wanted == found) && matches_plainly(rest, after);
}

static void names_compare_as_character_by_character(void **state) {
    for (size_t i = 0; i < 50000; i++) {
        const char *name = STRING_OF(4, "a", "A", "b", "@", "`", " ", "ä", "Ä", "abcdefgh");
        const char *other = STRING_OF(4, "a", "A", "b", "@", "`", " ", "ä", "Ä", "ABCDEFGH");
        const char *pattern = STRING_OF(4, "a", "B", "`", "ä", "*", "*", "?");
        assert_int_equal(str_matches(name, pattern), matches_plainly(name, pattern));
        assert_int_equal(str_equal_nocase(name, other), matches_plainly(name, other));
        assert_int_equal(str_after_nocase(name, other) != NULL,
                         matches_plainly(name, STR_CONCAT(ARENA, other, "*")));
        assert_int_equal(str_find_nocase(name, other) != NULL,
                         matches_plainly(name, STR_CONCAT(ARENA, "*", other, "*")));
        Map map = {0};
        map_add(ARENA, &map, name);
        assert_int_equal(map_get(&map, other) != NULL, matches_plainly(name, other));
    }
}

static void a_path_is_normalized_alike_with_either_slash(void **state) {
    for (size_t i = 0; i < 20000; i++) {
        const char *path = STR_CONCAT(ARENA, "C:\\", STRING_OF(6, "a", "b", "\\", "\\", ".", " "));
        assert_string_equal(path_normalize(ARENA, path),
                            path_normalize(ARENA, str_replace(ARENA, path, "\\", "/")));
    }
}

static void a_key_has_the_rows_that_the_whole_table_has(void **state) {
    Table whole = table_load(ARENA, "words/dll.tsv");
    EACH (row, whole.rows) {
        Table part = table_load_key(ARENA, "words/dll.tsv", row->items[0]);
        size_t count = 0;
        EACH (other, whole.rows)
            if (str_equal(other->items[0], row->items[0]))
                assert_string_equal(str_join(ARENA, part.rows.items[count++], "|"),
                                    str_join(ARENA, *other, "|"));
        assert_int_equal(part.rows.count, count);
    }
    assert_int_equal(table_load_key(ARENA, "words/dll.tsv", whole.columns.items[0]).rows.count, 0);
}

static void a_registry_key_is_found_wherever_it_stands(void **state) {
    Text file = {.arena = ARENA};
    Map last_values = {0};
    for (size_t i = 0; i < 300; i++) {
        const char *key =
            STR_CONCAT(ARENA, below(4) ? "Software\\Classes\\k" : "S", STRING_OF(3, "a", "B", "\\c"));
        text_format(&file, "[%s] 1\n@=\"[%zu]\"\n", str_replace(ARENA, key, "\\", "\\\\"), i);
        map_put(ARENA, &last_values, key, str_format(ARENA, "[%zu]", i));
    }
    RegistryText text = registry_text_open(ARENA, bytes_of(file.data));
    EACH (entry, last_values.entries) {
        RegistryKey key = registry_text_key(ARENA, text, entry->key);
        assert_int_equal(key.values.count, 1);
        assert_string_equal(key.values.items[0].text, entry->value);
    }
}

static void add_keys(Text *file, const char *parent, size_t count) {
    for (size_t i = 0; i < count; i++)
        text_format(file, "[%s\\\\k%zu] 1\n@=\"%*s\"\n\n", parent, i, (int)below(200), "");
}

static void no_key_is_lost_among_the_classes_of_a_large_registry(void **state) {
    for (size_t round = 0; round < 20; round++) {
        Text file = {.arena = ARENA};
        add_keys(&file, "Software\\\\Classes", below(6000));
        add_keys(&file, "Software\\\\Clients", 1);
        add_keys(&file, "Software\\\\Microsoft", 1200);
        add_keys(&file, "System\\\\CurrentControlSet", 3);
        // As when someone appends to the file.
        add_keys(&file, round % 2 ? "Software\\\\Classes" : "Software\\\\Microsoft", 1000);
        RegistryText text = registry_text_open(ARENA, bytes_of(file.data));
        assert_int_equal(registry_text_key(ARENA, text, "Software\\Clients").subkeys.count, 1);
        assert_int_equal(registry_text_key(ARENA, text, "Software\\Microsoft").subkeys.count, 1200);
        assert_int_equal(registry_text_key(ARENA, text, "System\\CurrentControlSet").subkeys.count, 3);
    }
}

static void utf16_reads_as_unit_by_unit(void **state) {
    static const uint16_t units[] = {'a', 'a', 'a', 'Z', 1, 0x7F, 0x80, 0xFF, 0x100, 0x8000, 0xFFFD, 0};
    for (size_t round = 0; round < 2000; round++) {
        uint8_t utf16[40];
        size_t count = below(sizeof utf16 / 2);
        Text expected = {.arena = ARENA};
        bool has_ended = false;
        for (size_t i = 0; i < count; i++) {
            uint16_t unit = below(4) ? 'b' : units[below(COUNT_OF(units))];
            put(utf16, 2 * i, 2, unit);
            has_ended |= !unit;
            char encoded[4];
            text_add_n(&expected, encoded, has_ended ? 0 : unicode_encode(unit, encoded));
        }
        assert_string_equal(unicode_from_utf16(ARENA, (Bytes){utf16, 2 * count}), text_string(&expected));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(exports_are_found_as_by_a_search_from_the_hint),
        WORLD_TEST(names_compare_as_character_by_character),
        WORLD_TEST(a_path_is_normalized_alike_with_either_slash),
        WORLD_TEST(a_key_has_the_rows_that_the_whole_table_has),
        WORLD_TEST(a_registry_key_is_found_wherever_it_stands),
        WORLD_TEST(no_key_is_lost_among_the_classes_of_a_large_registry),
        WORLD_TEST(utf16_reads_as_unit_by_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
