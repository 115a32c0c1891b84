"""`explain` on the machine that the log is from: the files give the real cause."""

import pytest

from support import logs, software
from support.gpu_machines import (
    INTEL_UHD,
    add_card,
    add_cuda,
    add_msvc,
    add_nvidia,
    add_pycuda,
    add_python,
    visual_studio,
)
from support.pe import Dll, Exe
from support.pythons import install_python
from support.runner import Dllwhy


def explain(dllwhy, log, *options, **keywords):
    return dllwhy("explain", "--json", *options, stdin=log, **keywords)


def package(python, *imports):
    return python.add(
        "pkg",
        "1.0",
        {"pkg/__init__.py": "from .sub._ext import f", **python.extension("pkg/sub/_ext", *imports)},
    )


def test_a_status_leads_to_the_dll_that_the_program_lacks(dllwhy, scratch):
    scratch.fill({"my app.exe": Exe(imports=["a.dll"]), "a.dll": Dll(imports=["b.dll"]), "lib/b.dll": Dll()})
    result = explain(dllwhy, f"{scratch / 'my app.exe'} (process 4) exited with code -1073741515.")
    assert (result.status, result.causes()) == (1, [("dll-not-on-search-path", "b.dll")])
    assert result.finding("dll-not-on-search-path")["needed_by"] == ["my app.exe", "a.dll"]


def test_the_log_of_a_real_failure_under_wine(dllwhy, wine, scratch):
    scratch.fill({"app.exe": Exe(imports=["a.dll"]), "a.dll": Dll(imports=["b.dll"]), "lib/b.dll": Dll()})
    log = wine.run(scratch / "app.exe", env={"WINEDEBUG": "-all,err+module,warn+module"}).stderr
    assert explain(dllwhy, log).causes() == [("dll-not-on-search-path", "b.dll")]
    assert explain(Dllwhy(), log).causes() == [("dll-missing", "b.dll")]


def test_the_real_dpctl_case_from_the_traceback_that_python_prints(fresh_wine):
    python = install_python(fresh_wine.c / "Python312")
    python.user(fresh_wine.appdata / "Python").install(*software.DPCTL)
    log = fresh_wine.run(python.exe, "-c", "import dpctl").stderr
    fresh_wine.flush()
    for windows in (False, True):
        result = explain(Dllwhy(fresh_wine, windows), log, path=[python.exe.parent])
        assert ("dll-not-on-search-path", "sycl8.dll") in result.errors
        assert {code for code, _ in result.errors} == {"dll-not-on-search-path"}


@pytest.mark.parametrize("sentence", [logs.NOT_FOUND, "Ei löydy."])
def test_an_extension_is_found_from_the_traceback(root, sentence):
    folder = package(add_python(root.c / "Python"), "dep.dll")
    (root.c / "tools/dep.dll").write(Dll())
    result = explain(
        Dllwhy(root), logs.failed_import(folder / "__init__.py", "_ext", sentence), path=[root.c / "tools"]
    )
    assert result.causes() == [("dll-not-on-search-path", "dep.dll")]


def test_an_old_pythons_message_names_no_module(root):
    folder = package(add_python(root.c / "Python", 7), "dep.dll")
    log = logs.traceback(
        (folder / "__init__.py", "from .sub._ext import ("),
        error=f"ImportError: DLL load failed: {logs.NOT_FOUND}",
    )
    assert explain(Dllwhy(root), log).errors == [("dll-missing", "dep.dll")]


def test_a_folder_garbled_by_a_code_page_is_still_found(root):
    (root.c / "Users/Jim").mkdir()
    folder = package(add_python(root.c / "Users/Jürgen/Python"), "dep.dll")
    log = logs.failed_import(folder / "__init__.py", "_ext").encode("cp850")
    assert explain(Dllwhy(root), log).errors == [("dll-missing", "dep.dll")]


def test_java_does_not_look_beside_the_library_but_node_does(root):
    folder = (root.c / "app").fill(
        {"jni.dll": Dll(imports=["a.dll"]), "x.node": Dll(imports=["a.dll", "b.dll"]), "a.dll": Dll()}
    )
    java = f"java.lang.UnsatisfiedLinkError: {folder / 'jni.dll'}: Can't find dependent libraries"
    assert explain(Dllwhy(root), java).errors == [("dll-not-on-search-path", "a.dll")]
    assert explain(Dllwhy(root), logs.node_failure(folder / "x.node")).errors == [("dll-missing", "b.dll")]


def test_a_dll_asked_for_by_name_is_looked_for(root):
    add_cuda(root, "11.2")
    finding = explain(Dllwhy(root), logs.MESSAGES["tensorflow"].text).finding("dll-not-on-search-path")
    assert "assumed: that the log is from this machine" in finding["evidence"]


def test_files_that_load_now_are_not_blamed(root):
    folder = package(add_python(root.c / "Python"))
    result = explain(Dllwhy(root), logs.failed_import(folder / "__init__.py", "_ext"))
    assert (result.status, result.causes()) == (1, [("load-failed", "_ext")])
    assert "all here now" in result.finding("load-failed")["message"]


