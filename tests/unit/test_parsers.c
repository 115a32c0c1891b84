// The small parsers of the core: C++ names, API set schemas, Wine's registry text.
#include "loader/api_sets.h"
#include "machine/registry_text.h"
#include "pe/demangle.h"
#include "support/world.h"

#define ARENA (((World *)*state)->arena)

static void cpp_names_become_readable(void **state) {
    const char *cases[][2] = {
        {"?what@Error@c10@@UEBAPEBDXZ", "c10::Error::what"},
        {"??0Tensor@at@@QEAA@XZ", "at::Tensor::Tensor"},
        {"??1?$basic_ios@DU?$char_traits@D@std@@@std@@UEAA@XZ", "std::basic_ios<...>::~basic_ios"},
        {"??6?$basic_ostream@DU?$char_traits@D@std@@@std@@QEAAAEAV01@H@Z",
         "std::basic_ostream<...>::operator<<"},
        {"??$data_ptr@M@TensorBase@at@@QEBAPEAMXZ", "at::TensorBase::data_ptr<...>"},
        {"?get@0impl@@YAXXZ", "impl::get::get"},
        {"_ZNSt13runtime_errorC1EPKc", "std::runtime_error::runtime_error"},
        {"_ZSt28__throw_bad_array_new_lengthv", "std::__throw_bad_array_new_length"},
        {"_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4findEPKcyy",
         "std::__cxx11::basic_string<...>::find"},
        {"_ZNSt5arrayIiLy3EE4sizeB5cxx11Ev", "std::array<...>::size"},
        {"_ZTVN3foo3BarE", "foo::Bar::(virtual table)"},
        {"_ZdlPvy", "operator delete"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(demangle(ARENA, cases[i][0]), cases[i][1]);
        for (size_t length = 0; length < strlen(cases[i][0]); length++)
            demangle(ARENA, str_copy_n(ARENA, cases[i][0], length)); // The sanitizers watch each cut.
    }
    assert_null(demangle(ARENA, "CreateFileW"));
    assert_null(demangle(ARENA, "_Z99short"));
}

// The words, and at offset 128 the strings "api-a-0", "h.dll".
static const char *read_schema(Arena *arena, const uint32_t *words, size_t size) {
    static const uint16_t strings[] = u"api-a-0h.dll";
    uint8_t schema[128 + sizeof strings] = {0};
    memcpy(schema, words, size);
    memcpy(schema + 128, strings, sizeof strings);
    Rows rows = api_sets_read(arena, (Bytes){schema, sizeof schema});
    return rows.count == 1 ? str_join(arena, rows.items[0], "|") : "damaged";
}

static void every_schema_version_reads(void **state) {
    const uint32_t version_2[] = {2, 1, 136, 6, 20, 1, 0, 0, 142, 10};
    const uint32_t version_4[] = {4, 0, 0, 1, 0, 136, 6, 0, 0, 40, 0, 1, 0, 0, 0, 142, 10};
    uint32_t version_6[] = {6, 0, 0, 1, 28, 0, 31, 0, 128, 14, 10, 52, 1, 0, 0, 0, 142, 10};
    assert_string_equal(read_schema(ARENA, version_2, sizeof version_2), "api-a-0||h.dll");
    assert_string_equal(read_schema(ARENA, version_4, sizeof version_4), "api-a-0||h.dll");
    assert_string_equal(read_schema(ARENA, version_6, sizeof version_6), "api-a-0||h.dll");
    version_6[3] = UINT32_MAX;
    assert_string_equal(read_schema(ARENA, version_6, sizeof version_6), "damaged");
}

static void wines_registry_text_reads(void **state) {
    RegistryText text =
        registry_text_open(ARENA, bytes_of("WINE REGISTRY Version 2\r\n"
                                           "[Soft\\\\A\\\\Deep\\\\Deeper] 1\r\n"
                                           "[Soft\\\\AB] 1\r\n\"other\"=\"x\"\r\n"
                                           "[Soft\\\\A] 1\r\n#time=1\r\n@=\"old\"\r\nnonsense\r\n"
                                           "\"Path\"=str(2):\"%X%\\\\\\x0130 [\\\"q\\\"]\"\r\n"
                                           "\"N\"=dword:0000001f\r\n"
                                           "\"L\"=hex(7):61,00,00,00,\\\r\n  62,00,00,00,00,00\r\n"
                                           "[soft\\\\a] 2\r\n@=\"new\"\r\n"));
    RegistryKey key = registry_text_key(ARENA, text, "SOFT\\A");
    StrList values = {0};
    EACH (value, key.values)
        PUSH(ARENA, values, str_format(ARENA, "%s=%d:%s", value->name, value->type, value->text));
    assert_string_equal(str_join(ARENA, values, "|"), "Path=2:%X%\\İ [\"q\"]|N=4:31|L=3:a\nb|=1:new");
    assert_string_equal(str_join(ARENA, key.subkeys, "|"), "Deep");
    assert_true(registry_text_key(ARENA, text, "Soft\\A\\Deep").exists);
    assert_false(registry_text_key(ARENA, text, "Soft\\A\\De").exists);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(cpp_names_become_readable),
        WORLD_TEST(every_schema_version_reads),
        WORLD_TEST(wines_registry_text_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
