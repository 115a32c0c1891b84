"""`dllwhy check X.whl`: against `delvewheel show` on small wheels, and `unzip -t` on a large one."""

import sys
from pathlib import Path

from harness import measure, peak_megabytes, show, show_against
from support.runner import built
from support.software import wheel
from support.wine import new_wine

SMALL = ("markupsafe==3.0.2", "PyYAML==6.0.2", "pyzmq==26.4.0")
LARGE = "torch==2.7.0"


def small_wheels() -> None:
    # Off Windows, delvewheel has to be shown where Windows' own DLLs are.
    wine = new_wine()
    for requirement in SMALL:
        file = wheel(requirement)
        delvewheel = [Path(sys.executable).with_name("delvewheel"), "show", "--add-path", wine.system32.host]
        ours = measure([built("linux"), "check", file])
        theirs = measure([*delvewheel, "--ignore-existing", file], runs=10)
        show(f"check, {requirement} ({file.stat().st_size // 1024} KB)", ours)
        show("delvewheel show", theirs)
        show_against("check is faster by", theirs.seconds / ours.seconds, "times", at_least=5)
    wine.close()


def large_wheel() -> None:
    file = wheel(LARGE)
    ours = measure([built("linux"), "check", file], runs=3)
    theirs = measure(["unzip", "-tq", file], runs=3)
    show(f"check, {LARGE} ({file.stat().st_size >> 20} MB)", ours)
    show("unzip -t", theirs)
    show_against("check is faster by", theirs.seconds / ours.seconds, "times", at_least=1)
    show(
        "peak memory, the mapped wheel included", f"{peak_megabytes([built('linux'), 'check', file]):.0f} MB"
    )


if __name__ == "__main__":
    small_wheels()
    large_wheel()
