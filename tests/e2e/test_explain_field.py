"""`explain` on the messages that people really paste: tests/data/field-messages.txt."""

import html
import random
import re
import textwrap
from dataclasses import dataclass

import pytest

from support import logs
from support.cache import REPO
from support.gpu_machines import add_python
from support.pe import Dll, Exe
from support.runner import Dllwhy


@dataclass(frozen=True)
class Case:
    text: str
    finds: str
    says: str
    offers: str = ""
    never: str = ""


def read_cases():
    cases = {}
    for block in (REPO / "tests/data/field-messages.txt").read_text(encoding="utf-8").split("\n== ")[1:]:
        head, _, text = block.partition("\n\n")
        name, *fields = head.splitlines()
        cases[name] = Case(text, **dict(field.split(": ", 1) for field in fields))
    return cases


CASES = read_cases()
CANNOT_START = "The application was unable to start correctly (0xc000007b)."


def explain(log, *options, root=None, replays=True):
    return Dllwhy(root, replays=replays)("explain", "--json", *options, stdin=log)


def commands(finding):
    return [fix["command"] for fix in finding["fixes"] if fix["command"]]


def likely(finding):
    return [line for line in finding["evidence"] if line.startswith("likely")]


@pytest.mark.parametrize("name", CASES)
def test_the_true_cause_comes_first(name):
    case = CASES[name]
    result = explain(case.text)
    assert ", ".join(" ".join(cause) for cause in result.causes()) == case.finds
    first = result.json["findings"][0]
    lead = [line for line in first["evidence"] if line not in likely(first)[1:]]
    assert case.says in "\n".join([first["message"], *lead, first["fixes"][0]["summary"]])
    assert [line.split()[1] for line in likely(first)] == [f"{n + 1}." for n in range(len(likely(first)))]
    assert case.offers in ["", *commands(first)]
    said = "\n".join([*first["evidence"], *(fix["summary"] for fix in first["fixes"]), *commands(first)])
    assert not case.never or case.never not in said


def each_line(prefix):
    return lambda text: re.sub(r"(?m)^", prefix, text)


PASTINGS = {
    "pytest": each_line("E   "),
    "github-actions": each_line("2026-03-01T10:20:30.1234567Z ##[error]"),
    "npm": each_line("npm ERR! "),
    "torchrun": each_line("[rank0]: "),
    "compose": each_line("web-1  | "),
    "html": html.escape,
    **{f"cut-at-{n}": lambda text, n=n: re.sub(f"(.{{{n}}})", "\\1\n", text) for n in (79, 100, 120)},
    **{
        f"wrapped-at-{n}": lambda text, n=n: "\n".join(
            textwrap.fill(line, n, break_long_words=False, break_on_hyphens=False)
            for line in text.splitlines()
        )
        for n in (40, 72)
    },
}


@pytest.mark.parametrize("pasting", PASTINGS)
def test_a_text_reads_the_same_however_it_was_pasted(pasting):
    found = {
        name: explain(PASTINGS[pasting](case.text), replays=False).causes() for name, case in CASES.items()
    }
    assert {name: ", ".join(map(" ".join, causes)) for name, causes in found.items()} == {
        name: case.finds for name, case in CASES.items()
    }


@pytest.mark.parametrize(
    "text",
    [
        "Could not load module settings: The system cannot find the file specified.",
        "failed to load plugin spelling: no dictionary",
        'qt.qpa.plugin: Could not load the Qt platform plugin "xcb" in "" even though it was found.\n'
        "This application failed to start because no Qt platform plugin could be initialized.",
        "Cannot load modules/mod_ssl.so into server: cannot open shared object file",
        "copied a.dll\nmake: *** [all] Error 127",
        "node.exe : Error: Cannot find module 'express'",
        "java.lang.IllegalArgumentException: Class not registered: com.example.Order",
        "Could not locate global symbol table",
        "The type initializer for 'Shop.AlternativeConfig' threw an exception.",
        "Visual C++ Redistributable is required. Checking... already installed.",
        "plugin.dll was loaded into a 64-bit process",
        "Error: Cannot find module 'node-win32-np'",
        "The type initializer for 'NativeWifi.Settings' threw an exception.",
        "The SMTP configuration is incorrect. Reinstalling the application did not help.",
        "Time to load native libraries: 2 ms",
        "ld: library not found for -lssl",
        r"LINK : C:\src\Debug\a.dll not found or not built by the last incremental link",
        "finding DLL dependencies",
        r"'a.exe' (Win32): Loaded 'C:\Windows\System32\ntdll.dll'. Cannot find or open the PDB file.",
        "Smart App Control: Off",
        "qt.network.ssl: QSslSocket: cannot resolve SSLv2_client_method",
        "SQLSTATE[42000]: Syntax error or access violation: 1064",
        "The specified module 'Az' was not loaded because no valid module file was found.",
        "Plugin org.example:tool:2.6 or one of its dependencies could not be resolved",
        "Stored procedure not found: dbo.GetUsers",
        "Could not load the settings because the file is missing",
        r"Access is denied: 'C:\app\a.dll'",
    ],
)
def test_other_failures_are_no_failed_loads(text):
    assert explain(text).causes() == []


