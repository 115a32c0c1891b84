"""Where each fuzz target starts: well-formed inputs that between them use every feature of its format."""

import json
import struct
from collections.abc import Callable, Iterator

from support.cache import REPO
from support.pe import Dll, Exe
from support.pe_tables import api_set_schema
from support.roots import fake_root

MANIFEST = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <assemblyIdentity type="win32" name="App" version="1.0.0.0"/><file name="a.dll"/>
  <dependency optional="yes"><dependentAssembly><assemblyIdentity type="win32" name="Microsoft.VC90.CRT"
    version="9.0.21022.8" processorArchitecture="amd64" publicKeyToken="1fc8b3b9a1e18e3b"/>
  </dependentAssembly></dependency>
</assembly>"""


def pe() -> Iterator[bytes]:
    for machine in ("x86", "x64", "arm64"):
        yield bytes(
            Dll(
                machine=machine,
                imports={"a.dll": ["f", 7], "b.dll": ["g"]},
                delay_imports={"c.dll": ["h", 2]},
                exports=["f", "g", 9],
                forwarders={"h": "b.#7", "i": "c.name"},
                dependent_load_flags=0x800,
                hybrid=machine != "x86",
            )
        )
    yield bytes(Exe(manifest=MANIFEST, version="1.2.3.4", version_strings={"CompanyName": "Example"}))
    yield bytes(Exe(machine="x86", clr_flags=1))
    yield from (b"\x7fELF\2\1\1", b"<!DOCTYPE html>", b"version https://git-lfs", b"PK\3\4", b"!<arch>\n")


def manifest() -> Iterator[bytes]:
    yield MANIFEST.encode()
    yield MANIFEST.replace("UTF-8", "UTF-16").encode("utf-16")
    yield MANIFEST.replace("UTF-8", "windows-1252").replace("App", "é€").encode("cp1252")
    yield (
        b'<configuration><windows><assemblyBinding xmlns="urn:schemas-microsoft-com:asm.v1">'
        b'<probing privatePath="bin;..\\lib"/></assemblyBinding></windows></configuration>'
    )


def api_sets() -> Iterator[bytes]:
    yield api_set_schema({"api-ms-win-core-a-l1-1-0": "kernelbase.dll", "ext-ms-win-b-l1-1-0": ""})
    name = "ms-win-core".encode("utf-16-le")
    yield struct.pack("<10I", 2, 1, 40, len(name), 20, 1, 0, 0, 40, len(name)) + name
    yield struct.pack("<17I", 4, 0, 0, 1, 0, 68, len(name), 0, 0, 40, 0, 1, 0, 0, 0, 68, len(name)) + name


def registry_text() -> Iterator[bytes]:
    root = fake_root()
    yield (root.path / "system.reg").read_bytes()
    root.close()
    yield (
        b'WINE REGISTRY Version 2\n\n[Environment] 1\n#time=1\n@="default"\n"Path"=str(2):"%A%;\\x00e9\\n"\n'
        b'[Software\\\\A\\\\B] 1\r\n"n"=dword:0000001f\n"m"=str(7):"a\\0b\\0"\n"b"=hex(2):41,00,\\\n  00,00\n'
        b'"q"=hex(b):01,00,00,00,00,00,00,00\n[Software\\\\Link] 1\n#link\n"SymbolicLinkValue"=hex(6):5c,00\n'
    )


def logs() -> Iterator[bytes]:
    table = (REPO / "data/logs/patterns.tsv").read_text()
    patterns = [line.split("\t")[3] for line in table.splitlines() if line.count("\t") > 3]
    samples = {"{file}": r"'C:\a b\x.dll'", "{error}": "126", "{status}": "0xc0000135"}
    for number, pattern in enumerate(patterns):
        text = pattern.replace("|", "\r\n")
        for placeholder, sample in samples.items():
            text = text.replace(placeholder, sample)
        text = f'2026-01-01T00:00:00.0Z \x1b[31m  File "C:\\p\\m.py", line 1\n{text} Module not found.\n'
        yield text.encode("utf-16" if number % 8 == 0 else "utf-8")


def journal() -> Iterator[bytes]:
    changes = [
        {"file": r"C:\a\b.dll", "summaries": ["copy"], "before": None, "after": {"size": 1, "crc32": 2}},
        {"variable": "PATH", "before": {"type": "REG_EXPAND_SZ", "text": "%A%"}, "after": None},
    ]
    entry = {"format": 1, "state": "applied", "time": "2026-01-31T12:00:00Z", "subject": "a.exe"}
    yield json.dumps({**entry, "continues": False, "changes": changes}).encode()


def package_records() -> Iterator[bytes]:
    yield b'p/_x.cp312-win_amd64.pyd,sha256=abc,12\r\n"../../a,b.dll",,\r\nm.py,,\np-1.dist-info/RECORD,,\n'
    paths = [{"_path": "Library/bin/a.dll", "size_in_bytes": 3}]
    yield json.dumps({"name": "a", "files": ["Library/bin/a.dll"], "paths_data": {"paths": paths}}).encode()


def gpu_images() -> Iterator[bytes]:
    yield bytes(Dll())


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    seeds.__name__: seeds
    for seeds in (api_sets, gpu_images, journal, logs, manifest, package_records, pe, registry_text)
}
