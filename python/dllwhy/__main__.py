"""`python -m dllwhy` is the `dllwhy` command, for the interpreter that runs it."""

import os
import signal
import subprocess
import sys

from ._executable import EXECUTABLE, environment


def main() -> int:
    command = [EXECUTABLE, *sys.argv[1:]]
    if os.name != "nt":
        os.execve(EXECUTABLE, command, environment())
    signal.signal(signal.SIGINT, lambda number, frame: None)  # Ctrl+C reaches the child too, which decides.
    return subprocess.call(command, env=environment())


if __name__ == "__main__":
    sys.exit(main())
