"""The PE reader against LLVM's."""

import re
from pathlib import Path

import pytest

from support.compilers import clang
from support.process import execute, tool
from support.runner import LINUX_TREE, built
from support.software import conda_python


def by_file(listing):
    return dict(re.findall(r"^File: (.*)\n((?:(?!File: ).*\n)*)", listing, re.M))


def blocks(text, heading):
    return re.findall(rf"^{heading} {{\n((?:[^}}].*\n)*)", text, re.M)


def field(text, name):
    return re.search(rf"^ *{name}: (.*)", text, re.M)[1]


def llvm_exports(text, data):
    """LLVM 14 does not print forwarders, so their text is read at the address that it gives."""
    start, size = int(field(text, "ExportTableRVA"), 16), int(field(text, "ExportTableSize"), 16)
    sections = re.findall(r"VirtualAddress: (\w+)\n +RawDataSize: \w+\n +PointerToRawData: (\w+)", text)
    shifts = [int(raw, 16) - int(address, 16) for address, raw in sections if int(address, 16) <= start]
    for ordinal, name, address in re.findall(r"^  Ordinal: (\d+)\n  Name: (.*)\n  RVA: (\w+)", text, re.M):
        if rva := int(address, 16):
            at = rva + shifts[-1]
            forwarder = data[at : data.index(0, at)].decode() if start <= rva < start + size else "-"
            yield f"export {ordinal} {name or '-'} {forwarder}"


def llvm_facts(text, data):
    yield f"machine {int(re.search(r'Machine: .*[(](.*)[)]', text)[1], 16):x}"
    yield f"linker {field(text, 'MajorLinkerVersion')}.{field(text, 'MinorLinkerVersion')}"
    yield f"dll {'IMAGE_FILE_DLL ' in text:d}"
    for size, address in re.findall(r"VirtualSize: 0x(\w+)\n +VirtualAddress: 0x(\w+)", text):
        yield f"section {address} {size}".lower()
    for kind, heading in (("import", "Import"), ("delay", "DelayImport")):
        for block in blocks(text, heading):
            dll = field(block, "Name")
            for name, number in re.findall(r"Symbol: (.*) \((\d+)\)", block):
                yield f"{kind} {dll} {name or '#' + number}"
    yield from llvm_exports(text, data)


def llvm_listings(files):
    """LLVM 14 gives up at an export table that has no names. Such files come with `is_whole` False."""
    parts = ["--file-headers", "--sections", "--coff-imports", "--coff-exports"]
    while files:
        output = execute(["llvm-readobj", *parts, *files])
        listings = by_file(output.stdout + "\n")
        assert listings, output
        for file, listing in listings.items():
            yield Path(file), listing, file not in output.stderr
        files = files[len(listings) :]


def assert_readers_agree(files):
    ours = by_file(tool(built(LINUX_TREE, "drivers/pe_list"), *files))
    for file, listing, is_whole in llvm_listings(files):
        facts = set(ours.pop(str(file)).splitlines())
        if not is_whole:
            facts = {fact for fact in facts if not re.match(r"export \d+ - ", fact)}
        assert facts == set(llvm_facts(listing, file.read_bytes())), file
    assert not ours


def pe_files(folder):
    def starts_with_mz(path):
        with path.open("rb") as file:
            return file.read(2) == b"MZ"

    return [path for path in sorted(folder.rglob("*")) if path.is_file() and starts_with_mz(path)]


def test_every_file_of_wines_system32(wine):
    files = pe_files(wine.system32.host)
    assert len(files) > 600
    assert_readers_agree(files)


def test_every_binary_of_a_cpython_built_by_microsofts_compiler():
    files = pe_files(conda_python())
    assert len(files) > 170
    assert_readers_agree(files)


@pytest.mark.parametrize("machine", ["x86", "x64", "arm64"])
def test_what_lld_links_for_each_processor(tmp_path, machine):
    source = """
        __declspec(dllimport) int now(void), later(void), numbered(void);
        void *__stdcall __delayLoadHelper2(void *a, void *b) { return a ? a : b; }
        int f(void) { return now() + later() + numbered(); }
        int g(void) { return 1; }
    """
    imports = {"a.dll": ["now", "numbered @7 NONAME"], "b.dll": ["later"]}
    link = ["/dll", "/noentry", "/delayload:b.dll", "/export:f", "/export:g,@9,NONAME", "/export:h=c.h"]
    file = tmp_path / "linked.dll"
    file.write_bytes(clang(source, machine=machine, imports=imports, link=link))
    assert_readers_agree([file])
    listed = tool(built(LINUX_TREE, "drivers/pe_list"), file).splitlines()
    assert {"import a.dll #7", "delay b.dll later", "export 9 - -", "export 11 h c.h"} <= set(listed)
