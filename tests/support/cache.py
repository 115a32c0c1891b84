"""The download and fixture cache, which several test runs may use at once."""

import atexit
import fcntl
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
CACHE = (REPO / ".cache").resolve()

# Files that programs rewrite in place. They are copied, since a hard link would carry the change back.
_REWRITTEN = (".reg", ".ini", ".cfg", ".pth", "._pth", ".update-timestamp")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@contextmanager
def locked(lock: Path) -> Iterator[None]:
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _is_intact(folder: Path, stamp: Path) -> bool:
    """False if the entry is unfinished, or a test has written through a hard link to it."""
    if not stamp.exists() or not folder.is_dir():
        return False
    finished = stamp.stat().st_mtime_ns
    files = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return not any(finished < s.st_mtime_ns <= s.st_ctime_ns for s in map(os.lstat, files))


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The cache's folder of that name, which `make` fills the first time. Treat it as read-only."""
    folder = CACHE / name
    stamp = CACHE / f"{name}.done"
    with locked(CACHE / f"{name}.lock"):
        if not _is_intact(folder, stamp):
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            stamp.touch()
    return folder


def link_file(source: Path | str, target: Path | str) -> None:
    """Puts a cached file at `target` without copying its bytes, where that is possible."""
    Path(target).unlink(missing_ok=True)
    if str(source).endswith(_REWRITTEN):
        shutil.copy2(source, target)
        return
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def link_tree(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, copy_function=link_file, dirs_exist_ok=True)


@functools.cache
def _process_folder() -> Path:
    parent = CACHE / "tmp"
    parent.mkdir(parents=True, exist_ok=True)
    for left_behind in parent.iterdir():
        if not Path("/proc", left_behind.name).exists():
            shutil.rmtree(left_behind, ignore_errors=True)
    folder = parent / str(os.getpid())
    folder.mkdir(exist_ok=True)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def temporary_folder() -> Path:
    """An empty folder on the cache's disk, so that hard links work. It goes when the process ends."""
    return Path(tempfile.mkdtemp(prefix="", dir=_process_folder()))
