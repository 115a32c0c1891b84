"""`check` on each kind of machine: a mounted Windows disk, a Wine prefix, and the built-in clean Windows."""

import pytest

from support import registry
from support.hives import hive
from support.pe import Dll, Exe
from support.registry import Expandable
from support.roots import Root, fake_system32
from support.runner import Dllwhy

SESSION_MANAGER = r"ControlSet002\Control\Session Manager"


@pytest.fixture
def disk(tmp_path):
    """A mounted disk, in Windows' own letter case, whose current control set is not the first."""
    made = Root(tmp_path, drive=".")
    (made.c / "Windows/System32").fill(fake_system32())
    (made.c / "Windows/System32/config").fill({"SYSTEM": system_hive({}), "SOFTWARE": SOFTWARE})
    return made


def system_hive(session_manager):
    return hive(
        {
            "Select": {"Current": 2},
            r"ControlSet001\Control\Session Manager\Environment": {"Path": r"C:\Old"},
            SESSION_MANAGER: session_manager,
            rf"{SESSION_MANAGER}\Environment": {
                "Path": Expandable(r"%SystemRoot%\system32;%TOOLS%\bin"),
                "TOOLS": r"C:\Tools",
            },
            rf"{SESSION_MANAGER}\KnownDLLs": {"kernel32": "kernel32.dll", "user32": "user32.dll"},
        }
    )


SOFTWARE = hive(
    {
        r"Microsoft\Windows NT\CurrentVersion": {
            "SystemRoot": r"C:\WINDOWS",
            "CurrentMajorVersionNumber": 10,
            "CurrentMinorVersionNumber": 0,
            "CurrentBuild": "22631",
            "CurrentBuildNumber": "22631",
        }
    }
)


def test_a_disks_path_and_known_dlls_come_from_its_hives_and_names_match_in_any_case(disk):
    disk.c.fill(
        {
            "App/App.exe": Exe(
                imports=["a.dll", "old.dll", "USER32.dll", "api-ms-win-core-synch-l1-2-0.dll"]
            ),
            "App/user32.dll": Dll(exports=["not_f"]),
            "TOOLS/Bin/A.DLL": Dll(),
            "Old/old.dll": Dll(),
        }
    )
    for target in (r"c:\app\APP.EXE", "C:/App/App.exe", (disk.c / "App/App.exe").host):
        assert [subject for _, subject in Dllwhy(disk)("check", "--json", target).errors] == ["old.dll"]


def test_a_disks_unsafe_search_mode_puts_the_working_folder_before_system32(disk):
    disk.c.fill({"App/app.exe": Exe(imports=["msvcrt.dll"]), "Work/msvcrt.dll": Dll(exports=["not_f"])})
    command = ("check", "--json", r"C:\App\app.exe", "--cwd", r"C:\Work")
    assert Dllwhy(disk)(*command).errors == []
    (disk.c / "Windows/System32/config/SYSTEM").write(system_hive({"SafeDllSearchMode": 0}))
    assert Dllwhy(disk)(*command).errors == [("dll-shadowed", "msvcrt.dll")]


@pytest.mark.parametrize(
    "content", [b"", b"regf" + bytes(9000), system_hive({})[:4500]], ids=["empty", "zeros", "cut"]
)
def test_a_disk_with_a_damaged_hive_is_checked_with_stated_defaults(disk, content):
    disk.c.fill({"Windows/System32/config/SYSTEM": content, "App/app.exe": Exe(imports=["kernel32.dll"])})
    result = Dllwhy(disk)("check", "-v", r"C:\App\app.exe")
    assert result.status == 0
    assert "registry" in result.stdout


def test_the_delay_imports_of_windows_own_dlls_are_never_followed(disk):
    """Real system DLLs delay-import dozens of DLLs and API sets that a desktop does not have."""
    absent = [
        "HvsiFileTrust.dll",
        "PdmUtilities.dll",
        "ext-ms-win-unhosted-l1-1-0.dll",
        "ext-ms-win-absent-l1-1-0.dll",
    ]
    disk.c.fill(
        {
            "Windows/System32/shell32.dll": Dll(
                imports=["kernelbase.dll"], delay_imports=[*absent, "broken.dll"]
            ),
            "Windows/System32/broken.dll": Dll(imports=["absent.dll"]),
            "App/app.exe": Exe(imports=["shell32.dll"]),
            "App/own.exe": Exe(imports=["shell32.dll"], delay_imports=["plugin.dll"]),
        }
    )
    result = Dllwhy(disk)("check", "--json", r"C:\App\app.exe")
    assert (result.causes(), result.status) == ([], 0)
    assert "HvsiFileTrust" not in Dllwhy(disk)("tree", "-v", r"C:\App\app.exe").stdout
    result = Dllwhy(disk)("check", "--json", r"C:\App\own.exe")
    assert (result.causes(), result.status) == ([("delay-load-missing", "plugin.dll")], 0)


def test_a_32_bit_program_on_a_disk_uses_syswow64(disk):
    disk.c.fill(
        {
            "Windows/SysWOW64/kernel32.dll": Dll(machine="x86"),
            "Windows/SysWOW64/only32.dll": Dll(machine="x86"),
            "Windows/System32/only64.dll": Dll(),
            "App/app.exe": Exe(machine="x86", imports=["kernel32.dll", "only32.dll", "only64.dll"]),
        }
    )
    assert [subject for _, subject in Dllwhy(disk)("check", "--json", r"C:\App\app.exe").errors] == [
        "only64.dll"
    ]


def test_a_prefixs_saved_path_is_the_systems_and_then_the_users(fresh_wine, windows):
    fresh_wine.set_registry(registry.USER_ENVIRONMENT, {"Path": Expandable(r"%USERPROFILE%\bin")})
    (fresh_wine.home / "bin/a.dll").write(Dll())
    app = (fresh_wine.c / "app/app.exe").write(Exe(imports=["a.dll"], entry_result=7))
    assert fresh_wine.run(app).status == 7
    assert Dllwhy(fresh_wine, windows)("check", "--json", app).causes() == []


def test_a_prefixs_other_drives_are_reached(root):
    (root.path / "data").mkdir()
    (root.path / "data/app.exe").write_bytes(bytes(Exe(imports=["a.dll"])))
    (root.path / "dosdevices/d:").symlink_to("../data")
    assert Dllwhy(root)("check", "--json", r"D:\app.exe").errors == [("dll-missing", "a.dll")]


def test_an_export_that_wines_own_dll_lacks_is_only_a_note(scratch, dllwhy):
    app = (scratch / "app.exe").write(Exe(imports={"kernel32.dll": ["NoSuchFunction"]}))
    result = dllwhy("check", "--json", app)
    assert (result.errors, result.causes("note"), result.status) == (
        [],
        [("symbol-missing", "kernel32.dll")],
        0,
    )


def test_clean_windows_has_its_own_dlls_and_no_redistributables(tmp_path):
    names = ["KERNEL32.dll", "bcryptprimitives.dll", "api-ms-win-crt-heap-l1-1-0.dll", "MSVCP140.dll"]
    (tmp_path / "app.exe").write_bytes(bytes(Exe(imports=names)))
    result = Dllwhy()("check", "--json", tmp_path / "app.exe")
    assert [(code, subject.lower()) for code, subject in result.errors] == [("dll-missing", "msvcp140.dll")]
    assert "Visual C++" in result.stdout
