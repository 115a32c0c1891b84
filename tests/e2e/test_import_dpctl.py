"""IntelPython/dpctl#1930 with the real wheels, observed under Wine and predicted from Linux."""

import pytest

from support.pythons import WINE_SHORTFALLS, install_plain_python
from support.runner import Dllwhy
from support.software import DPCTL

FAULT = ("dll-not-on-search-path", "sycl8.dll")
DPNP = "dpnp==0.16.1"


@pytest.fixture(scope="module")
def base(wine):
    python = install_plain_python(wine.c / "dpctl/python")
    yield python
    python.prefix.parent.remove()


def lay_out(layout, base, scratch):
    """The environment, and the options that lead to it."""
    if layout == "user":
        return base.user(scratch / "Python"), ["--env", f"PYTHONUSERBASE={scratch / 'Python'}"]
    return (base.venv(scratch / "venv") if layout == "venv" else install_plain_python(scratch / "Py")), []


@pytest.mark.parametrize("layout", ["user", "prefix", "venv"])
def test_the_runtime_is_installed_where_python_does_not_look(wine, scratch, base, dllwhy, layout):
    python, options = lay_out(layout, base, scratch)
    python.install(*DPCTL)
    runtime = python.prefix / "Library/bin"
    oneapi = scratch / "oneAPI/bin"
    oneapi.write(runtime.host)

    result = dllwhy("import", "dpctl", "--python", python.exe, *options, path=[oneapi])

    assert result.status == 1
    assert result.stdout.replace("\r\n", "\n").startswith(
        "import dpctl fails: sycl8.dll is installed, but Python does not look in its folder\n\n"
        "error[dll-not-on-search-path]: sycl8.dll, and libmmd.dll with it\n"
        "  needed by  _sycl_device.cp312-win_amd64.pyd -> DPCTLSyclInterface.dll\n"
    ), result
    assert f"  found in   {runtime}  (pip: intel-sycl-rt 2025.0.3)" in result.stdout
    assert f"  also in    {oneapi}  (on PATH, which imports ignore since Python 3.8)" in result.stdout
    assert f'  fix        os.add_dll_directory(r"{runtime}")' in result.stdout


def test_dpnp_meets_the_same_fault(scratch, base, dllwhy):
    python, options = lay_out("user", base, scratch)
    python.install(*DPCTL, DPNP)
    result = dllwhy("import", "dpnp", "--json", "--python", python.exe, *options)
    assert result.errors[0] == FAULT, result


@pytest.mark.parametrize("cure", ["registered", "0.18.3"])
def test_the_fault_is_not_reported_once_it_is_cured(scratch, base, dllwhy, cure):
    python, _ = lay_out("venv", base, scratch)
    if cure == "registered":
        python.install(*DPCTL)
        line = f"import os; os.add_dll_directory(r'{python.prefix / 'Library/bin'}')"
        (python.site_packages / "runtime.pth").write(line)
    else:
        python.install("dpctl==0.18.3", *DPCTL[1:])
    result = dllwhy("import", "dpctl", "--json", "--python", python.exe, env=WINE_SHORTFALLS)
    assert (result.verdict, result.errors) == ("loads", []), result


def test_from_0_18_3_an_install_for_the_user_still_fails(wine, scratch, base):
    python, options = lay_out("user", base, scratch)
    python.install("dpctl==0.18.3", *DPCTL[1:])
    assert FAULT in Dllwhy(wine)("import", "dpctl", "--json", "--python", python.exe, *options).errors
