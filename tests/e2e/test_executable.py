"""What each executable promises whatever the command: its imports, its help, its colours and Unicode."""

import os
import pty
import re
import subprocess

import pytest

from support.cache import REPO
from support.pe import Dll, Exe
from support.process import execute, tool
from support.runner import Dllwhy, built

# In Windows 7's System32 on every edition, and all known DLLs, so that no planted copy can stand in for one.
ALWAYS_PRESENT = {
    "kernel32.dll",
    "advapi32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "shell32.dll",
    "setupapi.dll",
    "user32.dll",
}
# Newer than Windows 7, and so to be looked up at run time.
TOO_NEW = {
    "AddDllDirectory",
    "SetDefaultDllDirectories",
    "IsWow64Process2",
    "GetSystemTimePreciseAsFileTime",
    "CreateFile2",
}


def test_the_windows_executable_needs_nothing_that_windows_7_lacks():
    listing = tool("llvm-readobj", "--coff-imports", built("windows"))
    dlls = {name.lower() for name in re.findall(r"Name: (.*)", listing)}
    assert "kernel32.dll" in dlls
    assert dlls <= ALWAYS_PRESENT
    assert not TOO_NEW & set(re.findall(r"Symbol: (\w+)", listing))
    assert Dllwhy()("check", "--json", built("windows")).causes() == []


def test_the_windows_executable_carries_its_version_and_manifest(dllwhy):
    version = re.search(r"project\(dllwhy VERSION (\S+)", (REPO / "CMakeLists.txt").read_text())[1]
    assert dllwhy("--version").stdout == f"dllwhy {version}\n"
    assert f"{version}.0" in Dllwhy()("info", built("windows")).stdout
    data = built("windows").read_bytes()
    assert b'level="asInvoker"' in data
    assert b">true</longPathAware>" in data


@pytest.mark.parametrize("command", ["check", "tree", "which", "info"])
def test_help_lists_each_command_and_each_has_examples(command):
    assert re.search(rf"\b{command}\b", Dllwhy()("--help").stdout)
    result = Dllwhy()(command, "--help")
    assert result.status == 0
    assert result.stdout.count(f"dllwhy {command} ") >= 2


def on_a_terminal(*arguments, env):
    ours, theirs = pty.openpty()
    subprocess.run(
        [Dllwhy().executable(), *arguments], stdout=theirs, env={"TERM": "xterm", **env}, check=False
    )
    shown = os.read(ours, 1 << 16)
    os.close(theirs)
    os.close(ours)
    return shown


def test_colour_is_for_terminals_without_no_color(tmp_path):
    app = tmp_path / "app.exe"
    app.write_bytes(bytes(Exe(imports=["a.dll"])))
    assert b"\x1b[" in on_a_terminal(app, env={})
    assert b"\x1b" not in on_a_terminal(app, env={"NO_COLOR": "1"})
    assert b"\x1b" not in on_a_terminal(app, "--json", env={})
    assert b"\x1b" not in Dllwhy()(app, env={"TERM": "xterm"}).raw


def test_unicode_survives_in_arguments_paths_and_output(scratch, dllwhy):
    folder = scratch / "Ünïcødé папка 文件夹 🙂"
    folder.fill({"программа.exe": Exe(imports=["a.dll", "b.dll"]), "b.dll": Dll(), "库/a.dll": Dll()})
    assert str(folder / "库") in dllwhy("check", folder / "ПРОГРАММА.EXE").stdout
    result = dllwhy("check", "--json", "программа.exe", cwd=folder)
    assert any(str(folder / "库") in line for line in result.finding("dll-not-on-search-path")["evidence"])
    assert dllwhy("check", folder / "программа.exe", path=[folder / "库"]).status == 0


def test_a_path_beyond_260_characters_is_read(scratch, dllwhy):
    folder = scratch / "/".join(["a-folder-with-a-long-name"] * 12)
    folder.fill({"top.dll": Dll(imports=["a.dll"]), "a.dll": Dll(exports=["g"])})
    assert dllwhy("check", "--json", folder / "top.dll").errors == [("symbol-missing", "a.dll")]


def test_the_demo_diagnoses_its_program():
    output = execute([REPO / "dev", "demo"], timeout=3000)
    assert output.status == 0, output
    assert "error[dll-not-on-search-path]: codec.dll" in output.stdout
