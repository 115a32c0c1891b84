"""For the tests of --fix and undo: the state of a folder, the journal, and runs whose writes go wrong."""

import functools
import hashlib
import os
import subprocess
from pathlib import Path

from .cache import REPO, cached, digest
from .process import tool
from .roots import Place, Root
from .runner import SANITIZER_OPTIONS, Dllwhy

FAULT_MARK = "FAULT REACHED\n"


def state_of(place: Place) -> dict[str, str]:
    """Every name below a folder, with what it holds."""

    def held(path: Path) -> str:
        if path.is_symlink():
            return f"link to {path.readlink()}"
        return "folder" if path.is_dir() else hashlib.sha256(path.read_bytes()).hexdigest()

    return {str(path.relative_to(place.host)): held(path) for path in place.host.rglob("*")}


def journal_of(root: Root) -> Place:
    return root.home / "AppData/Local/dllwhy/journal"


@functools.cache
def _fault_library() -> Path:
    source = REPO / "tests/fixtures/write_faults.c"
    folder = cached(
        f"fixtures/{digest(source.read_text())}",
        lambda to: tool("cc", "-shared", "-fPIC", "-O1", "-Wall", "-Werror", source, "-o", to / "faults.so"),
    )
    return folder / "faults.so"


def start_with_fault(root: Root, fault: str, at: int, *arguments: object) -> "subprocess.Popen[str]":
    """Starts the Linux executable under tests/fixtures/write_faults.c, which explains `fault` and `at`."""
    variables = {"LD_PRELOAD": str(_fault_library()), "FAULT": fault, "FAULT_AT": str(at)}
    return subprocess.Popen(
        [str(part) for part in (Dllwhy(root).executable(), "--root", root.path, *arguments)],
        env={"PATH": os.defpath, **SANITIZER_OPTIONS, **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