@pytest.mark.parametrize(
    "text",
    [
        "java.lang.UnsatisfiedLinkError: /tmp/libfoo1.so: libstdc++.so.6: cannot open shared object file",
        "java.lang.UnsatisfiedLinkError: no foo in java.library.path: [/usr/java/packages/lib, /usr/lib64]",
        "DllNotFoundException: Unable to load shared library 'a.dll' or one of its dependencies. "
        "Consider setting the LD_DEBUG environment variable",
        'java.lang.UnsatisfiedLinkError: dlopen failed: library "liba.so" not found\nOS: Windows 11',
        "Error: /app/node_modules/a/a.node: invalid ELF header\n  code: 'ERR_DLOPEN_FAILED'",
        "/usr/lib/ruby/3.0.0/kernel_require.rb:85: cannot load such file -- nokogiri/nokogiri (LoadError)",
        'File "/home/user/venv/magic/loader.py", line 49, in load_lib\nImportError: failed to find libmagic.',
        "Illegal instruction (core dumped)",
        "Illegal instruction on Ubuntu",
        "Node Sass does not yet support your current environment: Linux 64-bit with Unsupported runtime (93)",
        "XPCOMGlueLoad error for file /builds/firefox/libxul.so: Couldn't load XPCOM.",
        "Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open",
    ],
)
def test_a_failure_on_another_system_gets_no_cure_for_windows(text):
    result = explain(text)
    (finding,) = result.json["findings"]
    assert (result.status, finding["fixes"]) == (3, [])
    assert "Linux or macOS" in finding["message"]


@pytest.mark.parametrize(
    "text",
    [
        "error: cannot resolve reference 'HEAD', aborting",
        "warning: dependent assembly 'System.Memory' could not be found, build continues",
        "Electron: Loading non-context-aware native module in renderer: 'x.node'. This is deprecated",
        "could not find function ggplot in library tidyverse",
        "case STATUS_DLL_NOT_FOUND",
        "INFO: CPU does not support AVX2, falling back to SSE4.1",
    ],
)
def test_the_words_of_a_message_in_another_sense_are_no_error(text):
    assert explain(text).status == 3


@pytest.mark.parametrize(
    "prefix",
    [
        "LogPython: Error: ",
        "(Worker pid={n}) ERROR 03-01 10:20:{n} [core.py:{n}] ",
        "build (windows-latest)\tRun the tests\t2026-03-01T10:20:30.{n}Z ",
        "2026-03-01 10:20:30,{n} - app - ERROR - ",
        "# ",
    ],
)
def test_a_traceback_is_read_behind_any_prefix(prefix):
    lines = [
        "Traceback (most recent call last):",
        '  File "run.py", line 1, in <module>',
        "    import pycuda._driver",
        "ImportError: DLL load failed: The specified module could not be found.",
    ]
    log = "\n".join(prefix.format(n=8**place) + line for place, line in enumerate(lines))
    assert explain(log).causes() == [("dll-missing", "pycuda._driver")]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("The code execution cannot proceed because VCRUNTIME140_1.dII was not found.", "VCRUNTIME140_1.dll"),
        ("The code execution cannot proceed because Core.d11 was not found.", "Core.dll"),
        ("The program can't start because MSVCR100,dll is missing from your computer", "MSVCR100.dll"),
        ("msvcp140 dll missing", "msvcp140.dll"),
        ("api-ms-win-crt-runtime-l1-1-0 is missing", "api-ms-win-crt-runtime-l1-1-0.dll"),
        ("cudart64_110 not found", "cudart64_110.dll"),
        ("UnsatisfiedLinkError: no cudart64_110 in java.library.path", "cudart64_110.dll"),
        ("error: package 'vcruntime140' not found in the channel", None),
        ("CMake Error: Could not find D3DCOMPILER_47", None),
        (r"error: file not found: data\scan.D11", None),
        ("schema.ddl not found", None),
        ("vcruntime140.lib not found", None),
        ("python3 not found", None),
    ],
)
def test_a_retyped_name_is_mended(text, subject):
    assert [found for _, found in explain(text).causes()] == ([subject] if subject else [])


def test_a_translated_path_still_shows_which_file_needs_the_function():
    text = r"The procedure entry point BCryptDuplicateKey not found in the library of C: \ Windows \ system32"
    finding = explain(text + r" \ rsaenh.dll").finding("symbol-missing")
    assert finding["message"].startswith("rsaenh.dll needs the function BCryptDuplicateKey")
    assert "lies beside the program" in likely(finding)[0]


