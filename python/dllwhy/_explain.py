"""Finds the cause of an import that has just failed, from the state of this process."""

import importlib
import os
import tempfile

from ._executable import run

HEADING = "\n\ndllwhy: "
TIME_LIMIT = 30.0


def _report_on(module: str, record: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = os.path.join(folder, "record")
        with open(file, "w", encoding="ascii") as stream:
            stream.write(record)
        done = run(["import", "--observation", file, "--", module], TIME_LIMIT)
    return done.stdout.strip() if done.returncode == 1 else ""


def add_cause(error: ImportError) -> None:
    probe = importlib.import_module("._probe", __package__)
    chain = list(probe.chain_of(error))
    failures = [link for link in chain if isinstance(link, ImportError) and "DLL load failed" in str(link)]
    if not failures or any(HEADING in str(link) for link in chain):
        return
    report = _report_on(failures[-1].name or "extension", probe.record_failure(error))
    if report:
        error.msg = str(error).rstrip() + HEADING + report
        error.args = (error.msg, *error.args[1:])
