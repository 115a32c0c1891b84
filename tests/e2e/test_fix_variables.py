"""--fix for variables, and through `doctor`, `run` and `explain`."""

import pytest

from support import gpu_machines as gm
from support.compilers import mingw
from support.fixing import state_of
from support.pe import Dll, Exe
from support.pythons import install_python
from support.registry import SYSTEM_ENVIRONMENT, USER_ENVIRONMENT, Expandable
from support.runner import Dllwhy

FIX = ("--fix", "--yes", "--json")


def saved(root, name):
    value = root.get_registry(USER_ENVIRONMENT, name)
    return value, type(value)


@pytest.mark.parametrize("kind", [str, Expandable])
def test_cuda_path_ending_in_bin(fresh_wine, kind):
    wine, dllwhy = fresh_wine, Dllwhy(fresh_wine, windows=True)
    gm.add_nvidia(wine)
    cuda = gm.add_cuda(wine, "11.5")
    wine.set_registry(USER_ENVIRONMENT, {"CUDA_PATH": kind(cuda / "bin")})
    python = install_python(wine.c / "Python312")
    register = "import os\nos.add_dll_directory(os.path.join(os.environ['CUDA_PATH'], 'bin'))\n"
    (python.site_packages / "pycuda/__init__.py").write(register)

    def imports():
        return wine.run(python.exe, "-B", "-c", "import pycuda").status == 0

    assert not imports()
    command = ("import", "pycuda", "--python", python.exe) if kind is str else ("doctor", "--static")
    fixed = dllwhy(*command, *FIX)
    assert "CUDA_PATH" not in [subject for _, subject in fixed.causes()], fixed
    (action,) = fixed.json["repair"]["actions"]
    assert "restart" in action["note"]
    assert action["command"] == f'set "CUDA_PATH={cuda}"'
    assert saved(wine, "CUDA_PATH") == (str(cuda), kind)
    assert imports()
    assert dllwhy(*command, *FIX).json["repair"]["result"] == "nothing-to-do"

    assert dllwhy("undo").status == 0
    assert saved(wine, "CUDA_PATH") == (str(cuda / "bin"), kind)
    assert not imports()


def test_llvm_link_shared_saved_for_the_user(fresh_wine):
    wine, dllwhy = fresh_wine, Dllwhy(fresh_wine, windows=True)
    gm.save_variables(
        wine, USER_ENVIRONMENT, LLVM_LINK_SHARED=1, LLVM_CONFIG=gm.add_static_llvm(wine.c / "llvm")
    )
    command = ("doctor", "llvm", "--static")
    advice = dllwhy(*command, "--json").finding("llvm-no-shared-library")["fixes"][0]
    assert (advice["automatic"], advice["verified"]) == (True, "model")
    fixed = dllwhy(*command, *FIX)
    assert (fixed.status, fixed.json["repair"]["result"]) == (0, "applied"), fixed
    assert wine.get_registry(USER_ENVIRONMENT, "LLVM_LINK_SHARED") is None

    # The Linux executable prints what it would take, and leaves the fix for the Windows one to undo.
    by_hand = Dllwhy(wine)("undo")
    assert by_hand.status == 1
    assert r"reg add HKCU\Environment /v LLVM_LINK_SHARED /t REG_SZ /d 1 /f" in by_hand.stdout
    assert dllwhy("undo").status == 0
    assert saved(wine, "LLVM_LINK_SHARED") == ("1", str)
    assert dllwhy(*command).status == 1

    dllwhy(*command, *FIX)
    gm.save_variables(wine, USER_ENVIRONMENT, LLVM_LINK_SHARED="mine")
    edited = dllwhy("undo")
    assert edited.status == 1
    assert "left alone" in edited.stdout
    assert saved(wine, "LLVM_LINK_SHARED") == ("mine", str)


