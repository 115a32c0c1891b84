"""Unusable targets and options get one line and status 2; nothing in a file can steer the output."""

import json
import os
import random
import struct
import subprocess

import pytest

from support.compilers import mingw
from support.pe import Dll, Exe
from support.process import execute, without_privilege
from support.runner import Dllwhy

HEALTHY = bytes(Dll(imports=["kernel32.dll"], version="1.0"))
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 12345\n"
NOT_LOADABLE = {
    "empty": b"",
    "cut off": HEALTHY[:-0x300],
    "Git LFS": LFS_POINTER.encode(),
    "web page": b"\n<!DOCTYPE html><html><title>404</title></html>",
    "ELF": b"\x7fELF\2\1\1" + bytes(200),
}


def assert_refused(result, *words):
    assert (result.status, result.stdout) == (2, ""), result
    (line,) = result.stderr.splitlines()
    for word in words:
        assert str(word) in line


@pytest.mark.parametrize("cause", NOT_LOADABLE)
def test_a_target_that_is_no_binary_is_refused_and_as_a_dependency_is_a_finding(scratch, dllwhy, cause):
    scratch.fill({"a.dll": NOT_LOADABLE[cause], "app.exe": Exe(imports=["a.dll"])})
    assert_refused(dllwhy("check", scratch / "a.dll"), "a.dll", cause)
    result = dllwhy("check", "--json", scratch / "app.exe")
    assert (result.errors, result.status) == ([("bad-image", "a.dll")], 1)
    assert cause in json.dumps(result.finding("bad-image"))


@pytest.mark.parametrize("command", ["check", "tree", "info"])
def test_a_missing_target_is_named(scratch, dllwhy, command):
    assert_refused(dllwhy(command, scratch / "absent.dll"), scratch / "absent.dll")


