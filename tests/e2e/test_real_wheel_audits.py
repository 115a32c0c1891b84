"""Real wheels get no error from the audit, and each is caught once a DLL that it needs is taken out."""

import fnmatch
import zipfile
from pathlib import Path

import pytest

from support.archives import without
from support.popular_wheels import POPULAR, Popular
from support.runner import Dllwhy
from support.software import DPCTL, wheel


def holder_of(pattern: str, files: list[Path]) -> tuple[Path, str]:
    """The wheel with a member that matches, and that member's file name."""
    for file in files:
        with zipfile.ZipFile(file) as archive:
            if members := fnmatch.filter(archive.namelist(), pattern):
                return file, members[0].rpartition("/")[2]
    raise AssertionError(f"no wheel holds {pattern}")


@pytest.mark.parametrize(
    "package",
    [pytest.param(p, id=p.module, marks=[] if p.is_small else [pytest.mark.slow]) for p in POPULAR],
)
def test_a_real_wheel(package: Popular, tmp_path: Path) -> None:
    files = [wheel(requirement) for requirement in package.requirements.split()]
    for given in [files[:1], files][: len(files)]:
        result = Dllwhy()("check", "--json", *given)
        assert (result.verdict, result.errors) == ("loads", [])
    if not package.dll:
        return
    holder, dll = holder_of(package.dll, files)
    # A load through cffi is not followed, so only RECORD can tell of that DLL.
    cut = without(holder, dll, tmp_path, mend_record="cffi" not in package.requirements)
    result = Dllwhy()("check", "--json", *(cut if file == holder else file for file in files))
    cut.unlink()
    assert ("dll-missing", dll.lower()) in [(code, subject.lower()) for code, subject in result.errors]


def test_dpctl_is_told_what_its_users_met() -> None:
    """IntelPython/dpctl#1930, seen before any user has installed it."""
    alone = Dllwhy()("check", "--json", wheel(DPCTL[0]))
    assert "dpcpp-cpp-rt supplies it" in alone.finding("dll-missing", "sycl8.dll")["message"]
    together = Dllwhy()("check", "--json", *map(wheel, DPCTL))
    assert together.errors == [("dll-not-on-search-path", dll) for dll in ("sycl8.dll", "libmmd.dll")]
