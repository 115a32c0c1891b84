"""Running a child on Windows. tests/unit/test_child.c does the same for Linux."""

import json

import pytest

from support.puppet import puppet
from support.runner import built


@pytest.fixture
def child(wine, scratch):
    scratch.fill({"child.exe": built("windows", "drivers/child").read_bytes(), "a b/puppet.exe": puppet()})

    def run(*arguments, program="a b/puppet.exe", limit=0, input_size=0):
        # Wine hands its own standard error to every process, so a pipe would wait for the last of them.
        output = wine.run(
            scratch / "child.exe", limit, input_size, scratch, scratch / program, *arguments, pipes=False
        )
        result = json.loads(output.raw)
        return result | {"lines": result["output"].splitlines()}

    return run


def test_arguments_environment_folder_and_status_arrive(child, scratch):
    words = ["", "a b", 'q"q', "end\\", "a b\\", '\\"', "%PATH%&ü"]
    says = [part for word in words for part in ("say", word)]
    result = child(*says, "variable", "GIVEN", "folder", "exit", 7)
    assert (result["end"], result["status"]) == ("exited", 7)
    assert result["lines"] == [*words, "é", str(scratch)]


def test_full_pipes_do_not_deadlock(child):
    result = child("flood", 500_000, "echo", input_size=700_000)
    assert (len(result["errors"]), len(result["output"])) == (500_000, 700_000)
    assert child(input_size=700_000)["end"] == "exited"


def test_a_crash_and_a_failed_start_have_reasons(child):
    result = child("say", "last words", "crash", "0xC0000005")
    assert (result["end"], result["reason"]) == ("crashed", "an invalid memory access (0xC0000005)")
    assert result["lines"][0] == "last words"
    result = child(program="absent.exe")
    assert (result["end"], result["status"]) == ("not started", 2)


def test_a_grandchild_that_holds_the_pipes_is_left_running(child, scratch):
    assert child("start", "puppet.exe await go hold done", "say", "bye")["lines"] == ["bye"]
    assert child("hold", "go", "await", "done")["end"] == "exited"


def test_the_time_limit_ends_all_that_the_child_started(child, scratch):
    assert (
        child("start", "puppet.exe hold held await never", "await", "never", limit=1500)["end"] == "timed out"
    )
    if (scratch / "held").host.exists():
        assert child("await-release", "held", limit=60_000)["end"] == "exited"


def test_a_batch_file_takes_its_arguments_as_text(child, scratch):
    scratch.fill({"a b/pass.cmd": b'@"%~dp0puppet.exe" %*\r\n'})
    assert child("say", "x & echo y", program="a b/pass.cmd")["lines"] == ["x & echo y"]
