"""Writes registry hives, as a Windows disk keeps them in System32\\config."""

import functools
import operator
import struct
from collections.abc import Mapping

from .pe_tables import padded
from .registry import Expandable

Keys = Mapping[str, Mapping[str, str | int]]  # a key's path below the hive's root -> its values

_NONE = 0xFFFFFFFF
_BIN_HEADER = 32


class _Cells:
    def __init__(self) -> None:
        self.data = bytearray(_BIN_HEADER)

    def add(self, content: bytes) -> int:
        cell = padded(bytes(4) + content, 8)
        self.data += struct.pack("<i", -len(cell)) + cell[4:]
        return len(self.data) - len(cell)

    def add_value(self, name: str, value: str | int) -> int:
        if isinstance(value, int):
            size, data, kind = 0x80000004, value, 4  # small data sits in the offset's place
        else:
            text = f"{value}\0".encode("utf-16-le")
            size, data, kind = len(text), self.add(text), 2 if isinstance(value, Expandable) else 1
            if size <= 4:
                size, data = size | 0x80000000, int.from_bytes(text, "little")
        return self.add(struct.pack("<2sH3IH2x", b"vk", len(name), size, data, kind, 1) + name.encode())

    def add_key(self, path: str, keys: Keys) -> int:
        below = f"{path}\\" if path else ""
        names = sorted({key.removeprefix(below).split("\\")[0] for key in keys if key.startswith(below)})
        children = [self.add_key(below + name, keys) for name in names]
        values = [self.add_value(*item) for item in keys.get(path, {}).items()]
        child_list = self.add(struct.pack(f"<2sH{len(children)}I", b"li", len(children), *children))
        value_list = self.add(struct.pack(f"<{len(values)}I", *values))
        name = (path.rpartition("\\")[2] or "ROOT").encode()
        lists = (len(children), 0, child_list, _NONE, len(values), value_list, _NONE, _NONE)
        return self.add(
            struct.pack("<2sH16x8I20xH2x", b"nk", 0x20 if path else 0x2C, *lists, len(name)) + name
        )


def hive(keys: Keys) -> bytes:
    cells = _Cells()
    root = cells.add_key("", keys)
    free = -len(cells.data) % 0x1000
    body = cells.data + struct.pack("<i", free).ljust(free, b"\0")[:free]
    struct.pack_into("<4s2I", body, 0, b"hbin", 0, len(body))
    header = struct.pack("<4s2I8x7I", b"regf", 1, 1, 1, 5, 0, 1, root, len(body), 1).ljust(508, b"\0")
    checksum = functools.reduce(operator.xor, struct.unpack("<127I", header))
    return padded(header + struct.pack("<I", checksum), 0x1000) + body
