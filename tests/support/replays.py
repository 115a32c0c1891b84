"""Makes every diagnosis in the suite save a snapshot, and demands that it replays to the same findings."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .process import Output
from .roots import USER

# The commands that take --save.
DIAGNOSING = {"check", "import", "run", "explain", "doctor", "devices", "tree", "which", "info"}
# With these, the report is not the diagnosis that is saved, or there is none.
_OTHERWISE = {"--save", "--fix", "--help", "-h", "--version"}
_NOTICE = re.compile(r"dllwhy: saved .*\n")
_NAMES = re.compile(rf"\b(USERNAME\d*|USERNA~\d+|COMPUTERNAME\d*|{USER})\b")


def can_be_saved(arguments: Sequence[str]) -> bool:
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    options = {argument.partition("=")[0] for argument in own}
    return bool(own) and own[0] in DIAGNOSING and not options & _OTHERWISE


def drop_notice(output: Output) -> None:
    output.stderr = _NOTICE.sub("", output.stderr)


def _anonymous(value: object) -> object:
    """The same value with every profile's name levelled, so that it equals its redacted form."""
    text = re.sub(r"(?i)((?:users|home)(?:\\\\|/)+)[^\\/\"]+", r"\1NAME", json.dumps(value, indent=0))
    return json.loads(_NAMES.sub("NAME", text))


def check_replay(original: Output, report: dict[str, Any] | None, snapshot: Path, replayed: Output) -> None:
    """`report` is the original's JSON, if it printed any."""
    told = f"the snapshot does not replay to the same result\n=== original: {original!r}=== replay: {replayed!r}"
    assert replayed.status == original.status, told
    again = json.loads(replayed.raw)
    assert "unanswered" not in again, f"the snapshot does not say {again['unanswered']}"
    conclusion = json.loads(snapshot.read_bytes())["conclusion"]
    causes = [[finding["code"], finding["subject"]] for finding in again["findings"]]
    assert (again["verdict"], causes) == (conclusion["verdict"], conclusion.get("causes", [])), told
    if report:
        assert _anonymous(again["findings"]) == _anonymous(report["findings"]), told
