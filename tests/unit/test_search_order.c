// Which folders each kind of load searches.
#include "base/path.h"
#include "support/loads.h"

static const char *order_of(World *world, const Process *process, const char *name, uint32_t flags) {
    SearchOrder order =
        loader_search_order(loader_create(world->machine), process, (LoadRequest){name, flags, false});
    StrList names = {0};
    EACH (folder, order)
        PUSH(world->arena, names, path_name(folder->path));
    return str_join(world->arena, names, " ");
}

#define assert_order(process, flags, expected)                                                               \
    assert_string_equal(order_of(*state, &(process), "C:\\top\\t.dll", flags), expected)

static void the_standard_order(void **state) {
    Process process = plain_process(*state);
    assert_order(process, 0, "app System32 System Windows cwd p1 p2");
}

static void unsafe_mode_moves_the_working_folder_up(void **state) {
    world_registry(*state, "HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager", "SafeDllSearchMode",
                   "0");
    Process process = plain_process(*state);
    assert_order(process, 0, "app cwd System32 System Windows p1 p2");
}

static void set_dll_directory_replaces_the_working_folder(void **state) {
    Process process = plain_process(*state);
    process.dll_directory = "C:\\set";
    assert_order(process, 0, "app set System32 System Windows p1 p2");
    process.dll_directory = "";
    assert_order(process, 0, "app System32 System Windows p1 p2");
}

static void the_altered_path_replaces_the_program_folder(void **state) {
    Process process = plain_process(*state);
    assert_order(process, 0x8, "top System32 System Windows cwd p1 p2");
    assert_string_equal(order_of(*state, &process, "t.dll", 0x8), "app System32 System Windows cwd p1 p2");
}

static void search_flags_select_folders(void **state) {
    World *world = *state;
    Process process = plain_process(world);
    process.added_folders = STRINGS(world->arena, "C:\\older", "C:\\newer");
    process.dll_directory = "C:\\set";
    assert_order(process, 0x100, "top");
    assert_order(process, 0x200, "app");
    assert_order(process, 0x400, "newer older set");
    assert_order(process, 0x800, "System32");
    assert_order(process, 0x1000, "app newer older set System32");
    assert_order(process, 0x1100, "top app newer older set System32");
    assert_order(process, 0, "app set System32 System Windows p1 p2");
}

static void default_flags_stand_in_for_absent_ones(void **state) {
    Process process = plain_process(*state);
    process.default_flags = 0x1000;
    assert_order(process, 0, "app System32");
    assert_order(process, 0x8, "top app System32");
    assert_order(process, 0x800, "System32");
}

static void a_packaged_app_loses_path(void **state) {
    World *world = *state;
    Process process = plain_process(world);
    process.is_packaged = true;
    process.package_folders = STRINGS(world->arena, "C:\\package");
    assert_order(process, 0, "package app System32");
    assert_order(process, 0x8, "package top System32");
}

static void contradictory_flags_are_error_87(void **state) {
    world_dll(*state, "C:\\app\\a.dll", "");
    Process process = plain_process(*state);
    assert_int_equal(load_error(load_with(*state, &process, "C:\\app\\a.dll", 0x1008)), 87);
    assert_int_equal(load_error(load_with(*state, &process, "a.dll", 0x100)), 87);
    assert_int_equal(load_error(load_with(*state, &process, "C:\\app\\a.dll", 0x100)), 0);
}

static void path_entries_are_taken_literally(void **state) {
    World *world = *state;
    world_dll(world, "C:\\x\\a.dll", "");
    world_dll(world, "C:\\cwd\\sub\\a.dll", "");
    const char *cases[][2] = {{"\"C:\\x\"", "absent"},        {" C:\\x", "absent"},
                              {"C:\\x ", "absent"},           {"%X%", "absent"},
                              {";;C:\\x\\;", "C:\\x\\a.dll"}, {"C:/x/", "C:\\x\\a.dll"},
                              {"sub", "C:\\cwd\\sub\\a.dll"}, {"..\\x", "C:\\x\\a.dll"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Process process = plain_process(world);
        process.environment = environment_with(world->arena, process.environment, "X", "C:\\x");
        process.environment = environment_with(world->arena, process.environment, "Path", cases[i][0]);
        assert_string_equal(winner(load_with(world, &process, "a.dll", 0), "a.dll"), cases[i][1]);
    }
}

static void one_order_serves_the_whole_graph(void **state) {
    world_dll(*state, "C:\\top\\t.dll", "middle.dll");
    world_dll(*state, "C:\\app\\middle.dll", "beside_top.dll");
    world_dll(*state, "C:\\top\\beside_top.dll", "");
    Process process = plain_process(*state);
    assert_int_equal(load_error(load_with(*state, &process, "C:\\top\\t.dll", 0x1100)), 0);
    assert_string_equal(winner(load_with(*state, &process, "C:\\top\\t.dll", 0), "beside_top.dll"), "absent");
}

static void dependent_load_flags_govern_direct_imports_only(void **state) {
    world_dll(*state, APP, "a.dll narrow.dll");
    world_dll(*state, "C:\\p1\\a.dll", "b.dll")->dependent_load_flags = 0x100;
    world_dll(*state, "C:\\p1\\b.dll", "c.dll");
    world_dll(*state, "C:\\app\\b.dll", "");
    world_dll(*state, "C:\\app\\c.dll", "");
    world_dll(*state, "C:\\app\\narrow.dll", "beside.dll")->dependent_load_flags = 0x800;
    world_dll(*state, "C:\\app\\beside.dll", "");
    const Load *load = start_app(*state);
    assert_string_equal(winner(load, "b.dll"), "C:\\p1\\b.dll");
    assert_string_equal(winner(load, "c.dll"), "C:\\app\\c.dll");
    assert_string_equal(winner(load, "beside.dll"), "absent");
    ((World *)*state)->machine->profile.version = "6.1.7601";
    assert_int_equal(load_error(start_app(*state)), 0);
}

static void safe_current_dirs_alone_brings_the_standard_order_back(void **state) {
    world_dll(*state, "C:\\top\\t.dll", "beside.dll on_path.dll here.dll")->dependent_load_flags = 0x2000;
    world_dll(*state, "C:\\top\\beside.dll", "");
    world_dll(*state, "C:\\p2\\on_path.dll", "");
    world_dll(*state, "C:\\cwd\\here.dll", "");
    Process process = plain_process(*state);
    const Load *load = load_with(*state, &process, "C:\\top\\t.dll", 0x1100);
    assert_string_equal(winner(load, "beside.dll"), "absent");
    assert_string_equal(winner(load, "on_path.dll"), "C:\\p2\\on_path.dll");
    assert_string_equal(winner(load, "here.dll"), "absent");
    assert_order(process, 0x2008, "top System32 System Windows p1 p2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_standard_order),
        WORLD_TEST(unsafe_mode_moves_the_working_folder_up),
        WORLD_TEST(set_dll_directory_replaces_the_working_folder),
        WORLD_TEST(the_altered_path_replaces_the_program_folder),
        WORLD_TEST(search_flags_select_folders),
        WORLD_TEST(default_flags_stand_in_for_absent_ones),
        WORLD_TEST(a_packaged_app_loses_path),
        WORLD_TEST(contradictory_flags_are_error_87),
        WORLD_TEST(path_entries_are_taken_literally),
        WORLD_TEST(one_order_serves_the_whole_graph),
        WORLD_TEST(dependent_load_flags_govern_direct_imports_only),
        WORLD_TEST(safe_current_dirs_alone_brings_the_standard_order_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
