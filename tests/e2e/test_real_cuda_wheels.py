"""Real CUDA packages under Wine, which has no NVIDIA card and no driver."""

import pytest

from support.pythons import install_python
from support.runner import Dllwhy

# The newest NumPy that Wine 8's C runtime can start.
CUPY_NEEDS = ("fastrlock==0.8.3", "numpy==1.26.4")
NO_CARD = ("gpu-absent", "nvcuda.dll")
# Python's platform module asks WMI, which aborts Wine 8.
WITHOUT_WMI = {"WINEDLLOVERRIDES": "wbemprox=d"}


def test_a_driver_call_through_nvidias_bindings(wine, scratch):
    python = install_python(scratch).install("cuda-bindings==12.9.4", "cuda-pathfinder==1.3.2")
    call = ("run", "--json", "--", python.exe, "-c", "from cuda.bindings import driver; driver.cuInit(0)")
    assert Dllwhy(wine, windows=True)(*call, env=WITHOUT_WMI).errors[0] == NO_CARD


@pytest.mark.slow
def test_a_cupy_that_links_the_driver_fails_for_want_of_a_card(wine, scratch, windows):
    python = install_python(scratch).install("cupy-cuda11x==12.3.0", *CUPY_NEEDS)
    result = Dllwhy(wine, windows)("import", "cupy", "--json", "--python", python.exe, env=WITHOUT_WMI)
    assert result.errors[0] == NO_CARD
    assert not any(fix["command"] for fix in result.finding("dll-missing", "cudart64_110.dll")["fixes"])


@pytest.mark.slow
def test_a_cupy_that_loads_the_driver_late_imports_and_is_warned(wine, scratch, windows):
    python = install_python(scratch).install("cupy-cuda12x==13.4.1", *CUPY_NEEDS)
    result = Dllwhy(wine, windows)("import", "cupy", "--json", "--python", python.exe, env=WITHOUT_WMI)
    assert (result.status, result.causes()[0]) == (0, NO_CARD)
