"""What `dllwhy run` adds to a real command, under Wine."""

import contextlib

from harness import measure, show, show_against, without_wmi
from support.pe import Dll
from support.puppet import puppet
from support.pythons import WINE_SHORTFALLS, install_python
from support.runner import Dllwhy
from support.software import NUMPY, SCIPY
from support.wine import Wine, new_wine


def compare(wine: Wine, label: str, command: list[object], runs: int) -> float:
    environment = wine.environment(WINE_SHORTFALLS)
    bare = measure(wine.command(*command), env=environment, cwd=wine.c.host, runs=runs)
    dllwhy = Dllwhy(wine, windows=True).executable()
    watched = measure(
        wine.command(dllwhy, "run", "--", *command), env=environment, cwd=wine.c.host, runs=runs
    )
    show(f"{label}, bare", f"{bare.seconds * 1000:.0f} ms")
    show(f"{label}, watched", f"{watched.seconds * 1000:.0f} ms")
    return watched.seconds / bare.seconds


def main() -> None:
    with contextlib.closing(new_wine()) as wine:
        python = without_wmi(install_python(wine.c / "python")).install(NUMPY, SCIPY)
        statement = "import numpy, scipy.linalg"
        ratio = compare(wine, statement, [python.exe, "-c", statement], runs=10)
        show_against("watched against bare", ratio, "times", at_most=1.5)
        wine.c.fill({"puppet.exe": puppet(), "a.dll": Dll(), "b.dll": Dll()})
        compare(wine, "1,000 loads in 4 threads", [wine.c / "puppet.exe", "churn", 4, 250, "a", "b"], runs=3)


if __name__ == "__main__":
    main()
