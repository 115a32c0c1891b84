"""Seeded broken programs and Python packages, each with a cure somewhere on the disk."""

import random
from dataclasses import dataclass, replace

from .pe import Dll, Exe
from .pythons import Python
from .roots import Place
from .wine import Wine

_SUCCESS = 42
_AWKWARD_NAMES = ("lib", "run time", "100%PATH%", "a&b", "it's", "$x", "büyük ş", "库")


@dataclass(frozen=True)
class BrokenMachine:
    target: Place
    options: list[object]  # for `dllwhy check`
    path: list[Place]
    python: Place | None

    def loads(self, wine: Wine) -> bool:
        """By Wine's loader. It lets a missing symbol pass, but says so."""
        command = [self.python, "-B", "-c", "import pkg.ext"] if self.python else [self.target]
        output = wine.run(*command, path=self.path, env={"WINEDEBUG": "-all,warn+module"})
        if "No implementation for gen" in output.stderr:
            return False
        # The generated extension has no PyInit function, which Python notices once it is loaded.
        return "does not define module export" in output.stderr if self.python else output.status == _SUCCESS


def _graph(rng: random.Random) -> tuple[dict[str, list[str]], dict[str, Dll]]:
    """What the target imports, and the right DLLs. Every one of them is needed."""
    names = [f"gen{index}.dll" for index in range(rng.randint(1, 7))]
    needs: dict[str, dict[str, list[str]]] = {user: {} for user in ["target", *names]}
    for index, name in enumerate(names):
        users = ["target", *names[:index]]
        for user in rng.sample(users, rng.randint(1, min(2, len(users)))):
            needs[user][name] = ["f", "new"]
    return needs["target"], {name: Dll(imports=needs[name], exports=["f", "new"]) for name in names}


def _bad_copy(rng: random.Random, good: Dll) -> bytes:
    outdated, other_processor = replace(good, exports=["f"]), replace(good, machine="x86")
    return rng.choice(
        [bytes(outdated), bytes(outdated), bytes(other_processor), bytes(good)[:700], b"<html>"]
    )


def _scatter(
    rng: random.Random, dlls: dict[str, Dll], searched: list[Place], unsearched: list[Place]
) -> None:
    """A right copy of each DLL, at least one of them out of reach, and bad copies all around."""
    lost = rng.choice(list(dlls))
    for name, dll in dlls.items():
        is_in_reach = name != lost and rng.random() < 0.4
        home = rng.choice(searched if is_in_reach else unsearched)
        (home / name).write(dll)
        others = [folder for folder in dict.fromkeys(searched + unsearched) if folder != home]
        for folder in rng.sample(others, rng.randint(0, 2)):
            (folder / (name.upper() if rng.random() < 0.2 else name)).write(_bad_copy(rng, dll))


def broken_program(seed: int, folder: Place) -> BrokenMachine:
    rng = random.Random(seed)
    imports, dlls = _graph(rng)
    program = (folder / "product/bin/app.exe").write(Exe(imports=imports, entry_result=_SUCCESS))
    path = [(folder / f"tools{index}").mkdir() for index in range(2)]
    toolkit = (folder / "toolkit" / rng.choice(_AWKWARD_NAMES)).mkdir()
    unsearched = [program.parent / rng.choice(_AWKWARD_NAMES), folder / "product/lib", toolkit]
    _scatter(rng, dlls, [program.parent, *path], unsearched)
    return BrokenMachine(program, ["--search", toolkit], path, None)


def broken_package(seed: int, folder: Place, base: Python) -> BrokenMachine:
    """No bad copy lies beside the extension: it would be the package's own file, which a fix never edits."""
    rng = random.Random(seed)
    imports, dlls = _graph(rng)
    venv = base.venv(folder / "venv")
    package = (venv.site_packages / "pkg").fill({"__init__.py": "", "ext.pyd": Dll(imports=imports)})
    path = [(folder / "tools").mkdir()]
    toolkit = (folder / "toolkit" / rng.choice(_AWKWARD_NAMES)).mkdir()
    unsearched = [package / rng.choice(_AWKWARD_NAMES), venv.prefix / "Library/bin", toolkit, *path]
    _scatter(rng, dlls, unsearched, unsearched)
    return BrokenMachine(package / "ext.pyd", ["--search", toolkit, "--python", venv.exe], path, venv.exe)
