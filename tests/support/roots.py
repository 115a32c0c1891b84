"""A Windows machine in a folder, as `--root` takes it, and the places in it."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import SupportsBytes

from . import registry
from .cache import link_file, link_tree, temporary_folder
from .pe import Dll
from .pe_tables import api_set_schema

USER = "tester"
SYSTEM_PATH = r"C:\windows\system32;C:\windows"

Content = bytes | str | SupportsBytes | Path  # a Path is a cached file or folder, which is hard-linked


@dataclass(frozen=True)
class Place:
    """A file or folder on drive C. `str(place)` is its Windows path, `place.host` where it really is."""

    drive: Path
    path: PureWindowsPath

    def __str__(self) -> str:
        return str(self.path)

    def __truediv__(self, name: str) -> "Place":
        return Place(self.drive, self.path / name)

    @property
    def host(self) -> Path:
        return self.drive.joinpath(*self.path.parts[1:])

    @property
    def parent(self) -> "Place":
        return Place(self.drive, self.path.parent)

    def mkdir(self) -> "Place":
        self.host.mkdir(parents=True, exist_ok=True)
        return self

    def write(self, content: Content) -> "Place":
        """Makes or replaces the file. Unlike a write to `host`, this never changes a hard link's original."""
        self.parent.mkdir()
        if isinstance(content, Path):
            (link_tree if content.is_dir() else link_file)(content, self.host)
        else:
            self.host.unlink(missing_ok=True)
            self.host.write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return self

    def fill(self, files: Mapping[str, Content]) -> "Place":
        for name, content in files.items():
            (self / name).write(content)
        return self

    def move_to(self, target: "Place") -> "Place":
        target.parent.mkdir()
        self.host.rename(target.host)
        return target

    def remove(self) -> None:
        if self.host.is_dir() and not self.host.is_symlink():
            shutil.rmtree(self.host)
        else:
            self.host.unlink()

    def find(self, pattern: str) -> "Place":
        """The one match of a glob pattern below this folder."""
        (match,) = self.host.glob(pattern)
        return self / str(match.relative_to(self.host))


class Root:
    """A folder laid out like a Wine prefix, or with `drive="."` like a mounted disk."""

    def __init__(self, path: Path, drive: str = "drive_c") -> None:
        self.path = path
        self.c = Place(path / drive, PureWindowsPath("C:/"))
        self.system32 = self.c / "windows/system32"
        self.home = self.c / "users" / USER
        self.appdata = self.home / "AppData/Roaming"

    def flush(self) -> None:
        """Brings the registry files up to date."""

    def set_registry(self, key: str, values: Mapping[str, registry.Value | None]) -> None:
        r"""Sets values of a key such as `HKCU\Environment`; None deletes one."""
        self.flush()
        registry.write_values(self.path, key, values)

    def get_registry(self, key: str, name: str) -> registry.Value | None:
        self.flush()
        return registry.read_value(self.path, key, name)

    def close(self) -> None:
        shutil.rmtree(self.path)


def fake_system32() -> dict[str, Dll]:
    """A few system DLLs, each of which exports "f", and the API sets that lead to them."""
    api_sets = {
        "api-ms-win-core-synch-l1-2-0": "kernelbase.dll",
        "api-ms-win-crt-runtime-l1-1-0": "ucrtbase.dll",
        "ext-ms-win-unhosted-l1-1-0": "",
    }
    files = {"ntdll.dll": Dll(), "apisetschema.dll": Dll(sections={".apiset": api_set_schema(api_sets)})}
    for name in ("kernel32", "kernelbase", "advapi32", "user32", "msvcrt", "ucrtbase"):
        files[f"{name}.dll"] = Dll(imports=["ntdll.dll"], version="10.0.19041.1")
    return files


def fake_root() -> Root:
    """A minimal Windows 10 that needs no Wine and can run nothing."""
    root = Root(temporary_folder())
    root.system32.fill(fake_system32())
    root.appdata.mkdir()
    (root.path / "dosdevices").mkdir()
    (root.path / "dosdevices/c:").symlink_to("../drive_c")
    for file, base in (("system.reg", r"\\Machine"), ("user.reg", r"\\User\\S-1-5-21-0-0-0-1000")):
        (root.path / file).write_text(
            f"WINE REGISTRY Version 2\n;; All keys relative to {base}\n\n#arch=win64\n"
        )
    version: dict[str, registry.Value] = {
        "CurrentBuild": "19045",
        "CurrentBuildNumber": "19045",
        "CurrentMajorVersionNumber": 10,
        "CurrentMinorVersionNumber": 0,
        "ProductName": "Windows 10 Pro",
        "SystemRoot": r"C:\windows",
    }
    root.set_registry(registry.CURRENT_VERSION, version)
    root.set_registry(registry.SYSTEM_ENVIRONMENT, {"PATH": SYSTEM_PATH, "PROCESSOR_ARCHITECTURE": "AMD64"})
    profile = {"APPDATA": str(root.appdata), "USERNAME": USER, "USERPROFILE": str(root.home)}
    root.set_registry(r"HKCU\Volatile Environment", profile)
    return root
