"""A double click and a dropped file. Small programs stand in for Explorer and for the browser."""

import time

import pytest

from support import logs, pages
from support.compilers import mingw
from support.process import TIMEOUT
from support.runner import Dllwhy

# Starts the rest of its command line in a console of its own (here without a window), as Explorer does.
STARTER = r"""
#include <windows.h>
int main(void) {
    STARTUPINFOW start = {sizeof start};
    PROCESS_INFORMATION process;
    DWORD status = 100;
    wchar_t *line = wcschr(GetCommandLineW(), L'#') + 2;
    if (CreateProcessW(NULL, line, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL, &start, &process)) {
        WaitForSingleObject(process.hProcess, INFINITE);
        GetExitCodeProcess(process.hProcess, &status);
    }
    return (int)status;
}
"""
BROWSER = r"""
#include <windows.h>
int main(int argc, char **argv) {
    return argc < 2 || !MoveFileA(argv[1], "C:\\opened.html");
}
"""


class Desktop:
    def __init__(self, wine):
        self.wine = wine
        self.opened = (wine.c / "opened.html").host
        self.dllwhy = Dllwhy(wine, windows=True).executable()
        wine.c.fill(
            {
                "shell/explorer.exe": mingw(STARTER),
                "shell/script.exe": mingw(STARTER),
                "browser.exe": mingw(BROWSER),
            }
        )
        wine.set_registry(r"HKLM\Software\Classes\.html", {"": "test.page"})
        wine.set_registry(r"HKLM\Software\Classes\test.page\shell\open\command", {"": r'C:\browser.exe "%1"'})

    def start(self, parent, *line):
        no_builtin = {"WINEDLLOVERRIDES": "explorer.exe=n,b;winedbg.exe=d;winebrowser.exe=d"}
        return self.wine.run(self.wine.c / "shell" / parent, "#", *line, env=no_builtin).status

    def title(self):
        deadline = time.monotonic() + TIMEOUT
        while not self.opened.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        title = self.opened.read_text().split("<title>")[1].split("</title>")[0]
        self.opened.unlink()
        return title


@pytest.fixture
def desktop(fresh_wine):
    return Desktop(fresh_wine)


def test_explorer_gets_a_page(desktop):
    wine = desktop.wine
    assert (
        desktop.start("explorer.exe", desktop.dllwhy, pages.viewer(wine.c / "my app", under_wine=True)) == 1
    )
    assert desktop.title().startswith("viewer.exe fails: zlib.dll")
    assert desktop.start("explorer.exe", desktop.dllwhy, (wine.c / "a.log").write(logs.DPCTL)) == 1
    assert "_sycl_device" in desktop.title()
    desktop.start("explorer.exe", desktop.dllwhy)
    assert desktop.title() == Dllwhy(wine, windows=True)("doctor", "--json").json["summary"]


def test_a_script_a_terminal_and_a_shortcut_with_a_command_get_none(desktop):
    wine = desktop.wine
    program = pages.viewer(wine.c / "app", under_wine=True)
    assert desktop.start("script.exe", desktop.dllwhy, program) == 1
    assert desktop.start("explorer.exe", "cmd.exe", "/c", desktop.dllwhy, program) == 1
    assert desktop.start("explorer.exe", desktop.dllwhy, "check", program) == 1
    assert Dllwhy(wine, windows=True)(program).stdout.startswith("viewer.exe fails")
    assert not desktop.opened.exists()
    assert not list(wine.c.host.glob("users/*/**/dllwhy-*.html"))
