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
    assert_string_equal(first_fact(*state, bytes_of("\xEF\xBB\xBF" HOLDS_A "PADDINGXX")), "file a.dll ");
    assert_string_equal(
        first_fact(*state, bytes_of("\r\n<?xml version='1.0' encoding='Windows-1252'?><v1:assembly><v1:file "
                                    "name='\xE9.dll'/></v1:assembly>")),
        "file é.dll ");
    static const uint16_t wide[] = u"\uFEFF<?xml version='1.0' encoding='UTF-16'?>" HOLDS_A;
    assert_string_equal(first_fact(*state, (Bytes){(const uint8_t *)wide, sizeof wide}), "file a.dll ");
    assert_string_equal(first_fact(*state, bytes_of("<!DOCTYPE a [<!ENTITY b 'c'>]><a/>")),
                        "unread it has a DOCTYPE");
}

static void a_staged_build_in_the_store_is_passed_over(void **state) {
    world_manifest(*state, world_dll(*state, APP, "msvcr90.dll"), 1, NEEDS_CRT("9.0.21022.8"));
    world_dll(*state, STORE("9.0.30729.1"), "");
    world_text(*state,
               "C:\\Windows\\WinSxS\\amd64_microsoft.vc90.crt_1fc8_9.0.30729.2_none_ab\\f\\msvcr90.dll",
               "PA30");
    assert_string_equal(winner(start_app(*state), "msvcr90.dll"), STORE("9.0.30729.1"));
}

static void a_dll_is_an_assembly_by_either_of_its_manifests(void **state) {
    world_manifest(*state, world_dll(*state, APP, "a.dll"), 1, NEEDS("name='a'"));
    world_manifest(*state, world_dll(*state, "C:\\app\\a.dll", ""), 2, HOLDS_A);
    assert_int_equal(start_app(*state)->faults.count, 0);
}

static void what_clickonce_installs_is_not_the_loaders_business(void **state) {
    world_dll(*state, APP, "");
    world_text(*state, APP ".manifest",
               "<asmv1:assembly><dependency><dependentAssembly dependencyType='preRequisite'>"
               "<assemblyIdentity name='Microsoft.Windows.CommonLanguageRuntime' version='4.0.30319.0'/>"
               "</dependentAssembly></dependency></asmv1:assembly>");
    assert_int_equal(start_app(*state)->faults.count, 0);
}

static void a_missing_assembly_stands_for_its_dlls_once_for_each_processor(void **state) {
    world_manifest(*state, world_dll(*state, APP, "msvcr90.dll other.dll"), 1, NEEDS_CRT("9.0.1.1"));
    PeImage *small = world_dll(*state, "C:\\app\\small.exe", "msvcr90.dll");
    small->arch = ARCH_X86;
    world_manifest(*state, small, 1, NEEDS_CRT("9.0.1.1"));
    assert_string_equal(world_findings(*state, world_run(*state, "check C:\\app")),
                        "error assembly-missing Microsoft.VC90.CRT; error dll-missing other.dll; "
                        "error assembly-missing Microsoft.VC90.CRT");
}

static void new_common_controls_take_a_manifest_not_a_newer_windows(void **state) {
    world_dll(*state, SYSTEM32 "\\comctl32.dll", "");
    world_dll(*state, "C:\\app\\a.dll", "comctl32.dll:TaskDialogIndirect");
    world_dll(*state, APP, "a.dll");
    world_manifest(*state, world_dll(*state, "C:\\app\\good.exe", "a.dll"), 1,
                   NEEDS("name='Microsoft.Windows.Common-Controls' publicKeyToken='6595b64144ccf1df'"));
    assert_int_equal(world_run(*state, "check C:\\app\\a.dll")->status, 0);
    assert_int_equal(world_run(*state, "check C:\\app\\good.exe")->status, 0);
    const Report *report = world_run(*state, "check " APP);
    assert_string_equal(world_findings(*state, report), "error symbol-missing comctl32.dll");
    assert_non_null(strstr(report->headline, "manifest"));
}

static void load_from_names_a_folder_or_a_file(void **state) {
    world_manifest(*state, world_dll(*state, APP, "a.dll b.dll c.dll"), 1,
                   "<assembly><file name='a.dll' loadFrom='%SystemRoot%\\System32\\'/>"
                   "<file name='b.dll' loadFrom='C:\\lib\\other.dll'/>"
                   "<file name='c.dll' loadFrom='lib\\c.dll'/></assembly>");
    world_dll(*state, "C:\\app\\a.dll", "");
    world_dll(*state, SYSTEM32 "\\a.dll", "");
    world_dll(*state, "C:\\lib\\other.dll", "");
    world_dll(*state, "C:\\app\\lib\\c.dll", "");
    const Load *load = start_app(*state);
    assert_string_equal(winner(load, "a.dll"), SYSTEM32 "\\a.dll");
    assert_string_equal(winner(load, "b.dll"), "C:\\lib\\other.dll");
    assert_string_equal(winner(load, "c.dll"), "C:\\app\\lib\\c.dll");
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
        WORLD_TEST(a_staged_build_in_the_store_is_passed_over),
        WORLD_TEST(a_dll_is_an_assembly_by_either_of_its_manifests),
        WORLD_TEST(what_clickonce_installs_is_not_the_loaders_business),
        WORLD_TEST(a_missing_assembly_stands_for_its_dlls_once_for_each_processor),
        WORLD_TEST(new_common_controls_take_a_manifest_not_a_newer_windows),
        WORLD_TEST(load_from_names_a_folder_or_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
