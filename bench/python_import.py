"""`dllwhy import`: the prediction against the interpreter's start, and the cost of observing."""

from harness import Timing, measure, show, show_against, without_wmi
from support.popular_wheels import POPULAR
from support.pythons import WINE_SHORTFALLS, Python, install_plain_python
from support.runner import Dllwhy, built
from support.software import DPCTL
from support.wine import Wine, new_wine

PACKAGE_COUNT = 300
MODULES = ("numpy", "scipy.linalg", "pandas", "PIL.Image")


def crowded_environment(wine: Wine) -> Python:
    """A few real packages, and made-up ones of 100 files each."""
    python = without_wmi(install_plain_python(wine.c / "python"))
    wheels = [wheel for wheel in POPULAR if wheel.module in MODULES]
    requirements = {*DPCTL, *(name for wheel in wheels for name in wheel.requirements.split())}
    python.install(*requirements)
    for number in range(PACKAGE_COUNT - len(requirements)):
        files = {f"filler{number}/part{part // 20}/module{part}.py": "" for part in range(100)}
        record = "".join(f"{name},sha256={'x' * 43},0\n" for name in files)
        python.site_packages.fill({**files, f"filler{number}-1.0.dist-info/RECORD": record})
    return python


def main() -> None:
    wine = new_wine()
    try:
        python = crowded_environment(wine)
        dllwhy = Dllwhy(wine, windows=True).executable()

        def under_wine(*command: object, status: int = 0) -> Timing:
            return measure(
                wine.command(*command),
                env=wine.environment(WINE_SHORTFALLS),
                status=status,
                runs=10,
                cwd=wine.c.host,
            )

        start = under_wine(python.exe, "-c", "pass")
        show("the interpreter starts, under Wine", start)
        for module, status in (*((name, 0) for name in MODULES), ("dpctl", 1)):
            question = ("import", module, "--python", python.exe)
            predicted = measure([built("linux"), "--root", wine.path, *question], status=status)
            show_against(
                f"{module}, predicted on Linux", predicted.seconds / start.seconds, "starts", at_most=1
            )
            predicted = under_wine(dllwhy, *question, "--static", status=status)
            show_against(
                f"{module}, predicted under Wine", predicted.seconds / start.seconds, "starts", at_most=1
            )
            if status:
                continue
            bare = under_wine(python.exe, "-c", f"import {module}")
            observed = under_wine(dllwhy, *question)
            show(
                f"{module}, bare and observed",
                f"{bare.seconds * 1000:.0f} ms, {observed.seconds * 1000:.0f} ms",
            )
            extra = (observed.seconds - start.seconds) / bare.seconds - 1
            show_against(f"{module}, observing adds one start and", extra * 100, "%", at_most=25)
    finally:
        wine.close()


if __name__ == "__main__":
    main()