def test_the_name_of_a_function_serves_one_failure():
    text = "The procedure entry point Foo_bar could not be located in the dynamic link library a.dll\n"
    findings = explain(text + "Failed to load b.dll: error 127").json["findings"]
    assert [finding["facts"].get("symbol") for finding in findings] == ["Foo_bar", None]


@pytest.mark.parametrize(
    ("text", "is_proof"),
    [
        ("The code execution cannot proceed because a.dll was not found.", True),
        ("a.dll was not found", False),
        ("Could not locate a.dll. Please make sure it is in your library path!", False),
        ("DllNotFoundException: a.dll", False),
    ],
)
def test_only_the_loader_proves_that_a_dll_is_missing(text, is_proof):
    finding = explain(text).finding("dll-missing")
    assert (finding["message"] == "Windows did not find a.dll") == is_proof
    assert any("Windows error 126" in line for line in finding["evidence"]) == is_proof


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("DLL load failed while importing lib\nSystem: Windows", "lib"),
        (f"Adobe Premiere Pro.exe - Application Error\n{CANNOT_START}", "Adobe Premiere Pro.exe"),
        (f"when I start game.exe - Application Error\n{CANNOT_START}", "game.exe"),
        (f"Game.exe - Application Error\nThe memory could not be read.\n{CANNOT_START}", "DLL"),
        ("0xc000007b | game.exe", "game.exe"),
        (
            "The procedure entry point a_b could not be located in the dynamic link library "
            r"C:\Program Files\...",
            "DLL",
        ),
        (
            r"Unable to load DLL 'C:\Thesis (2024), final\a.dll': The specified module could not be found.",
            "a.dll",
        ),
        (
            "Faulting application name: My App.exe, version: 1.0, time stamp: 0x1\n"
            "Faulting module name: My App.exe, version: 1.0, time stamp: 0x1\nException code: 0xc000001d",
            "My App.exe",
        ),
        ("The code execution cannot proceed because Core Audio.dll was not found.", "Core Audio.dll"),
    ],
)
def test_a_name_ends_where_the_message_says(text, subject):
    assert [name for _, name in explain(text).causes()] == [subject]


def test_a_compilers_error_about_a_dll_is_no_failed_load():
    result = explain(r"error CS0006: Metadata file 'C:\p\Lib.dll' could not be found")
    assert (result.status, result.errors) == (3, [])
    assert "a build that failed" in result.json["findings"][0]["message"]


def test_a_sentence_in_the_same_quotes_is_no_part_of_a_path():
    finding = explain(f'Error : "{logs.NOT_FOUND} lib\\a.node"').finding("dll-missing")
    assert "file: lib\\a.node" in finding["evidence"]


def test_a_name_that_is_reported_is_a_whole_name_of_the_text():
    chance = random.Random(17)
    names = [
        "a.dll",
        "libstdc++-6.dll",
        "api-ms-win-core-path-l1-1-0.dll",
        "Foo.Bar_2.dll",
        "O'Brien.dll",
        "mod(1).dll",
    ]
    folders = ["", "C:\\Program Files (x86)\\My App\\", "./plugins/", "D:\\Jürgen\\"]
    wrappers = [
        "{}",
        "'{}'",
        '"{}"',
        "('{}')",
        "[{}]",
        "`{}`",
        "**{}**",
        "<{}>",
        "path={};",
        "“{}”",
        "({})",
        "{{{}}}",
    ]
    messages = [
        "Failed to load {}",
        "Could not load library {}: error 126",
        "{} was not found",
        "{} could not be loaded",
        "The code execution cannot proceed because {} was not found.",
        "lib = cdll.LoadLibrary({})\nOSError: [WinError 193]",
        "server.exe: cannot use {}: " + logs.NOT_FOUND,
        "Unable to load DLL {} or one of its dependencies",
        "Error: trouble with {}. See helper.exe for details",
        "The procedure entry point f could not be located in the dynamic link library {}.",
    ]
    named = 0
    for _ in range(300):
        name = chance.choice(names)
        text = chance.choice(messages).format(chance.choice(wrappers).format(chance.choice(folders) + name))
        subjects = {subject for _, subject in explain(text, replays=False).causes()}
        assert subjects <= {name, "DLL"}, text
        named += name in subjects
    assert named > 200


def test_everyday_words_in_a_long_log_are_only_a_warning():
    result = explain(f"{logs.SUCCESS * 3}extra.dll not found, going on\n")
    assert (result.status, result.causes("warning")) == (3, [("load-failed", "extra.dll")])


def test_a_harmless_warning_does_not_hide_the_error_in_the_same_variable():
    result = explain(logs.PYCUDA_WARNING + CASES["bin-bin"].text)
    assert result.errors == [("env-var-invalid", "CUDA_PATH")]
    assert r"ends in \bin" in result.json["findings"][0]["message"]