def test_a_locked_target_is_named(wine, scratch):
    holder = mingw("""
        #include <stdio.h>
        #include <windows.h>
        int main(int argc, char **argv) {
            CreateFileA(argv[argc - 1], GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
            puts("held");
            fflush(stdout);
            return getchar();
        }
    """)
    scratch.fill({"holder.exe": holder, "a.dll": Dll()})
    command = wine.command(scratch / "holder.exe", scratch / "a.dll")
    with subprocess.Popen(
        command, env=wine.environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as held:
        assert held.stdout.readline().strip() == b"held"
        assert_refused(Dllwhy(wine, windows=True)("check", scratch / "a.dll"), "a.dll", "another program")


def test_what_a_closed_folder_of_the_host_holds_is_unknown(root):
    app = (root.c / "app").fill({"app.exe": Exe(imports=["a.dll"]), "lib/a.dll": Dll()})
    check = without_privilege([Dllwhy(root).executable(), "--root", root.path, "check"])
    (app / "lib").host.chmod(0)
    named = execute([*check, r"C:\app\lib\a.dll"])
    needed = execute([*check, app / "app.exe", "--env", r"PATH=C:\app\lib"])
    (app / "lib").host.chmod(0o755)
    assert_refused(named, "a.dll", "access is denied")
    assert needed.status == 3, needed


def test_a_broken_export_table_stops_a_dll_but_not_a_program(scratch, dllwhy):
    def with_broken_exports(image):
        data = bytearray(bytes(image))
        export_directory = struct.unpack_from("<I", data, 0x3C)[0] + 0x88
        struct.pack_into("<I", data, export_directory, 0x7FFF0000)
        return bytes(data)

    scratch.fill({"app.exe": with_broken_exports(Exe(exports=["f"])), "a.dll": with_broken_exports(Dll())})
    assert dllwhy("check", scratch / "app.exe").status == 0
    assert_refused(dllwhy("check", scratch / "a.dll"), "export table")


def test_special_files_cause_no_hang(root):
    app = (root.c / "app").fill({"app.exe": Exe(imports=["pipe.dll", "loop.dll"])})
    os.mkfifo(app.host / "pipe.dll")
    (app.host / "loop.dll").symlink_to("loop.dll")
    (app.host / "again").symlink_to(".")
    assert_refused(Dllwhy(root)("check", app / "pipe.dll"), "pipe.dll")
    assert Dllwhy(root)("check", "--json", app).errors == [("dll-missing", "loop.dll")]


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["check"], "check"),
        (["check", "--frobnicate", "app.exe"], "--frobnicate"),
        (["check", "app.exe", "--host"], "--host"),
        (["check", "app.exe", "--format", "yaml"], "yaml"),
        (["check", "app.exe", "--env", "=x"], "--env"),
        (["check", "a.dll", "--load-flags", "many"], "many"),
        (["check", "a.dll", "--host", "absent.exe"], "absent.exe"),
        (["check", "a.dll", "--python", "absent.exe"], "absent.exe"),
        (["check", "a.dll", "--dll-dir", "absent"], "absent"),
        (["check", "a.dll", "--cwd", "absent"], "absent"),
        (["check", "a.dll", "--root", "absent"], "absent"),
        (["check", "a.dll", "--root", "empty"], "empty"),
        (["check", "a.dll", "-o", "absent/report.txt"], "report.txt"),
        (["check", "empty"], "empty"),
        (["info", "a.dll", "app.exe"], "info"),
        (["chekc", "a.dll"], "chekc"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_wrong_command_line_is_refused(tmp_path, arguments, word):
    (tmp_path / "app.exe").write_bytes(bytes(Exe()))
    (tmp_path / "a.dll").write_bytes(bytes(Dll()))
    (tmp_path / "empty").mkdir()
    assert_refused(Dllwhy(replays=False)(*arguments, cwd=tmp_path), word)


def mutated(seed):
    chance = random.Random(seed)
    data = bytearray(
        bytes(
            Dll(
                machine=chance.choice(["x64", "x86"]),
                imports={"kernel32.dll": ["f", 3], f"{(seed + 1) % 1500}.dll": ["f", "g"]},
                delay_imports=["later.dll"],
                forwarders={"g": "kernel32.f"},
                manifest='<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"/>',
                version="1.2.3.4",
                dependent_load_flags=0x900,
            )
        )
    )
    used = [offset for offset in range(0, len(data), 4) if any(data[offset : offset + 4])]
    for offset in chance.sample(used, chance.randint(1, 4)):
        value = chance.choice(
            [0, 1, 0x2000, 0x3000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, chance.getrandbits(14)]
        )
        struct.pack_into("<I", data, offset, value)
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


def test_a_folder_of_1500_damaged_dlls_gets_a_report(root):
    folder = (root.c / "damaged").fill({f"{seed}.dll": mutated(seed) for seed in range(1500)})
    assert "bad-image" in {code for code, _ in Dllwhy(root)("check", "--json", folder).causes()}
    assert Dllwhy(root)("check", "-v", folder).raw.decode()


def test_a_long_chain_and_loops_of_imports_and_forwarders_end(root):
    chain = {f"{n}.dll": Dll(imports=[f"{n + 1}.dll", "0.dll"]) for n in range(3000)}
    loop = {
        "x.dll": Dll(exports=[], forwarders={"f": "y.f"}),
        "y.dll": Dll(exports=[], forwarders={"f": "x.f"}),
    }
    app = (root.c / "app").fill({"app.exe": Exe(imports=["0.dll", "x.dll"]), **chain, **loop})
    result = Dllwhy(root)("check", "--json", app / "app.exe")
    assert sorted(code for code, _ in result.errors) == ["dll-missing", "symbol-missing"]
    assert Dllwhy(root)("tree", app / "app.exe").status == 1
    assert Dllwhy(root)("tree", "--json", app / "app.exe").verdict == "fails"


def test_more_exports_than_torch_has_are_all_checked(root):
    names = [f"function_{n}" for n in range(65000)]
    app = (root.c / "app").fill(
        {"app.exe": Exe(imports={"big.dll": [*names, "absent"]}), "big.dll": Dll(exports=names)}
    )
    evidence = str(Dllwhy(root)("check", "--json", app / "app.exe").finding("symbol-missing")["evidence"])
    assert "absent" in evidence
    assert "function_" not in evidence


@pytest.mark.parametrize(
    "command", [["check", "-v"], ["tree", "-v"], ["info", "-v"]], ids=lambda words: words[0]
)
def test_names_from_a_file_cannot_steer_a_terminal_or_break_the_json(scratch, dllwhy, command):
    hostile = '\x1b]0;title\x07\x1b[2J\r\n\x9b\u202e"\udcff'
    app = Exe(
        imports={f"x{hostile}.dll": ["f"], "a.dll": [hostile]},
        exports=[hostile],
        version="1.0",
        version_strings={"CompanyName": hostile[:-1], "FileDescription": hostile[:-1]},
        sections={"\x1b[2J": b"data"},
    )
    scratch.fill({"app.exe": app, "a.dll": Dll()})
    text = dllwhy(*command, scratch / "app.exe").raw.decode().replace("\r\n", "\n")
    assert "title" in text
    assert not set(text) & set("\x1b\x07\r\x9b\u202e")
    assert "title" in json.dumps(dllwhy(*command, "--json", scratch / "app.exe").json)


def test_an_import_named_in_the_ansi_code_page_is_found(scratch, dllwhy):
    scratch.fill({"app.exe": Exe(imports=["caf\udce9.dll"]), "café.dll": Dll()})
    assert dllwhy("check", scratch / "app.exe").status == 0


def test_a_hostile_file_name_is_escaped_in_a_refusal(tmp_path):
    assert_refused(Dllwhy()("check", tmp_path / "a\x1b[2J\n.dll"), "[2J")
