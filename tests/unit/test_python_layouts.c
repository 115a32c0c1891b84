// Which interpreter is taken, and where each kind looks for modules and DLLs.
#include "support/python_world.h"

#define ROAMING "C:\\Users\\ada\\AppData\\Roaming"
#define LOCAL "C:\\Users\\ada\\AppData\\Local"
#define NOT_FOUND "fails: error module-not-found m"

static void add_venv(World *world, const char *folder, const char *settings) {
    world_dll(world, str_format(world->arena, "%s\\Scripts\\python.exe", folder), "");
    world_text(world, str_format(world->arena, "%s\\pyvenv.cfg", folder), settings);
}

static void the_active_environment_comes_before_path_and_path_before_the_registry(void **state) {
    World *world = *state;
    world_python(world, "312");
    world_python_in(world, "C:\\conda", "311");
    world_python_in(world, "C:\\Old", "39");
    world_python_in(world, "C:\\New", "310");
    add_venv(world, "C:\\v", "home = C:\\Py\n");
    world_registry(world, "HKCU\\Software\\Python\\PythonCore\\3.9\\InstallPath", "", "C:\\Old\\");
    world_registry(world, "HKCU\\Software\\Python\\PythonCore\\3.10\\InstallPath", "ExecutablePath",
                   "C:\\New\\python.exe");
    assert_report_says(world, "import os", "C:\\Py\\python.exe  (Python 3.12, x64; the first on PATH)");
    assert_report_says(world, "import os --env=PATH=", "C:\\New\\python.exe");
    assert_report_says(world, "import os --env=CONDA_PREFIX=C:\\conda", "the active conda environment");
    assert_report_says(world, "import os --env=CONDA_PREFIX=C:\\conda --env=VIRTUAL_ENV=C:\\v",
                       "C:\\v\\Scripts\\python.exe");
    assert_report_says(world, "import os --env=VIRTUAL_ENV=C:\\v --python=C:\\Old", "Python 3.9");
}

static void pythonhome_moves_the_packages(void **state) {
    World *world = *state;
    world_python(world, "312");
    world_module(world, "m.py", "");
    world_text(world, "C:\\other\\Lib\\encodings\\__init__.py", "");
    world_text(world, "C:\\other\\Lib\\site-packages\\n.py", "");
    assert_string_equal(world_outcome(world, "import n --env=PYTHONHOME=C:\\other"), "loads");
    assert_string_equal(world_outcome(world, "import m --env=PYTHONHOME=C:\\other"), NOT_FOUND);
    assert_string_equal(world_outcome(world, "import m --env=PYTHONHOME="), "loads");
    assert_string_equal(world_outcome(world, "import m --env=PYTHONHOME=C:\\gone"),
                        "fails: error env-var-invalid PYTHONHOME");
}

static void a_venv_is_its_base_interpreter_with_other_packages(void **state) {
    World *world = *state;
    world_python(world, "312");
    add_venv(world, "C:\\v",
             "\xEF\xBB\xBFHome=C:/Py\r\nuv = 0.5.1\r\ninclude-system-site-packages = false\r\n");
    add_venv(world, "C:\\open", "home = C:\\Py\ninclude-system-site-packages = true\n");
    world_module(world, "m.py", "");
    world_package(world, "the_m-1.0", "m.py,,\n");
    world_dll(world, "C:\\v\\Lib\\site-packages\\x.pyd", "a.dll");
    world_dll(world, "C:\\v\\Lib\\site-packages\\y.pyd", "b.dll");
    world_dll(world, "C:\\Py\\a.dll", "");
    world_dll(world, "C:\\v\\Scripts\\b.dll", "");
    assert_string_equal(world_outcome(world, "import m --python=C:\\open"), "loads");
    assert_string_equal(world_outcome(world, "import m --python=C:\\v"), NOT_FOUND);
    assert_report_says(world, "import m --python=C:\\v",
                       "C:\\Py\\python.exe  (Python 3.12, x64; pip: the-m 1.0)");
    assert_report_says(world, "import m --python=C:\\v",
                       "uv pip install --python C:\\v\\Scripts\\python.exe the-m");
    assert_string_equal(world_outcome(world, "import x --python=C:\\v"), "loads");
    assert_string_equal(world_outcome(world, "import y --python=C:\\v"),
                        "fails: error dll-not-on-search-path b.dll");
}

static void the_user_site_and_pythonpath_follow_their_variables(void **state) {
    World *world = *state;
    world_python(world, "312");
    world_variable(world, "APPDATA", ROAMING);
    world_text(world, ROAMING "\\Python\\Python312\\site-packages\\m.py", "");
    world_text(world, "C:\\base\\Python312\\site-packages\\n.py", "");
    world_text(world, "C:\\src\\p.py", "");
    assert_string_equal(world_outcome(world, "import m"), "loads");
    assert_string_equal(world_outcome(world, "import m --env=PYTHONNOUSERSITE=1"), NOT_FOUND);
    assert_string_equal(world_outcome(world, "import n m --env=PYTHONUSERBASE=C:\\base"), NOT_FOUND);
    assert_string_equal(world_outcome(world, "import p --env=PYTHONPATH=C:\\none;C:/src"), "loads");
    assert_string_equal(world_outcome(world, "import p --cwd=C:\\src"), "loads");
}

