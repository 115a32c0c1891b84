// Manifests, the WinSxS store and private assemblies.
#include "pe/manifest.h"
#include "support/loads.h"

#define NEEDS(attributes)                                                                                    \
    "<assembly><dependency><dependentAssembly><assemblyIdentity " attributes                                 \
    "/></dependentAssembly></dependency></assembly>"
#define NEEDS_CRT(version)                                                                                   \
    NEEDS("name='Microsoft.VC90.CRT' version='" version "' processorArchitecture='*' publicKeyToken='1fc8'")
#define STORE(version) "C:\\Windows\\WinSxS\\amd64_microsoft.vc90.crt_1fc8_" version "_none_ab\\msvcr90.dll"
#define HOLDS_A "<assembly><file name='a.dll'/></assembly>"

static void the_store_gives_the_newest_build(void **state) {
    world_manifest(*state, world_dll(*state, APP, "msvcr90.dll"), 1, NEEDS_CRT("9.0.21022.8"));
    world_dll(*state, "C:\\app\\msvcr90.dll", "");
    world_dll(*state, STORE("9.0.30729.9635"), "");
    world_dll(*state, STORE("9.0.30729.10000"), "");
    assert_string_equal(winner(start_app(*state), "msvcr90.dll"), STORE("9.0.30729.10000"));
}

static void an_older_build_does_not_do(void **state) {
    world_manifest(*state, world_dll(*state, APP, "msvcr90.dll"), 1, NEEDS_CRT("9.0.30729.6161"));
    world_dll(*state, STORE("9.0.21022.8"), "");
    assert_int_equal(load_error(start_app(*state)), 14001);
    const Report *report = world_run(*state, "check " APP);
    assert_string_equal(report->findings.items[0]->code, "assembly-missing");
    assert_string_equal(report->findings.items[0]->fixes.items[0].command,
                        "winget install Microsoft.VCRedist.2008.x64");
}

static void windows_own_and_optional_assemblies_are_never_missing(void **state) {
    world_manifest(
        *state, world_dll(*state, APP, "comctl32.dll a.dll"), 1,
        NEEDS(
            "name='Microsoft.Windows.Common-Controls' version='6.0.0.0' publicKeyToken='6595b64144ccf1df'"));
    world_manifest(*state, world_dll(*state, "C:\\app\\a.dll", ""), 2,
                   "<assembly><dependency optional='yes'><dependentAssembly><assemblyIdentity "
                   "name='x'/></dependentAssembly></dependency></assembly>");
    assert_int_equal(start_app(*state)->faults.count, 0);
}

static void a_private_assembly_beats_a_loaded_namesake(void **state) {
    World *world = *state;
    world_manifest(world, world_dll(world, "C:\\top\\t.dll", "a.dll"), 2, NEEDS("name='Parts'"));
    world_text(world, "C:\\top\\Parts\\Parts.manifest", HOLDS_A);
    world_dll(world, "C:\\top\\Parts\\a.dll", "");
    Process process = plain_process(world);
    PUSH(world->arena, process.loaded, (LoadedModule){.path = "C:\\app\\a.dll"});
    assert_string_equal(winner(load_with(world, &process, "C:\\top\\t.dll", 0), "a.dll"),
                        "C:\\top\\Parts\\a.dll");
}

static void an_external_manifest_and_a_private_path_count(void **state) {
    world_dll(*state, APP, "a.dll");
    world_text(*state, APP ".manifest", NEEDS("name='Parts'"));
    world_text(*state, APP ".config", "<configuration><probing privatePath='x;..\\lib'/></configuration>");
    world_text(*state, "C:\\lib\\Parts.manifest", HOLDS_A);
    world_dll(*state, "C:\\lib\\a.dll", "");
    assert_string_equal(winner(start_app(*state), "a.dll"), "C:\\lib\\a.dll");
}

static void only_manifest_2_governs_a_dll(void **state) {
    world_dll(*state, APP, "a.dll");
    PeImage *dll = world_dll(*state, "C:\\app\\a.dll", "");
    world_manifest(*state, dll, 1, NEEDS("name='Gone'"));
    world_manifest(*state, dll, 3, NEEDS("name='Gone'"));
    assert_int_equal(load_error(start_app(*state)), 0);
    world_manifest(*state, dll, 2, "<assembly><broken></assembly>");
    assert_string_equal(winner(start_app(*state), "a.dll"), "C:\\app\\a.dll");
    assert_int_equal(load_error(start_app(*state)), 14001);
}

static const char *first_fact(World *world, Bytes text) {
    Rows facts = manifest_read(world->arena, text);
    return facts.count ? str_join(world->arena, facts.items[0], " ") : "";
}

static void manifests_read_as_people_save_them(void **state) {
    assert_string_equal(first_fact(*state, bytes_of("\xEF\xBB\xBF" HOLDS_A "PADDINGXX")), "file a.dll");
    assert_string_equal(
        first_fact(*state, bytes_of("\r\n<?xml version='1.0' encoding='Windows-1252'?><v1:assembly><v1:file "
                                    "name='\xE9.dll'/></v1:assembly>")),
        "file é.dll");
    static const uint16_t wide[] = u"\uFEFF<?xml version='1.0' encoding='UTF-16'?>" HOLDS_A;
    assert_string_equal(first_fact(*state, (Bytes){(const uint8_t *)wide, sizeof wide}), "file a.dll");
    assert_string_equal(first_fact(*state, bytes_of("<!DOCTYPE a [<!ENTITY b 'c'>]><a/>")),
                        "unread it has a DOCTYPE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_store_gives_the_newest_build),
        WORLD_TEST(an_older_build_does_not_do),
        WORLD_TEST(windows_own_and_optional_assemblies_are_never_missing),
        WORLD_TEST(a_private_assembly_beats_a_loaded_namesake),
        WORLD_TEST(an_external_manifest_and_a_private_path_count),
        WORLD_TEST(only_manifest_2_governs_a_dll),
        WORLD_TEST(manifests_read_as_people_save_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
