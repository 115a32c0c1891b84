// Imports, exports, forwarders and the order of visits.
#include "support/loads.h"

static void every_fault_is_found_in_one_pass(void **state) {
    world_dll(*state, APP, "gone.dll a.dll:f,g b.dll:#9");
    world_dll(*state, "C:\\app\\a.dll", "deep.dll");
    world_dll(*state, "C:\\app\\b.dll", "");
    const Load *load = start_app(*state);
    const uint32_t errors[] = {126, 127, 182, 126};
    assert_int_equal(load->faults.count, COUNT_OF(errors));
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        assert_int_equal(dependency_error(load->faults.items[i]), errors[i]);
    assert_string_equal(load->faults.items[1]->missing.items[0].name, "g");
}

static void export_names_are_case_sensitive_and_must_be_sorted(void **state) {
    const PeImage *sorted = world_image(*state, "C:\\a.dll", "", "a b c");
    const PeImage *unsorted = world_image(*state, "C:\\b.dll", "", "z b a");
    for (uint16_t hint = 0; hint < 5; hint++)
        assert_int_equal(pe_find_export(sorted, (PeSymbol){"c", hint})->ordinal, 3);
    assert_null(pe_find_export(sorted, (PeSymbol){"C", 2}));
    assert_non_null(pe_find_export(unsorted, (PeSymbol){"a", 2}));
    assert_null(pe_find_export(unsorted, (PeSymbol){"a", 0}));
    assert_null(pe_find_export(sorted, (PeSymbol){NULL, 0}));
}

static void a_dll_without_exports_is_error_193(void **state) {
    world_dll(*state, APP, "a.dll");
    world_image(*state, "C:\\app\\a.dll", "", "");
    assert_int_equal(load_error(start_app(*state)), 193);
}

static void forwarders_are_followed_only_when_asked_for(void **state) {
    world_dll(*state, APP, "a.dll:f,g");
    world_image(*state, "C:\\app\\a.dll", "", "f=lib.v2.dll.x g=b.#1 unused=nowhere.f");
    world_image(*state, "C:\\app\\lib.v2.dll", "", "x=api-ms-win-core-heap-l1-1-0.HeapAlloc");
    world_dll(*state, "C:\\app\\b.dll", "");
    const Load *load = start_app(*state);
    assert_int_equal(load->faults.count, 0);
    assert_string_equal(winner(load, "b.dll"), "C:\\app\\b.dll");
    assert_string_equal(winner(load, "nowhere.dll"), "never sought");
}

static void a_forwarder_to_nowhere_fails(void **state) {
    world_dll(*state, APP, "a.dll:f,g,loop");
    world_image(*state, "C:\\app\\a.dll", "", "f=nowhere.f g=b.g loop=b.loop");
    world_image(*state, "C:\\app\\b.dll", "", "loop=a.loop");
    const Load *load = start_app(*state);
    assert_int_equal(load->faults.count, 3);
    assert_string_equal(load->faults.items[0]->missing.items[0].name, "loop");
    assert_string_equal(winner(load, "nowhere.dll"), "absent");
    assert_string_equal(load->faults.items[2]->missing.items[0].name, "g");
}

static void cycles_end(void **state) {
    world_dll(*state, APP, "a.dll");
    world_dll(*state, "C:\\app\\a.dll", "b.dll a.dll app.exe");
    world_dll(*state, "C:\\app\\b.dll", "a.dll");
    const Load *load = start_app(*state);
    assert_int_equal(load->modules.count, 3);
    assert_int_equal(load_error(load), 0);
}

static void delay_imports_never_fail_and_use_no_flags(void **state) {
    world_dll(*state, "C:\\top\\t.dll", "~beside.dll ~on_path.dll");
    world_dll(*state, "C:\\top\\beside.dll", "");
    world_dll(*state, "C:\\p1\\on_path.dll", "gone.dll");
    Process process = plain_process(*state);
    const Load *load = load_with(*state, &process, "C:\\top\\t.dll", 0x1100);
    assert_int_equal(load_error(load), 0);
    assert_int_equal(load->faults.count, 2);
    assert_string_equal(winner(load, "beside.dll"), "absent");
    process_commit(((World *)*state)->arena, &process, load);
    assert_int_equal(process.loaded.count, 1);
}

static void the_delay_imports_of_windows_itself_are_not_followed(void **state) {
    world_dll(*state, APP, "sys.dll");
    world_dll(*state, SYSTEM32 "\\sys.dll", "~absent.dll ~ext-ms-win-absent-l1-1-0.dll");
    assert_int_equal(start_app(*state)->faults.count, 0);
}

static void some_loads_resolve_no_imports(void **state) {
    world_dll(*state, "C:\\app\\a.dll", "gone.dll");
    world_dll(*state, "C:\\app\\tool.exe", "gone.dll");
    Process process = plain_process(*state);
    assert_int_equal(load_error(load_with(*state, &process, "a.dll", 0)), 126);
    assert_int_equal(load_error(load_with(*state, &process, "a.dll", 0x1)), 0);
    assert_int_equal(load_error(load_with(*state, &process, "a.dll", 0x20)), 0);
    assert_int_equal(load_error(load_with(*state, &process, "tool.exe", 0)), 0);
}

static void a_long_chain_needs_no_deep_stack(void **state) {
    World *world = *state;
    enum { LENGTH = 5000 };
    world_dll(world, APP, "d0.dll");
    for (int i = 0; i < LENGTH; i++)
        world_dll(world, str_format(world->arena, "C:\\app\\d%d.dll", i),
                  str_format(world->arena, "d%d.dll", i + 1));
    const Load *load = start_app(world);
    assert_int_equal(module_chain(world->arena, load->faults.items[0]->importer).count, LENGTH + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_fault_is_found_in_one_pass),
        WORLD_TEST(export_names_are_case_sensitive_and_must_be_sorted),
        WORLD_TEST(a_dll_without_exports_is_error_193),
        WORLD_TEST(forwarders_are_followed_only_when_asked_for),
        WORLD_TEST(a_forwarder_to_nowhere_fails),
        WORLD_TEST(cycles_end),
        WORLD_TEST(delay_imports_never_fail_and_use_no_flags),
        WORLD_TEST(the_delay_imports_of_windows_itself_are_not_followed),
        WORLD_TEST(some_loads_resolve_no_imports),
        WORLD_TEST(a_long_chain_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
