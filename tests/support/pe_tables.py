"""The tables of a PE image, laid out for pe.py. Offsets are those of Microsoft's "PE Format"."""

import struct
from collections.abc import Mapping, Sequence

Symbols = Sequence[str | int]  # names, or ordinals
Directory = tuple[int, int]  # address and size
Resources = Mapping[int, Mapping[int, bytes]]  # by type, then by id


def padded(data: bytes, alignment: int) -> bytes:
    return data + bytes(-len(data) % alignment)


class Tables:
    """A section under construction at a known address. Each `add_` method returns an address in it."""

    def __init__(self, address: int, wide: bool) -> None:
        self.address = address
        self.wide = wide
        self.data = bytearray()

    @property
    def end(self) -> int:
        return self.address + len(self.data)

    def add(self, data: bytes, alignment: int = 8) -> int:
        self.data += bytes(-len(self.data) % alignment) + data
        return self.end - len(data)

    def add_directory(self, data: bytes) -> Directory:
        return self.add(data), len(data)

    def add_text(self, text: str, before: bytes = b"") -> int:
        return self.add(before + _encoded(text) + b"\0", 2)

    def add_pointers(self, values: Sequence[int]) -> int:
        return self.add(struct.pack(f"<{len(values) + 1}{'Q' if self.wide else 'I'}", *values, 0))

    def _thunks(self, symbols: Symbols) -> list[int]:
        by_ordinal = 1 << (63 if self.wide else 31)
        return [by_ordinal | s if isinstance(s, int) else self.add_text(s, before=b"\0\0") for s in symbols]

    def add_imports(self, imports: Mapping[str, Symbols]) -> Directory:
        descriptors = b""
        for name, symbols in imports.items():
            thunks = self._thunks(symbols)
            names, addresses = self.add_pointers(thunks), self.add_pointers(thunks)
            descriptors += struct.pack("<5I", names, 0, 0, self.add_text(name), addresses)
        return self.add_directory(descriptors + bytes(20))

    def add_delay_imports(self, imports: Mapping[str, Symbols], stub: int) -> Directory:
        descriptors = b""
        for name, symbols in imports.items():
            names, addresses = (
                self.add_pointers(self._thunks(symbols)),
                self.add_pointers([stub] * len(symbols)),
            )
            descriptors += struct.pack("<5I12x", 1, self.add_text(name), self.add(bytes(8)), addresses, names)
        return self.add_directory(descriptors + bytes(32))

    def add_exports(self, module: str, targets: Mapping[str | int, int | str]) -> Directory:
        """`targets` maps a name or an ordinal to a code address or a forwarder's text."""
        ordinals: dict[str | int, int] = {key: key for key in targets if isinstance(key, int)}
        names = sorted((key for key in targets if isinstance(key, str)), key=_encoded)
        first_named = max(ordinals.values(), default=0) + 1
        ordinals.update({name: first_named + index for index, name in enumerate(names)})
        base = min(ordinals.values())
        start = self.add(bytes(40))
        functions = [0] * (max(ordinals.values()) - base + 1)
        for key, target in targets.items():
            functions[ordinals[key] - base] = self.add_text(target) if isinstance(target, str) else target
        struct.pack_into(
            "<7I",
            self.data,
            start - self.address + 12,
            self.add_text(module),
            base,
            len(functions),
            len(names),
            self.add(struct.pack(f"<{len(functions)}I", *functions)),
            self.add(struct.pack(f"<{len(names)}I", *[self.add_text(name) for name in names])),
            self.add(struct.pack(f"<{len(names)}H", *[ordinals[name] - base for name in names])),
        )
        return start, self.end - start

    def add_load_config(self, dependent_load_flags: int, hybrid_metadata: int) -> Directory:
        config = bytearray(0x100 if self.wide else 0xA0)
        struct.pack_into("<I", config, 0, len(config))
        struct.pack_into("<H", config, 0x4E if self.wide else 0x36, dependent_load_flags)
        if hybrid_metadata:
            struct.pack_into("<Q", config, 0xC8, hybrid_metadata)
        return self.add_directory(bytes(config))


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def resource_section(address: int, resources: Resources) -> bytes:
    """The three-level tree (type, id, language) and the data behind it."""
    section = bytearray()

    def add_node(node: Mapping[int, object] | bytes) -> int:
        start = len(section)
        if isinstance(node, bytes):
            section.extend(struct.pack("<4I", address + start + 16, len(node), 0, 0) + padded(node, 8))
            return start
        section.extend(struct.pack("<14xH", len(node)) + bytes(8 * len(node)))
        for index, (key, child) in enumerate(sorted(node.items())):
            assert isinstance(child, Mapping | bytes)
            offset = add_node(child)
            struct.pack_into("<2I", section, start + 16 + 8 * index, key, offset)
        return start | 0x80000000

    add_node({kind: {key: {0x409: data} for key, data in items.items()} for kind, items in resources.items()})
    return bytes(section)


def _version_block(key: str, value: bytes | str = b"", children: Sequence[bytes] = ()) -> bytes:
    is_text = isinstance(value, str)
    data = f"{value}\0".encode("utf-16-le") if isinstance(value, str) else value
    body = padded(bytes(6) + f"{key}\0".encode("utf-16-le"), 4) + data
    for child in children:
        body = padded(body, 4) + child
    return (
        struct.pack("<3H", len(body), len(data) // 2 if is_text else len(data), is_text or not data)
        + body[6:]
    )


def version_resource(version: str, strings: Mapping[str, str]) -> bytes:
    major, minor, build, revision = [*map(int, version.split(".")), 0, 0, 0][:4]
    number = (major << 16 | minor, build << 16 | revision)
    fixed = struct.pack("<9I16x", 0xFEEF04BD, 0x10000, *number, *number, 0x3F, 0, 0x40004)
    texts = [_version_block(key, text) for key, text in {"FileVersion": version, **strings}.items()]
    translation = _version_block("Translation", struct.pack("<2H", 0x409, 1200))
    children = [
        _version_block("StringFileInfo", children=[_version_block("040904b0", children=texts)]),
        _version_block("VarFileInfo", children=[translation]),
    ]
    return _version_block("VS_VERSION_INFO", fixed, children)


def api_set_schema(sets: Mapping[str, str]) -> bytes:
    """A version 6 `.apiset` section. `sets` maps a name without `.dll` to its host, or to "" for none."""
    count, factor = len(sets), 31
    values_at, hashes_at, texts_at = 28 + 24 * count, 28 + 44 * count, 28 + 52 * count
    entries, values, texts, hashes = b"", b"", b"", []
    for index, (name, host) in enumerate(sorted(sets.items())):
        key, name_at = name.rpartition("-")[0], texts_at + len(texts)
        entries += struct.pack("<6I", 1, name_at, 2 * len(name), 2 * len(key), values_at + 20 * index, 1)
        values += struct.pack("<5I", 0, 0, 0, name_at + 2 * len(name), 2 * len(host))
        texts += (name + host).encode("utf-16-le")
        hashes.append((sum(ord(c) * factor**power for power, c in enumerate(reversed(key))) % 2**32, index))
    header = struct.pack("<7I", 6, texts_at + len(texts), 0, count, 28, hashes_at, factor)
    return header + entries + values + b"".join(struct.pack("<2I", *pair) for pair in sorted(hashes)) + texts