def test_a_long_path_keeps_its_length_its_variables_and_its_type(fresh_wine):
    wine, dllwhy = fresh_wine, Dllwhy(fresh_wine, windows=True)
    program = (wine.c / "apps/app/app.exe").write(Exe(imports=["a.dll"], entry_result=42))
    tools = (wine.c / "my tools").fill({"a.dll": Dll()})
    others = ";".join(rf"%SystemDrive%\some\long\folder\number{number}" for number in range(80))
    wine.set_registry(USER_ENVIRONMENT, {"Path": Expandable(f'C:\\first;"{tools}";{others}')})
    before, files = saved(wine, "Path"), state_of(program.parent)
    assert wine.run(program).status != 42
    assert dllwhy("check", program, *FIX).status == 0
    assert saved(wine, "Path") == (rf"C:\first;{tools};{others}", Expandable)
    assert state_of(program.parent) == files
    assert wine.run(program).status == 42
    assert dllwhy("undo").status == 0
    assert saved(wine, "Path") == before


def test_a_machine_wide_value_gets_a_command_and_stays(fresh_wine):
    gm.save_variables(fresh_wine, SYSTEM_ENVIRONMENT, CUDA_PATH=gm.add_cuda(fresh_wine, "12.6") / "bin")
    result = Dllwhy(fresh_wine, windows=True)("doctor", "--static", *FIX)
    assert result.json["repair"]["result"] == "nothing-to-do"
    assert any("administrator" in fix["summary"] for fix in result.finding("env-var-invalid")["fixes"])
    assert fresh_wine.get_registry(SYSTEM_ENVIRONMENT, "CUDA_PATH").endswith("bin")
    assert fresh_wine.get_registry(USER_ENVIRONMENT, "CUDA_PATH") is None


def test_with_a_root_the_registry_change_is_printed(root):
    cuda = gm.add_cuda(root, "12.6")
    root.set_registry(USER_ENVIRONMENT, {"CUDA_PATH": Expandable(cuda / "bin")})
    before = (root.path / "user.reg").read_bytes()
    result = Dllwhy(root)("doctor", *FIX)
    assert result.status == 1
    (action,) = result.json["repair"]["actions"]
    assert action["state"] == "by-hand"
    assert action["command"] == rf'reg add HKCU\Environment /v CUDA_PATH /t REG_EXPAND_SZ /d "{cuda}" /f'
    assert (root.path / "user.reg").read_bytes() == before


HOST = r"""
#include <windows.h>
int main(void) { return !LoadLibraryA("plugins\\one.dll") || !LoadLibraryA("two.dll"); }
"""


def test_run_cures_one_plug_in_after_the_other(fresh_wine):
    files = {"host.exe": mingw(HOST), "plugins/one.dll": Dll(imports=["a.dll"]), "lib/a.dll": Dll()}
    app = (fresh_wine.c / "apps/app").fill({**files, "more/two.dll": Dll()})
    before, dllwhy = state_of(app), Dllwhy(fresh_wine, windows=True)
    fixed = dllwhy("run", *FIX, "--", app / "host.exe")
    assert (fixed.status, fixed.json["repair"]["verified"]) == (0, "run"), fixed
    assert set(state_of(app)) - set(before) == {"a.dll", "two.dll"}
    assert fresh_wine.run(app / "host.exe").status == 0
    assert dllwhy("undo").status == 0
    assert state_of(app) == before


def test_explain_cures_what_a_piped_log_shows(fresh_wine, windows):
    python = gm.add_python(fresh_wine.c / "Python")
    files = {"pkg/__init__.py": "from . import _core\n", "pkg/lib/a.dll": Dll()}
    package = python.add("pkg", "1.0", {**files, **python.extension("pkg/_core", "a.dll")})
    log = (
        f'Traceback (most recent call last):\n  File "{package}\\__init__.py", line 1, in <module>\n'
        "    from . import _core\n"
        "ImportError: DLL load failed while importing _core: The specified module could not be found.\n"
    )
    fixed = Dllwhy(fresh_wine, windows)("explain", *FIX, stdin=log)
    assert fixed.json["repair"]["result"] == "applied", fixed
    assert fixed.status == 0, fixed
    assert Dllwhy(fresh_wine)("import", "pkg", "--python", python.exe).status == 0
