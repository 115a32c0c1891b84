"""What `cmake --install` brings, used as another project would use it."""

import os
import re
from pathlib import Path

import pytest

from support.cache import CACHE, REPO, temporary_folder
from support.pe import Dll
from support.process import execute, tool
from support.software import conda

CLIENT = """
#include <dllwhy.h>
#include <stdio.h>

// Names that the library also uses inside.
int map_get(void) { return 0; }
int arena_create(void) { return 0; }

int main(int argc, char **argv) {
    dllwhy_request *request = dllwhy_request_new("check");
    dllwhy_request_add(request, argv[argc - 1]);
    dllwhy_report *report = dllwhy_run(request);
    dllwhy_request_free(request);
    printf("%d %s %s", dllwhy_report_status(report), dllwhy_report_finding(report, 0, DLLWHY_CODE),
           dllwhy_report_finding(report, 0, DLLWHY_SUBJECT));
    dllwhy_report_free(report);
    return map_get() + arena_create();
}
"""


def install(tree):
    prefix = temporary_folder()
    tool(REPO / "dev", "build", tree)
    tool("cmake", "--install", REPO / "build" / tree, "--prefix", prefix)
    return prefix


@pytest.fixture(scope="module")
def linux():
    return install("linux")


@pytest.fixture(scope="module")
def mingw():
    return install("windows")


def pkg_config(prefix, *options):
    return tool("pkg-config", *options, "--cflags", "--libs", prefix / "lib/pkgconfig/dllwhy.pc").split()


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_a_program_links_through_pkg_config(linux, tmp_path, root, static):
    (tmp_path / "client.c").write_text(CLIENT)
    flags = pkg_config(linux, *(["--static"] if static else []))
    flags = ["-l:libdllwhy.a" if static and flag == "-ldllwhy" else flag for flag in flags]
    tool("gcc", "-Wall", "-Werror", tmp_path / "client.c", *flags, "-o", tmp_path / "client")
    target = (root.c / "a.dll").write(Dll(imports=["gone.dll"]))
    output = execute(
        [tmp_path / "client", target.host], env={} if static else {"LD_LIBRARY_PATH": str(linux / "lib")}
    )
    assert (output.stdout, output.stderr) == ("1 dll-missing gone.dll", "")


@pytest.mark.parametrize(
    ("library", "option"), [("libdllwhy.so", "--dynamic"), ("libdllwhy.a", "--extern-only")]
)
def test_only_the_headers_functions_show(linux, library, option):
    header = re.sub(r"//.*", "", (linux / "include/dllwhy.h").read_text())
    listed = tool("nm", option, "--defined-only", "--just-symbols", linux / "lib" / library).split()
    assert set(listed) == set(re.findall(r"\b(dllwhy_\w+)\(", header))


def test_the_library_has_no_global_state_and_neither_prints_nor_exits(linux):
    symbols = tool("objdump", "--syms", linux / "lib/libdllwhy.a")
    assert re.findall(r" O \.t?(?:bss|data|data\.rel|data\.rel\.local)\t\S+ +(.*)", symbols) == []
    called = set(tool("nm", "--undefined-only", "--just-symbols", linux / "lib/libdllwhy.a").split())
    assert not called & {"exit", "printf", "puts", "fprintf", "fputs", "perror", "stdout", "stderr"}


def test_the_header_suits_cpp(linux):
    assert (
        tool(
            "clang",
            "-x",
            "c++",
            "-Wall",
            "-Wpedantic",
            "-Werror",
            "-fsyntax-only",
            linux / "include/dllwhy.h",
        )
        == ""
    )


def build_with_cmake(prefix, folder):
    libraries = CACHE / "windows-libraries"
    tool(
        "cmake",
        "-S",
        REPO / "examples",
        "-B",
        folder,
        "-G",
        "Ninja",
        "--toolchain",
        REPO / "cmake/mingw-w64.cmake",
        f"-Ddllwhy_DIR={prefix}/lib/cmake/dllwhy",
        f"-DCMAKE_EXE_LINKER_FLAGS=-static -L{libraries}/lib",
    )
    tool("cmake", "--build", folder)
    return {"explain_load.exe": folder / "explain_load.exe"}


def build_with_pkg_config(prefix, folder):
    program = folder / "explain_load.exe"
    tool(
        "x86_64-w64-mingw32-gcc",
        "-municode",
        REPO / "examples/explain_load.c",
        *pkg_config(prefix),
        "-o",
        program,
    )
    return {"explain_load.exe": program, "libdllwhy.dll": prefix / "bin/libdllwhy.dll"}


@pytest.mark.parametrize("build", [build_with_cmake, build_with_pkg_config], ids=["static", "shared"])
def test_the_example_explains_its_own_failed_load(mingw, wine, scratch, tmp_path, build):
    scratch.fill({name: file.read_bytes() for name, file in build(mingw, tmp_path).items()})
    scratch.fill({"plugins/p.dll": Dll(imports=["helper.dll"]), "plugins/helper.dll": Dll()})
    output = wine.run(scratch / "explain_load.exe", scratch / "plugins/p.dll")
    assert "LoadLibrary failed with error 126" in output.stdout
    assert "error[dll-not-on-search-path]: helper.dll" in output.stdout
    assert wine.run(scratch / "explain_load.exe", scratch / "plugins/helper.dll").stdout == "It loaded.\n"


def test_the_man_page_renders_every_command(linux):
    page = execute(["groff", "-man", "-ww", "-Tascii", "-P-cbou", linux / "share/man/man1/dllwhy.1"])
    assert page.stderr == ""
    for file in (REPO / "data/help").iterdir():
        assert file.read_text().splitlines()[0] in page.stdout
    assert r"dllwhy check C:\Tools\viewer.exe" in page.stdout


COMPLETIONS = {
    "dllwhy ch": ["check"],
    "dllwhy check --loa": ["--load-flags"],
    "dllwhy --ro": ["--root"],
    "dllwhy check --format j": ["json"],
}


def with_path(prefix):
    return {**os.environ, "PATH": f"{prefix}/bin:{os.defpath}"}


@pytest.mark.parametrize(
    ("line", "expected"), [*COMPLETIONS.items(), ("dllwhy check ch", []), ("dllwhy run -- x --r", [])]
)
def test_bash_completes(linux, line, expected):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _dllwhy dllwhy "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    file = linux / "share/bash-completion/completions/dllwhy"
    assert (
        execute(["bash", "-c", script, file, *line.split()], env=with_path(linux)).stdout.split() == expected
    )


@pytest.mark.slow
def test_powershell_completes(linux):
    shell = Path(conda("powershell==7.6.6", platform="linux-64"), "bin/pwsh")
    script = [f". '{linux}/share/dllwhy/dllwhy.ps1'"]
    script += [
        f"(TabExpansion2 '{line}' {len(line)}).CompletionMatches.CompletionText" for line in COMPLETIONS
    ]
    environment = {**with_path(linux), "DOTNET_ROOT": str(shell.parents[1] / "lib/dotnet")}
    output = execute([shell, "-NoProfile", "-Command", "; ".join(script)], env=environment)
    assert output.stdout.split() == [word for words in COMPLETIONS.values() for word in words], output