def test_another_fault_than_the_logs_is_not_taken_for_its_cause(root):
    app = (root.c / "app.exe").write(Exe(imports=["absent.dll"]))
    assert explain(Dllwhy(root), f"{app} exited with code 0xc0000142").causes() == [
        ("init-failed", "app.exe")
    ]


def test_another_machines_log_says_nothing_of_this_one(root):
    add_cuda(root, "11.5")
    result = explain(
        Dllwhy(root), logs.bad_dll_folder(rf"{logs.CUDA}\bin\bin"), "--env", r"CUDA_PATH=C:\gone"
    )
    assert result.finding("env-var-invalid")["fixes"][0]["command"] == f'set "CUDA_PATH={logs.CUDA}"'
    assert not any(fix["automatic"] for fix in result.finding("env-var-invalid")["fixes"])


def test_a_module_that_is_not_installed_is_looked_for(root):
    python = add_python(root.c / "Python")
    python.add("pkg", "1.0", {"pkg/__init__.py": "import pkg._ext", "pkg/_ext.cp39-win_amd64.pyd": Dll()})
    log = logs.traceback(
        (python.site / "pkg/__init__.py", "import pkg._ext"),
        error="ModuleNotFoundError: No module named 'pkg._ext'",
    )
    assert [code for code, _ in explain(Dllwhy(root), log).errors] == ["python-abi-mismatch"]


class TestPycuda:
    @pytest.fixture(autouse=True)
    def machine(self, root):
        self.cuda = add_cuda(root, "10.2")
        self.python = add_python(root.c / "Python", 8)
        add_pycuda(self.python)
        (self.python.site / "pycuda/compiler.py").write("")

    def explain(self, root, log, *options, **keywords):
        return explain(Dllwhy(root), log.replace(logs.SITE, str(self.python.site)), *options, **keywords)

    def test_bin_bin_finds_the_variable(self, root):
        add_nvidia(root)
        result = self.explain(
            root, logs.bad_dll_folder(rf"{self.cuda}\bin\bin"), "--env", rf"CUDA_PATH={self.cuda}\bin"
        )
        assert result.causes() == [("env-var-invalid", "CUDA_PATH")]
        assert f"should be: {self.cuda}" in result.finding("env-var-invalid")["evidence"]

    def test_the_warning_is_harmless_with_nvcc_on_path(self, root):
        result = self.explain(root, logs.PYCUDA_WARNING, path=[self.cuda / "bin"])
        assert result.causes() == [("harmless-warning", "CUDA_PATH")]

    def test_a_failed_import_goes_down_to_the_absent_card(self, root):
        add_card(root, INTEL_UHD)
        log = logs.failed_import(rf"{logs.SITE}\pycuda\driver.py", "_driver")
        result = self.explain(root, log, "--env", f"CUDA_PATH={self.cuda}")
        assert result.errors == [("gpu-absent", "nvcuda.dll")]

    def test_cl_is_found_in_visual_studio(self, root):
        folder = add_msvc(visual_studio(root), "14.29.30133")
        result = self.explain(root, logs.NO_CL)
        assert result.causes() == [("toolkit-missing", "cl.exe")]
        assert f"found: {folder / 'cl.exe'}" in result.finding("toolkit-missing")["evidence"]

    def test_the_header_is_missed_because_of_the_variable(self, root):
        result = self.explain(root, logs.CUDA_HEADER, "--env", rf"CUDA_PATH={self.cuda}\bin")
        assert result.causes() == [("env-var-invalid", "CUDA_PATH")]


def test_llvm_link_shared_is_found_where_it_is_set(root):
    root.set_registry(r"HKCU\Environment", {"LLVM_LINK_SHARED": "0"})
    finding = explain(Dllwhy(root), logs.LLVM_CONFIG).finding("llvm-no-shared-library")
    assert any(line.startswith("set in:") and "saved" in line for line in finding["evidence"])


def test_a_path_on_a_network_share_is_never_looked_up(fresh_wine):
    """Wine maps \\\\share to a local folder, so the file is there for whoever asks."""
    devices = fresh_wine.path / "dosdevices"
    (devices / "unc/share/x").mkdir(parents=True)
    (devices / "unc/share/x/app.exe").write_bytes(bytes(Exe(imports=["absent.dll"])))
    (devices / "q:").symlink_to("unc/share/x")
    fresh_wine.set_registry(r"HKLM\Software\Wine\Drives", {"q:": "network"})
    dllwhy = Dllwhy(fresh_wine, windows=True)
    assert dllwhy("check", "--json", r"Q:\app.exe").errors == [("dll-missing", "absent.dll")]
    for start in (r"\\share\x", r"\\?\UNC\share\x", "//share/x", r"\\.\UNC\share\x", "Q:"):
        assert explain(dllwhy, rf'"{start}\app.exe" exited with code 0xc0000135').errors == [
            ("dll-missing", "app.exe")
        ]


def test_wines_full_log_of_a_healthy_python_gives_no_failure(wine, scratch):
    python = install_python(scratch / "Python")
    run = wine.run(python.exe, "-c", "import ssl, sqlite3, ctypes", env={"WINEDEBUG": "+module,+loaddll"})
    assert (run.status, "No implementation for" in run.stderr) == (0, True)
    for dllwhy in (Dllwhy(wine), Dllwhy()):
        assert explain(dllwhy, run.stderr).errors == []
