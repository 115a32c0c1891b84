"""Generated broken machines: Wine's loader judges each fix, and undo must bring back every byte."""

import pytest

from support.broken_machines import broken_package, broken_program
from support.fixing import state_of
from support.pythons import install_python
from support.runner import Dllwhy


def fix_and_undo(wine, seeds):
    base = install_python(wine.c / "python")
    for seed in seeds:
        folder = wine.c / "machines" / "one"
        machine = broken_package(seed, folder, base) if seed % 5 < 2 else broken_program(seed, folder)
        dllwhy = Dllwhy(wine, windows=seed % 2 == 1)
        before = state_of(folder)
        assert not machine.loads(wine), seed

        fixed = dllwhy("check", machine.target, *machine.options, "--fix", "--yes", path=machine.path)
        assert fixed.status == 0, f"seed {seed}: {fixed!r}"
        assert machine.loads(wine), f"seed {seed}: {fixed!r}"

        undone = dllwhy("undo")
        assert undone.status == 0, f"seed {seed}: {undone!r}"
        assert state_of(folder) == before, seed
        folder.remove()


def test_a_few_machines(fresh_wine):
    fix_and_undo(fresh_wine, [*range(9), 101])


@pytest.mark.slow
@pytest.mark.parametrize("first", [100, 230, 500, 630])
def test_many_machines(fresh_wine, first):
    fix_and_undo(fresh_wine, range(first, first + 130))