def test_no_import_of_an_extensions_bare_name_is_offered():
    (finding,) = explain(f"ImportError: DLL load failed while importing _core: {logs.NOT_FOUND}").json[
        "findings"
    ]
    assert [command for command in commands(finding) if command.startswith("dllwhy")] == []


def test_the_offered_command_reaches_the_cause(root):
    python = add_python(root.c / "my apps/Python")
    folder = python.add(
        "pkg", "1.0", {"pkg/__init__.py": "from ._ext import f", **python.extension("pkg/_ext", "dep.dll")}
    )
    offered = commands(explain(logs.failed_import(folder / "__init__.py", "_ext")).finding("dll-missing"))[-1]
    _, *words = (word.strip('"') for word in re.findall(r'"[^"]*"|\S+', offered))
    assert Dllwhy(root)(*words, "--json").errors == [("dll-missing", "dep.dll")]


def test_a_message_without_its_traceback_is_tried_in_the_python_on_path(root):
    python = add_python(root.c / "Python")
    files = {
        "dpctl/__init__.py": "from ._sycl_device import f",
        **python.extension("dpctl/_sycl_device", "dep.dll"),
    }
    python.add("dpctl", "1.0", files)
    message = f"ImportError: DLL load failed while importing _sycl_device: {logs.NOT_FOUND}"
    result = explain(message, "--env", r"PATH=C:\Python", root=root)
    assert result.errors == [("dll-missing", "dep.dll")]
    assert "assumed: that the log is from this machine" in result.finding("dll-missing")["evidence"]


def test_typed_words_are_not_called_a_log(dllwhy):
    output = dllwhy("explain", "0xc000007b").stdout
    assert output.startswith("a program or a DLL is built for another processor")
    assert "line 1" not in output


def test_a_guess_from_everyday_words_is_no_error_and_needs_a_short_text():
    text = "cannot open shared object file extra.dll\n"
    assert (explain(text).status, explain(text).causes("warning")) == (3, [("load-failed", "extra.dll")])
    assert explain(logs.SUCCESS * 5 + text).causes() == []


def test_a_folder_is_found_though_a_line_break_was_taken_for_a_blank(root):
    app = (root.c / "MyApps/app.exe").write(Exe(imports=["dep.dll"]))
    log = f'"{app}" exited with code 0xc0000135'.replace("MyApps", "My\nApps")
    assert explain(log, root=root).errors == [("dll-missing", "dep.dll")]


class TestOldRuntime:
    OLD = Dll(exports=["_Mtx_lock"], version="14.26.28720.3")
    CURRENT = Dll(exports=["_Mtx_lock"], version="14.44.35211.0")
    FAILED = "A dynamic link library (DLL) initialization routine failed."

    @staticmethod
    def extension(name, linker):
        return Dll(imports={"msvcp140.dll": ["_Mtx_lock"]}, exports=[f"PyInit_{name}"], linker_version=linker)

    @staticmethod
    def install(python, name, files):
        record = "".join(f"{path},,\n" for path in files)
        return python.add(name, "1.0", {**files, f"{name}-1.0.dist-info/RECORD": record})

    @pytest.fixture(autouse=True)
    def machine(self, root):
        self.python = add_python(root.c / "Python")
        files = {"new/__init__.py": "from ._new import f", "new/_new.pyd": self.extension("_new", (14, 42))}
        self.log = logs.failed_import(
            self.install(self.python, "new", files) / "__init__.py", "_new", self.FAILED
        )

    def test_the_log_proves_what_the_files_only_suggest(self, root):
        (root.c / "Python/msvcp140.dll").write(self.OLD)
        result = explain(self.log, root=root)
        assert (result.status, result.causes()) == (1, [("runtime-too-old", "msvcp140.dll")])

    @pytest.mark.parametrize("shows_script", [False, True])
    def test_a_package_that_the_traceback_does_not_show_is_named(self, root, shows_script):
        (root.c / "Python/msvcp140.dll").write(self.CURRENT)
        files = {"gui/__init__.py": "from ._gui import f", "gui/_gui.pyd": self.extension("_gui", (14, 26))}
        folder = self.install(self.python, "gui", {**files, "gui/msvcp140.dll": self.OLD})
        script = (root.c / "work/main.py").write("import gui\nimport new\n")
        frame = f'  File "{script}", line 2, in <module>\n    import new\n' if shows_script else ""
        result = explain(self.log.replace("  File", frame + "  File"), root=root)
        assert result.errors == [("runtime-too-old", "msvcp140.dll")]
        evidence = "\n".join(result.finding("runtime-too-old")["evidence"])
        assert str(folder / "msvcp140.dll") in evidence
        assert ("imported first" in evidence) != shows_script
