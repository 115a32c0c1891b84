"""The HTML report of 2,000 modules: its size, and how long it takes to make, open and use."""

import time

from harness import measure, show
from support import pages
from support.browser import Browser
from support.cache import temporary_folder
from support.roots import fake_root
from support.runner import built

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def time_keys(browser: Browser, keys: list[str]) -> str:
    start = time.perf_counter()
    for key in keys:
        browser.press(key)
        browser.evaluate(PAINTED)
    return f"{(time.perf_counter() - start) / len(keys) * 1000:.0f} ms"


def main() -> None:
    root, browser, file = fake_root(), Browser(), temporary_folder() / "report.html"
    program = pages.large(root.c / "app")
    command = [built("linux"), "check", program, "--root", root.path, "--format", "html", "-o", file]
    show("check, with the page", measure(command, status=1, runs=5))
    show("size of the page", f"{file.stat().st_size / 1e6:.1f} MB")
    start = time.perf_counter()
    browser.open(file)
    browser.evaluate(PAINTED)
    show("opening it in headless Chromium", f"{(time.perf_counter() - start) * 1000:.0f} ms")
    show("a key in the search box, until painted", time_keys(browser, list("/function1")))
    show("a step in the tree, until painted", time_keys(browser, ["Enter"] + ["ArrowDown"] * 19))
    browser.close()
    root.close()


if __name__ == "__main__":
    main()
