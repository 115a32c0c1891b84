"""Runs the C unit tests, so that one command gives one count."""

import os
import re

import pytest

from support.cache import REPO
from support.process import execute
from support.runner import SANITIZER_OPTIONS, built


@pytest.mark.parametrize("name", sorted(path.stem for path in (REPO / "tests/unit").glob("test_*.c")))
def test_unit_program(name, record_property):
    output = execute([built("sanitize", f"unit/{name}")], cwd=REPO, env={**os.environ, **SANITIZER_OPTIONS})
    passed = len(re.findall(r"^\[ +OK \]", output.stdout, re.M))
    assert output.status == 0, output
    assert passed > 0, output
    record_property("unit tests", passed)
