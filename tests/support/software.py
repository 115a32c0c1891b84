"""Real Windows software, fetched by pinned name into the cache. Link it into a root with `Place.write`."""

import functools
import re
import sys
import zipfile
from pathlib import Path

from .cache import cached, temporary_folder
from .process import tool

PYTHONS = {"3.6": "3.6.15", "3.7": "3.7.12", "3.8": "3.8.20", "3.12": "3.12.14"}
NODE = "nodejs==22.22.2"
JAVA = "openjdk==24.0.2"
NUMPY = "numpy==2.2.6"
SCIPY = "scipy==1.15.3"
# What IntelPython/dpctl#1930 had installed, as far as it holds DLLs that the import needs.
DPCTL = (
    "dpctl==0.18.1",
    "intel-sycl-rt==2025.0.3",
    "intel-cmplr-lib-rt==2025.0.3",
    "intel-cmplr-lib-ur==2025.0.3",
    NUMPY,
)


def _entry_name(*parts: str) -> str:
    return re.sub(r"[^\w.]+", "-", "-".join(parts))


@functools.cache
def conda(*specs: str, platform: str = "win-64") -> Path:
    """A conda-forge environment holding these packages, such as "nodejs==22.22.2"."""
    installer = Path(__file__).with_name("conda_install.py")
    return cached(
        f"conda/{_entry_name(*specs, platform)}",
        lambda folder: tool(sys.executable, "-I", installer, platform, folder, temporary_folder(), *specs),
    )


def conda_python(version: str = "3.12") -> Path:
    return conda(f"python=={PYTHONS[version]}")


@functools.cache
def wheel(requirement: str, python: str = "3.12", platform: str = "win_amd64") -> Path:
    """The .whl file for a requirement such as "numpy==2.2.6", without its dependencies."""
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    folder = cached(
        f"wheels/{_entry_name(requirement, python, platform)}",
        lambda to: tool(*pip, "--platform", platform, "--python-version", python, "--dest", to, requirement),
    )
    (file,) = folder.glob("*.whl")
    return file


@functools.cache
def unpacked_wheel(requirement: str, python: str = "3.12", platform: str = "win_amd64") -> Path:
    file = wheel(requirement, python, platform)
    with zipfile.ZipFile(file) as archive:
        return cached(f"unpacked/{file.stem}", archive.extractall)