static void an_embeddable_python_sees_only_its_own_list(void **state) {
    World *world = *state;
    world_python(world, "312");
    world_text(world, "C:\\Py\\python312._pth", "python312.zip\r\n.\r\n\r\n#import site\r\n");
    world_module(world, "m.py", "");
    world_python_in(world, "C:\\E", "312");
    world_text(world, "C:\\E\\python312._pth", ".\nimport site\n");
    world_text(world, "C:\\E\\Lib\\site-packages\\m.py", "import json");
    assert_string_equal(world_outcome(world, "import m --env=PYTHONPATH=" SITE), NOT_FOUND);
    assert_report_says(world, "import m", "._pth file");
    assert_string_equal(world_outcome(world, "import m --python=C:\\E"), "loads");
}

#define STORE_HOME "C:\\Apps\\PythonSoftwareFoundation.Python.3.12_3.12.2800.0_x64__qbz5n2kfra8p0"

static void the_store_alias_leads_to_its_package(void **state) {
    World *world = *state;
    world_text(world, LOCAL "\\Microsoft\\WindowsApps\\python.exe", "");
    world_variable(world, "PATH", LOCAL "\\Microsoft\\WindowsApps");
    world_variable(world, "LOCALAPPDATA", LOCAL);
    world_python_in(world, STORE_HOME, "312");
    world_registry(world, "HKCU\\Software\\Python\\PythonCore\\3.12\\InstallPath", "", STORE_HOME);
    world_text(world,
               LOCAL "\\Packages\\PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0\\LocalCache\\local-"
                     "packages\\Python312\\site-packages\\m.py",
               "");
    assert_string_equal(world_outcome(world, "import m"), "loads");
    assert_report_says(world, "import m", "Microsoft Store; the first on PATH");
}

static void the_store_alias_alone_is_no_python(void **state) {
    World *world = *state;
    world_text(world, LOCAL "\\Microsoft\\WindowsApps\\python.exe", "");
    world_variable(world, "PATH", LOCAL "\\Microsoft\\WindowsApps");
    assert_report_says(world, "import m", "only opens the Microsoft Store");
}

static void an_extension_must_be_named_and_linked_for_this_python(void **state) {
    World *world = *state;
    world_python(world, "313t");
    world_extension(world, "a.cp313t-win_amd64.pyd", "python313t.dll");
    world_extension(world, "a.cp312-win_amd64.pyd", "python312.dll");
    world_extension(world, "b.cp313-win_amd64.pyd", "python313.dll");
    world_extension(world, "c.pyd", "python311.dll");
    world_module(world, "d.cpython-313-x86_64-linux-gnu.so", "");
    assert_string_equal(world_outcome(world, "import a"), "loads");
    assert_string_equal(world_outcome(world, "import b"),
                        "fails: error python-abi-mismatch b.cp313-win_amd64.pyd");
    assert_string_equal(world_outcome(world, "import c"), "fails: error python-abi-mismatch c.pyd");
    assert_report_says(world, "import c", "built for Python 3.11, and this is Python 3.13 free-threaded");
    assert_report_says(world, "import d", "built for Linux or macOS");
    assert_string_equal(world_outcome(world, "check " SITE "\\a.cp312-win_amd64.pyd"),
                        "loads: note python-abi-mismatch a.cp312-win_amd64.pyd");
}

static void an_extension_in_no_tree_gets_a_python_that_suits_it(void **state) {
    World *world = *state;
    world_dll(world, "C:\\build\\new.pyd", "python312.dll vcruntime140.dll a.dll");
    world_dll(world, "C:\\build\\old.pyd", "python37.dll a.dll");
    world_dll(world, "C:\\tools\\a.dll", "");
    world_variable(world, "PATH", "C:\\tools");
    assert_string_equal(world_outcome(world, "check C:\\build\\old.pyd"), "loads");
    assert_string_equal(world_outcome(world, "check C:\\build\\new.pyd"),
                        "fails: error dll-not-on-search-path a.dll");
}

static void bad_input_gets_one_clear_line(void **state) {
    World *world = *state;
    world_python(world, "312");
    world_dll(world, "C:\\notepad.exe", "");
    world_text(world, "C:\\script.exe", "#!/bin/sh\n");
    add_venv(world, "C:\\moved", "home = C:\\Gone\n");
    add_venv(world, "C:\\garbled", "\x01\x02 = \xFF");
    assert_report_says(world, "import m --python=C:\\none.exe", "C:\\none.exe does not exist");
    assert_report_says(world, "import m --python=C:\\notepad.exe", "is not a Python interpreter");
    assert_report_says(world, "import m --python=C:\\script.exe", "is not a Python for Windows");
    assert_report_says(world, "import m --python=C:\\moved",
                       "pyvenv.cfg names C:\\Gone as its base Python, which is not there");
    assert_report_says(world, "import m --env=VIRTUAL_ENV=C:\\garbled", "pyvenv.cfg has no `home` line");
    assert_report_says(world, "import m --env=PATH=", "name one with --python");
    assert_report_says(world, "import a\");print(\"", "is not the name of a module");
    assert_report_says(world, "import opencv-python", "not the one that pip installs");
    assert_report_says(world, "import a..b", "is not the name of a module");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_active_environment_comes_before_path_and_path_before_the_registry),
        WORLD_TEST(a_venv_is_its_base_interpreter_with_other_packages),
        WORLD_TEST(the_user_site_and_pythonpath_follow_their_variables),
        WORLD_TEST(an_embeddable_python_sees_only_its_own_list),
        WORLD_TEST(the_store_alias_leads_to_its_package),
        WORLD_TEST(the_store_alias_alone_is_no_python),
        WORLD_TEST(an_extension_must_be_named_and_linked_for_this_python),
        WORLD_TEST(an_extension_in_no_tree_gets_a_python_that_suits_it),
        WORLD_TEST(bad_input_gets_one_clear_line),
        WORLD_TEST(pythonhome_moves_the_packages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
