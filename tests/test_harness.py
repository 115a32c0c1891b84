"""The fixtures are only worth something if they are what they claim to be."""

import pytest

from support import registry
from support.compilers import clang, mingw
from support.pe import Dll, Exe
from support.process import tool
from support.pythons import install_python

CALLS_F = """
#include <stdio.h>
int f(void);
int main(void) { printf("%d\\n", f()); return 0; }
"""


def test_wine_loads_written_dlls_and_follows_their_forwarders(wine, scratch):
    scratch.fill(
        {
            "app.exe": mingw(CALLS_F, imports={"a.dll": ["f"]}),
            "a.dll": Dll(
                exports=[], forwarders={"f": "b.#7"}, imports=["c.dll"], delay_imports=["absent.dll"]
            ),
            "b.dll": Dll(exports=[7, "g"], value=42, version="1.2.3.4"),
            "c.dll": Dll(),
        }
    )
    assert wine.run(scratch / "app.exe").stdout == "42\n"
    (scratch / "c.dll").write(Dll(entry_result=0))
    assert wine.run(scratch / "app.exe").status == 0xC0000142 & 0xFF


def test_a_written_program_and_a_linked_one_run(wine, scratch):
    written = (scratch / "written.exe").write(Exe(entry_result=5, imports={"kernel32.dll": ["Sleep"]}))
    linked = clang(
        "int f(void); int start(void) { return f(); }",
        imports={"a.dll": ["f"]},
        link=["/entry:start", "/subsystem:console"],
    )
    scratch.fill({"linked.exe": linked, "a.dll": Dll(value=6)})
    assert (wine.run(written).status, wine.run(scratch / "linked.exe").status) == (5, 6)


@pytest.mark.parametrize(("machine", "mark"), [("x86", "I386"), ("x64", "AMD64"), ("arm64", "ARM64")])
def test_llvm_reads_written_dlls(tmp_path, machine, mark):
    dll = Dll(
        machine=machine,
        imports={"a.dll": ["g", 9]},
        delay_imports=["b.dll"],
        manifest="<assembly/>",
        dependent_load_flags=0x800,
    )
    (tmp_path / "x.dll").write_bytes(bytes(dll))
    parts = ["--file-headers", "--coff-imports", "--coff-exports", "--coff-resources", "--coff-load-config"]
    listing = tool("llvm-readobj", *parts, tmp_path / "x.dll")
    for fact in (
        f"MACHINE_{mark}",
        "Name: a.dll",
        "Symbol: g",
        "(9)",
        "Name: b.dll",
        "Name: f",
        "MANIFEST",
        "DependentLoadFlags: 0x800",
    ):
        assert fact in listing


def test_registry_values_pass_to_wine_and_back(fresh_wine):
    fresh_wine.set_registry(
        registry.USER_ENVIRONMENT, {"GIVEN": registry.Expandable(r"%SystemRoot%\x"), "ODD": 'é"\\😀'}
    )
    assert (
        fresh_wine.run("cmd", "/c", "echo %GIVEN% %APPDATA%").stdout
        == f"C:\\windows\\x {fresh_wine.appdata}\n"
    )
    fresh_wine.run("reg", "add", registry.USER_ENVIRONMENT, "/v", "TAKEN", "/t", "REG_DWORD", "/d", "7")
    assert fresh_wine.get_registry(registry.USER_ENVIRONMENT, "TAKEN") == 7
    assert fresh_wine.get_registry(registry.USER_ENVIRONMENT, "ODD") == 'é"\\😀'
    assert fresh_wine.get_registry(registry.CURRENT_VERSION, "CurrentMajorVersionNumber") == 10


def test_real_python_finds_a_wheel_in_a_venv_and_in_the_user_base(wine, scratch):
    python = install_python(scratch / "python")
    venv = python.venv(scratch / "venv").install("markupsafe==3.0.2")
    user = python.user(scratch / "user").install("markupsafe==3.0.2")
    code = "import markupsafe._speedups as m; print(m.__file__)"
    assert wine.run(venv.exe, "-c", code).stdout.startswith(str(venv.site_packages))
    found = wine.run(user.exe, "-c", code, env={"PYTHONUSERBASE": user.prefix})
    assert found.stdout.startswith(str(user.site_packages))
