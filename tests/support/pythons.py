"""Real Windows CPython environments in a root, with wheels laid out as pip leaves them."""

import csv
import io
import os
from dataclasses import dataclass, replace
from pathlib import Path

from .roots import Place
from .software import PYTHONS, conda_python, unpacked_wheel


@dataclass(frozen=True)
class Python:
    """An interpreter, and the folders that its `pip install` fills."""

    version: str
    exe: Place
    prefix: Place  # where a wheel's `data` goes, such as Library\bin
    site_packages: Place
    scripts: Place

    def user(self, base: Place) -> "Python":
        """The folders of `pip install --user`. The usual base is `root.appdata / "Python"`."""
        folder = base / f"Python{self.version.replace('.', '')}"
        return replace(self, prefix=base, site_packages=folder / "site-packages", scripts=folder / "Scripts")

    def venv(self, folder: Place) -> "Python":
        """What `python -m venv --without-pip` makes."""
        settings = {
            "home": self.exe.parent,
            "include-system-site-packages": "false",
            "version": PYTHONS[self.version],
        }
        (folder / "pyvenv.cfg").write("".join(f"{key} = {value}\r\n" for key, value in settings.items()))
        launcher = self.exe.parent / "Lib/venv/scripts/nt/python.exe"
        return _environment(self.version, (folder / "Scripts/python.exe").write(launcher.host), folder)

    def install(self, *requirements: str) -> "Python":
        """Installs exactly these pinned wheels: name their dependencies too."""
        for requirement in requirements:
            self.install_unpacked(unpacked_wheel(requirement, self.version))
        return self

    def _destination(self, member: str) -> Place:
        top, _, rest = member.partition("/")
        if not top.endswith(".data"):
            return self.site_packages / member
        kind, _, rest = rest.partition("/")
        folders = {"data": self.prefix, "scripts": self.scripts, "headers": self.prefix / "Include"}
        return folders.get(kind, self.site_packages) / rest

    def install_unpacked(self, wheel: Path) -> None:
        (info,) = (path.name for path in wheel.glob("*.dist-info"))
        with (wheel / info / "RECORD").open(newline="") as file:
            hashes = {row[0].replace("\\", "/"): row[1:] for row in csv.reader(file) if row}
        record = io.StringIO()
        rows = csv.writer(record)
        for source in sorted(path for path in wheel.rglob("*") if path.is_file()):
            member = source.relative_to(wheel).as_posix()
            target = self._destination(member).write(source)
            rows.writerow(
                [os.path.relpath(target.host, self.site_packages.host), *hashes.get(member, ["", ""])]
            )
        rows.writerow([f"{info}/INSTALLER", "", ""])
        (self.site_packages / info).fill({"INSTALLER": "pip\n", "RECORD": record.getvalue()})


# Wine 8's own C runtime lacks functions that numpy calls, its WMI aborts the `platform` module, and Intel's
# OpenMP cannot ask it about processors. Real packages import under it with these variables.
WINE_SHORTFALLS = {"WINEDLLOVERRIDES": "ucrtbase=n,b;wbemprox=d", "KMP_AFFINITY": "disabled"}


def _environment(version: str, exe: Place, prefix: Place) -> Python:
    return Python(version, exe, prefix, (prefix / "Lib/site-packages").mkdir(), prefix / "Scripts")


def install_plain_python(prefix: Place, version: str = "3.12") -> Python:
    """Stands in for python.org's CPython: conda-forge's, with the folder that its patch adds misspelt."""
    python = install_python(prefix, version)
    library = prefix / f"python{version.replace('.', '')}.dll"
    patched, harmless = (name.encode("utf-16-le") for name in ("Library\\bin", "Nowhere\\bin"))
    library.write(library.host.read_bytes().replace(patched, harmless))
    for dll in (prefix / "Library/bin").host.glob("*.dll"):
        if not (prefix / dll.name).host.exists():
            dll.rename((prefix / "DLLs" / dll.name).host)
    (prefix / "Library").remove()
    (prefix / "conda-meta").remove()
    return python


def install_python(prefix: Place, version: str = "3.12") -> Python:
    """conda-forge's CPython, which unlike python.org's searches its own Library\\bin for DLLs."""
    prefix.write(conda_python(version))
    return _environment(version, prefix / "python.exe", prefix)
