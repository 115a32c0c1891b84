"""The runner validates every report and snapshot of the suite. These show that doing so can fail."""

import json
from pathlib import Path

import pytest

from support.pe import Exe
from support.runner import Dllwhy
from support.schemas import validate


def test_the_report_schema_rejects_a_wrong_report(tmp_path: Path) -> None:
    (tmp_path / "app.exe").write_bytes(bytes(Exe(imports=["a.dll"])))
    report = Dllwhy()("check", "--json", tmp_path / "app.exe").json
    finding = report["findings"][0]
    for change in ({"verdict": "maybe"}, {"undeclared": 1}, {"findings": [{**finding, "subject": None}]}):
        with pytest.raises(AssertionError, match="schema/report"):
            validate("report", {**report, **change})


def test_the_snapshot_schema_fits_the_kept_snapshot() -> None:
    snapshot = json.loads((Path(__file__).parents[1] / "data/snapshot-format-1.json").read_text())
    validate("snapshot", snapshot)
    with pytest.raises(AssertionError, match="schema/snapshot"):
        validate("snapshot", {**snapshot, "images": [{"size": 1}]})
