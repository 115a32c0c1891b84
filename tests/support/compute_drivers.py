"""Stand-ins for the libraries of the compute back ends. See tests/fixtures/compute_driver.c."""

from pathlib import Path

from .cache import REPO, cached, digest
from .compilers import mingw
from .process import tool

_SOURCE = REPO / "tests/fixtures/compute_driver.c"

# Back end -> its library on Windows and on Linux.
LIBRARIES = {
    "cuda": ("nvcuda.dll", "libcuda.so.1"),
    "nvml": ("nvml.dll", "libnvidia-ml.so.1"),
    "level-zero": ("ze_loader.dll", "libze_loader.so.1"),
    "opencl": ("OpenCL.dll", "libOpenCL.so.1"),
    "hip": ("amdhip64_7.dll", "libamdhip64.so.7"),
}


def compute_driver(windows: bool) -> bytes:
    """A library that serves under any of those names."""
    if windows:
        return mingw(_SOURCE, dll=True)

    def make(folder: Path) -> None:
        tool("cc", "-shared", "-fPIC", "-Wall", "-Werror", _SOURCE, "-o", folder / "driver.so")

    return (cached(f"fixtures/{digest(_SOURCE.read_text(), 'linux')}", make) / "driver.so").read_bytes()
