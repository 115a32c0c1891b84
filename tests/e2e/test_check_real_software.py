"""`dllwhy check` on real Windows software, healthy and broken. Wine confirms each verdict by running it."""

import re

import pytest

from support.pe import Dll
from support.process import tool
from support.pythons import install_python
from support.runner import Dllwhy
from support.software import DPCTL, JAVA, NODE, NUMPY, SCIPY, conda

LIBCRYPTO = "libcrypto-3-x64.dll"


def test_dpctl_installed_for_the_user_cannot_see_its_runtime(fresh_wine):
    """IntelPython/dpctl#1930."""
    python = install_python(fresh_wine.c / "Python312")
    user = python.user(fresh_wine.appdata / "Python").install(*DPCTL)
    extension = user.site_packages.find("dpctl/_sycl_device.*.pyd")
    runtime = user.prefix / "Library/bin"
    assert "DLL load failed" in fresh_wine.run(python.exe, "-c", "import dpctl").stderr

    for dllwhy in (Dllwhy(fresh_wine), Dllwhy(fresh_wine, windows=True)):
        for host in ([], ["--python", python.exe]):
            result = dllwhy("check", "--json", extension, *host)
            assert result.status == 1
            assert {code for code, _ in result.errors} == {"dll-not-on-search-path"}
            assert any(
                str(runtime) in line
                for line in result.finding("dll-not-on-search-path", "sycl8.dll")["evidence"]
            )
        text = dllwhy("check", extension, "--python", python.exe).stdout
        assert "sycl8.dll" in text.splitlines()[0]
        assert f'os.add_dll_directory(r"{runtime}")' in text
        assert dllwhy("check", extension, "--python", python.exe, "--dll-dir", runtime).status == 0


def test_a_healthy_python_with_numpy_and_scipy_gets_no_error(wine, scratch, dllwhy):
    python = install_python(scratch / "python").install(NUMPY, SCIPY)
    folders = [python.prefix / "DLLs", python.site_packages / "numpy", python.site_packages / "scipy"]
    for targets in ([python.exe], folders, [python.prefix]):
        result = dllwhy("check", "--json", *targets)
        assert (result.errors, result.verdict, result.status) == ([], "loads", 0), result


@pytest.mark.parametrize("version", ["3.7", "3.8"])
@pytest.mark.slow
def test_a_healthy_older_python_gets_no_error(scratch, dllwhy, version):
    python = install_python(scratch / "python", version)
    activated = [python.prefix, python.prefix / "Library/bin"]
    result = dllwhy("check", "--json", python.exe, python.prefix / "DLLs", path=activated)
    assert (result.errors, result.status) == ([], 0), result


def break_libcrypto(how, python, tools):
    library = python.prefix / "Library/bin" / LIBCRYPTO
    if how == "deleted":
        library.remove()
    elif how == "only on PATH":
        library.move_to(tools / LIBCRYPTO)
    elif how == "shadowed":
        (python.prefix / LIBCRYPTO).write(Dll(exports=["OpenSSL_version"], version="3.0.0"))
    elif how == "32-bit":
        library.write(Dll(machine="x86"))
    elif how == "cut off":
        library.write(library.host.read_bytes()[:1_000_000])
    else:
        names = re.findall(r"Name: (\w+)", tool("llvm-readobj", "--coff-exports", library.host))
        library.write(Dll(exports=[], forwarders={name: f"nowhere.{name}" for name in names}))


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ("deleted", ("dll-missing", LIBCRYPTO)),
        ("only on PATH", ("dll-not-on-search-path", LIBCRYPTO)),
        ("shadowed", ("dll-shadowed", LIBCRYPTO)),
        ("32-bit", ("wrong-architecture", LIBCRYPTO)),
        ("cut off", ("bad-image", LIBCRYPTO)),
        ("forwarding to nowhere", ("dll-missing", "nowhere.dll")),
    ],
)
def test_each_way_of_breaking_libcrypto_gets_its_own_cause(wine, scratch, how, cause):
    python = install_python(scratch / "python")
    tools = scratch.parent / "other/tools/bin"
    path = [tools]
    assert wine.run(python.exe, "-c", "import _ssl", path=path).status == 0
    break_libcrypto(how, python, tools)
    assert wine.run(python.exe, "-c", "import _ssl", path=path).status != 0

    for dllwhy in (Dllwhy(wine), Dllwhy(wine, windows=True)):
        result = dllwhy("check", "--json", python.prefix / "DLLs/_ssl.pyd", path=path)
        assert (result.errors, result.status) == ([cause], 1), result


def test_healthy_node_gets_no_error(scratch, dllwhy):
    result = dllwhy("check", "--json", (scratch / "node").write(conda(NODE)) / "node.exe")
    assert (result.errors, result.status) == ([], 0), result


@pytest.mark.parametrize(("folder", "loads"), [("addon", True), ("on-path", True), ("node", False)])
def test_node_finds_an_addons_dll_beside_the_addon_and_not_beside_itself(wine, scratch, folder, loads):
    node = (scratch / "node/node.exe").write(conda(NODE) / "node.exe")
    addon = (scratch / "addon/addon.node").write(
        Dll(imports=["a.dll"], delay_imports={"node.exe": ["napi_create_object"]})
    )
    (scratch / folder / "a.dll").write(Dll())
    path = [scratch / "on-path"]
    ran = wine.run(node, "-e", "require(process.argv[1])", addon, path=path, pipes=False)
    assert ("did not self-register" if loads else "Module not found") in ran.stderr

    for host in ([], ["--host", node]):
        result = Dllwhy(wine)("check", "--json", addon, *host, path=path)
        assert result.causes() == ([] if loads else [("dll-not-on-search-path", "a.dll")]), result


@pytest.mark.slow
@pytest.mark.parametrize(("beside", "loads"), [("java", True), ("library", False)])
def test_java_finds_a_jni_librarys_dll_in_its_own_folder_only(wine, scratch, dllwhy, beside, loads):
    java = (scratch / "jdk").write(conda(JAVA)) / "Library/lib/jvm/bin/java.exe"
    library = (scratch / "jni/native.dll").write(
        Dll(imports={"a.dll": ["f"], "jvm.dll": ["JNI_CreateJavaVM"]})
    )
    ((java if beside == "java" else library).parent / "a.dll").write(Dll())
    source = (scratch / "Load.java").write(
        "class Load { public static void main(String[] a) { System.load(a[0]); } }"
    )
    ran = wine.run(java, source, library)
    assert ran.status == 0 if loads else "Can't find dependent libraries" in ran.stderr

    result = dllwhy("check", "--json", library, "--host", java)
    assert result.errors == ([] if loads else [("dll-not-on-search-path", "a.dll")]), result
    assert dllwhy("check", "--json", java.parent).errors == []
