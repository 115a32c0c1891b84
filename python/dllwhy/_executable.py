"""Starts the executable that the wheel carries."""

import os
import subprocess
import sys

EXECUTABLE = os.path.join(os.path.dirname(__file__), "bin", "dllwhy.exe" if os.name == "nt" else "dllwhy")
CREATE_NO_WINDOW = 0x08000000


def environment() -> "dict[str, str]":
    """Makes this interpreter the one that is examined, unless an option names another."""
    return {**os.environ, "DLLWHY_PYTHON": sys.executable} if os.name == "nt" else dict(os.environ)


def run(arguments: "list[str]", timeout: "float | None" = None) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(  # noqa: UP022 (Python 3.6 has no capture_output)
        [EXECUTABLE, *arguments],
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
        creationflags=CREATE_NO_WINDOW if os.name == "nt" else 0,
    )
