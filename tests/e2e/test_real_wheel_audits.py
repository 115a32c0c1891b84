"""Real wheels get no error from the audit, and each is caught once a DLL that it needs is taken out."""

import zipfile
from pathlib import Path

import pytest

from support.archives import without
from support.runner import Dllwhy
from support.software import DPCTL, NUMPY, wheel

QUICK = ("markupsafe==3.0.2", NUMPY, DPCTL[0])


def needed_dll(file: Path) -> tuple[str, bool] | None:
    """A bundled DLL, and whether an extension imports it. Without extensions, the package loads it by ctypes."""
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        dlls = sorted({name.rpartition("/")[2] for name in names if name.endswith(".dll")})
        extensions = [name for name in names if name.endswith(".pyd")]
        # Windows' users may have the C++ runtime already, so its absence is only a warning.
        own = [dll for dll in dlls if not dll.startswith(("msvcp140.", "msvcp140_", "vc", "concrt", "mfc"))]
        for extension in extensions:
            content = archive.read(extension)
            for dll in own:
                if f"\0{dll}\0".encode() in content:
                    return dll, True
    return (own[0], False) if own and not extensions else None


@pytest.mark.parametrize("requirement", QUICK)
def test_a_real_wheel(requirement: str, tmp_path: Path) -> None:
    file = wheel(requirement)
    result = Dllwhy()("check", "--json", file)
    assert (result.verdict, result.errors) == ("loads", [])
    if needed := needed_dll(file):
        dll, is_imported = needed
        cut = without(file, dll, tmp_path, mend_record=is_imported)
        assert ("dll-missing", dll) in Dllwhy()("check", "--json", cut).errors
        cut.unlink()


def test_dpctl_is_told_what_its_users_met() -> None:
    """IntelPython/dpctl#1930, seen before any user has installed it."""
    alone = Dllwhy()("check", "--json", wheel(DPCTL[0]))
    assert "dpcpp-cpp-rt supplies it" in alone.finding("dll-missing", "sycl8.dll")["message"]
    together = Dllwhy()("check", "--json", *map(wheel, DPCTL))
    assert together.errors == [("dll-not-on-search-path", dll) for dll in ("sycl8.dll", "libmmd.dll")]
