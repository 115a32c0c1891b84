"""Seeded random DLL graphs, folders, flags and process state.

They leave out what Wine is known to do differently, which rules.py covers: an empty PATH entry,
SetDllDirectory(""), manifests, .local, DependentLoadFlags, a trailing dot, and two loaded DLLs of one name.
"""

import random
from typing import SupportsBytes

from support.pe import Dll, Exe

from .kit import HERE, Call, Scenario, add_folder, default_flags, dll_directory, load

FOLDERS = ["app", "cwd", "top", "top/sub", "path1", "path2", "added1", "added2", "set", "elsewhere"]
# Only for a prefix that is thrown away: a test moves what is in these into the Windows folder.
WINDOWS_FOLDERS = ["windows", "windows/system", "windows/system32"]

_SYMBOLS: list[str | int] = ["f", "g", "Zeta", 2, 5]
_SEARCH_FLAGS = [0x100, 0x200, 0x400, 0x800, 0x1000]
_SYSTEM_IMPORTS = [
    ("kernel32.dll", "GetTickCount"),
    ("api-ms-win-core-synch-l1-1-0.dll", "CreateEventW"),
    ("API-MS-Win-Core-File-L1-2-9", "CreateFileW"),
]


class _Graph:
    def __init__(self, seed: int, folders: list[str]) -> None:
        self.random = random.Random(seed)
        self.folders = folders
        self.names = [f"g{seed}{letter}" for letter in "abcdefg"[: self.random.randint(2, 7)]]
        # Most graphs are nearly healthy, so that loads get far enough for the winners to be compared.
        self.fault_rate = self.random.choice([0, 0, 0.02, 0.1])
        self.copy_rate = self.random.choice([0.3, 0.6, 0.9])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def spelled(self, name: str) -> str:
        return self.random.choice([f"{name}.dll"] * 4 + [name, f"{name}.dll".upper()])

    def imports(self, names: list[str], rate: float) -> dict[str, list[str | int]]:
        chosen = [name for name in self.random.sample(names, len(names)) if self.chance(rate)]
        imports = {
            self.spelled(name): self.random.sample(_SYMBOLS, self.random.randint(1, 3)) for name in chosen
        }
        if self.chance(0.15):
            dll, symbol = self.random.choice(_SYSTEM_IMPORTS)
            imports[dll] = [symbol]
        return imports

    def dll(self, index: int) -> bytes | SupportsBytes:
        if self.chance(self.fault_rate):
            unusable = [b"", b"<html>not found</html>" * 9, bytes(Dll())[:300], bytes(Dll(machine="arm64"))]
            return self.random.choice(unusable)
        if self.chance(0.06):
            return Dll(machine="x86", exports=_SYMBOLS)
        earlier, later = self.names[:index], self.names[index + 1 :]
        # Forwarders only point onwards: Wine crashes on a loop.
        forwarders = {
            symbol: f"{self.random.choice(later)}.{self.random.choice(['f', 'g', '#2'])}"
            for symbol in ("f", "g")
            if later and self.chance(0.12)
        }
        return Dll(
            exports=[s for s in _SYMBOLS if s not in forwarders and not self.chance(self.fault_rate)],
            forwarders=forwarders,
            imports={**self.imports(earlier, 0.05), **self.imports(later, 0.35)},
            delay_imports=["absent.dll"] if self.chance(0.1) else [],
        )

    def files(self) -> dict[str, bytes | SupportsBytes]:
        return {
            f"{folder}/{self.random.choice([name, name.upper()])}.dll": self.dll(index)
            for index, name in enumerate(self.names)
            for folder in self.folders
            if self.chance(self.copy_rate) or (folder, index) == ("top", 0)
        }

    def path_entry(self, folder: str) -> str:
        plain = HERE + folder
        forms = [plain + "\\", plain.replace("\\", "/"), f'"{plain}"', f"..\\{folder}", f"%HERE%\\{folder}"]
        return self.random.choice([plain] * 6 + [*forms, f" {plain}", HERE + "nowhere"])

    def search_flags(self, choices: list[int]) -> int:
        return sum(self.random.sample(choices, self.random.randint(1, 3)))

    def state(self) -> list[Call]:
        calls = [add_folder(name) for name in ("added1", "added2") if self.chance(0.5)]
        calls += [dll_directory("set")] if self.chance(0.25) else []
        calls += [default_flags(self.search_flags(_SEARCH_FLAGS[1:]))] if self.chance(0.2) else []
        return self.random.sample(calls, len(calls))

    def request(self, name: str, by_path: bool) -> Call:
        if not by_path:
            flags = self.search_flags(_SEARCH_FLAGS[1:]) if self.chance(0.4) else 0
            return load(self.spelled(name), flags | (0x100 if self.chance(self.fault_rate) else 0))
        if self.chance(0.1):
            return load(f"sub\\{name}.dll", self.random.choice([0, 0x1000]))
        flags = self.random.choice([0, 0x8, 0x8, 0x1100, self.search_flags(_SEARCH_FLAGS)])
        return load(f"{HERE}top\\{self.spelled(name)}", flags | (0x8 if self.chance(self.fault_rate) else 0))


def random_graph(seed: int, windows_folders: bool = False) -> Scenario:
    graph = _Graph(seed, FOLDERS + WINDOWS_FOLDERS if windows_folders else FOLDERS)
    files = graph.files()
    # The first DLL may be asked for by path only while nothing can have loaded another of its name.
    program = Exe(imports=graph.imports(graph.names, 0.4)) if graph.chance(0.25) else Exe()
    calls = graph.state()
    calls.append(graph.request(graph.names[0], by_path=not program.imports and graph.chance(0.75)))
    if graph.chance(0.4):
        calls += [add_folder("elsewhere"), graph.request(graph.random.choice(graph.names), by_path=False)]
    path = [graph.path_entry(name) for name in graph.random.sample(["path1", "path2", "added1"], 3)]
    watch = [f"{name}.dll" for name in graph.names]
    return Scenario(f"graph-{seed}", "a random graph", files, calls, path=path, program=program, watch=watch)
