"""Running programs and reading what they print."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

TIMEOUT = 300.0  # Only to end a hang: no test depends on how fast the machine is.


@dataclass
class Output:
    """What a program did. The texts have Unix line ends; `raw` is standard output untouched."""

    status: int
    stdout: str
    stderr: str
    raw: bytes

    def __repr__(self) -> str:
        return f"status {self.status}\n--- stdout\n{self.stdout[:8000]}--- stderr\n{self.stderr[:8000]}"


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")


def execute(
    argv: Sequence[object],
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    stdin: bytes | str = b"",
    timeout: float = TIMEOUT,
    pipes: bool = True,
) -> Output:
    """Runs a program. Its standard streams are pipes, or files with `pipes=False`."""
    command = [str(argument) for argument in argv]
    data = stdin.encode() if isinstance(stdin, str) else stdin
    if pipes:
        done = subprocess.run(command, env=env, cwd=cwd, input=data, capture_output=True, timeout=timeout)
        return Output(done.returncode, _text(done.stdout), _text(done.stderr), done.stdout)
    with tempfile.TemporaryDirectory() as folder:
        given, out, err = (Path(folder, name) for name in ("in", "out", "err"))
        given.write_bytes(data)
        with given.open("rb") as i, out.open("wb") as o, err.open("wb") as e:
            status = subprocess.call(command, env=env, cwd=cwd, stdin=i, stdout=o, stderr=e, timeout=timeout)
        return Output(status, _text(out.read_bytes()), _text(err.read_bytes()), out.read_bytes())


def without_privilege(argv: Sequence[object]) -> list[object]:
    """The superuser may read and write anywhere, unless that right is given up."""
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
    return [*(drop if os.geteuid() == 0 else []), *argv]


def tool(*argv: object, cwd: Path | None = None) -> str:
    """Runs a compiler, installer or the like, which must succeed, and returns its standard output."""
    output = execute(argv, cwd=cwd, timeout=10 * TIMEOUT)
    if output.status != 0:
        raise RuntimeError(f"{' '.join(map(str, argv))}: {output!r}")
    return output.stdout
