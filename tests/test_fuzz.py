"""Each parser takes its seeds, the inputs that once showed a fault, and a seeded run of mutations."""

import pytest
from fuzz.campaign import TARGETS, last_words, run


@pytest.mark.parametrize("name", TARGETS)
def test_a_short_fuzzing_pass(name, tmp_path):
    output = run(name, tmp_path, "-seed=1", "-runs=2000", seconds=2)
    assert output.status == 0, last_words(output)
    assert "DONE" in output.stderr
