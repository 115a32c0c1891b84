"""Writes wheels and zips, and changed copies of real ones."""

import csv
import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import SupportsBytes

Members = Mapping[str, bytes | str | SupportsBytes]


def zip_of(members: Members, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str) else bytes(content))
    return file.getvalue()


def write_wheel(
    folder: Path,
    members: Members,
    *,
    name: str = "pkg",
    tag: str = "cp312-cp312-win_amd64",
    requires: Sequence[str] = (),
) -> Path:
    info = f"{name}-1.0.dist-info"
    requirements = "".join(f"Requires-Dist: {requirement}\n" for requirement in requires)
    listed = {
        f"{name}/__init__.py": "",
        **members,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{requirements}",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
    }
    record = io.StringIO()
    csv.writer(record).writerows([member, "", ""] for member in listed)
    file = folder / f"{name}-1.0-{tag}.whl"
    file.write_bytes(zip_of({**listed, f"{info}/RECORD": record.getvalue()}))
    return file


def without(wheel: Path, dll: str, folder: Path, *, mend_record: bool = True) -> Path:
    """A copy that lacks the DLL, as if the build had left it out; or, if not `mend_record`, someone later."""
    copy = folder / wheel.name
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            if name.rpartition("/")[2] == dll:
                continue
            content = source.read(name)
            if mend_record and name.endswith(".dist-info/RECORD"):
                lines = content.splitlines(keepends=True)
                content = b"".join(line for line in lines if dll.encode() not in line)
            target.writestr(name, content)
    return copy
