"""The fixtures that every suite shares. See docs/testing.md."""

import itertools
from collections.abc import Iterator

import pytest

from support.roots import Place, Root, fake_root
from support.runner import Dllwhy
from support.wine import Wine, WineUnavailableError, new_wine

_scratch_numbers = itertools.count(1)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    reports = terminalreporter.stats.get("passed", [])
    counts = [value for report in reports for name, value in report.user_properties if name == "unit tests"]
    if counts:
        terminalreporter.write_line(
            f"{sum(counts)} C unit tests passed; their {len(counts)} programs count below"
        )


def _wine_or_skip() -> Iterator[Wine]:
    try:
        prefix = new_wine()
    except WineUnavailableError as error:
        pytest.skip(f"NOT TESTED: {error}")
    yield prefix
    prefix.close()


@pytest.fixture(scope="session")
def wine() -> Iterator[Wine]:
    """The warm prefix that tests share. Change nothing in it outside `scratch`."""
    yield from _wine_or_skip()


@pytest.fixture
def fresh_wine() -> Iterator[Wine]:
    """A prefix for one test that changes the registry, the profile or Windows. Starting it takes a second."""
    yield from _wine_or_skip()


@pytest.fixture
def scratch(wine: Wine) -> Iterator[Place]:
    """An empty folder on the shared prefix's drive C. Its siblings are empty too, as dllwhy looks there."""
    parent = wine.c / "scratch" / str(next(_scratch_numbers))
    yield (parent / "work").mkdir()
    parent.remove()


@pytest.fixture
def root() -> Iterator[Root]:
    """A minimal Windows for one test of the Linux executable. It needs no Wine."""
    made = fake_root()
    yield made
    made.close()


@pytest.fixture(params=[False, True], ids=["linux", "windows"])
def windows(request: pytest.FixtureRequest) -> bool:
    """Runs the test once for each executable: `Dllwhy(fresh_wine, windows)`."""
    return bool(request.param)


@pytest.fixture
def dllwhy(wine: Wine, windows: bool) -> Dllwhy:
    """Each executable in turn, examining the shared prefix."""
    return Dllwhy(wine, windows)
