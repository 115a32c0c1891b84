"""When any one allocation fails, the library gives an error and leaks nothing: tests/starve/starve.c."""

import os
import re

import pytest

from support import scenarios
from support.process import execute
from support.runner import Dllwhy, built

NAMES = ["check", "folder", "tree", "info", "which", "import", "explain", "doctor", "wheel", "save", "replay"]


@pytest.mark.parametrize("limit", [50, pytest.param(100_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", NAMES)
def test_each_allocation_fails_in_turn(root, name, limit):
    lines = scenarios.commands(root)
    snapshot = root.path / "snapshot.json"
    lines["save"] = [*lines["which"], f"--save={snapshot}"]
    lines["replay"] = ["replay", snapshot]
    if name == "replay":
        Dllwhy()(*lines["save"])
    output = execute(
        [built("sanitize", "starve"), limit, *lines[name]],
        # The program counts bytes itself. Without TZ, each of libzip's dates makes the C library allocate.
        env={"PATH": os.defpath, "TZ": "UTC0", "ASAN_OPTIONS": "detect_leaks=0"},
        timeout=3000,
    )
    assert output.status == 0, output.stderr
    print(output.stdout)
    assert min(map(int, re.findall(r"\d+", output.stdout))) > 10
