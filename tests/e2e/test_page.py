"""`--format html`, in headless Chromium."""

import re

import pytest

from support import logs, pages
from support.browser import EXECUTABLE, Browser
from support.gpu_machines import add_cuda, add_nvidia
from support.pe import Dll, Exe
from support.runner import Dllwhy

CHAIN = ["viewer.exe", "render.dll", "libpng16.dll", "zlib.dll"]
SELECTED = '.row[aria-selected="true"] .name'


@pytest.fixture(scope="module")
def browser():
    if not EXECUTABLE:
        pytest.skip("NOT TESTED: Chromium is not installed")
    started = Browser()
    yield started
    started.close()


@pytest.fixture
def show(browser, root, tmp_path):
    """Opens a command's page. No page may meet an error or ask for anything but itself."""
    file = tmp_path / "report.html"

    def run(*arguments, dllwhy=None, stdin="", **looks):
        file.write_bytes((dllwhy or Dllwhy(root))(*arguments, "--format", "html", stdin=stdin).raw)
        browser.open(file, **looks)
        return browser

    yield run
    assert browser.problems == []
    assert browser.requests == [file.as_uri()]


def test_the_page_opens_on_the_fault(show, dllwhy, scratch):
    page = show("check", pages.viewer(scratch, under_wine=True), dllwhy=dllwhy)
    assert page.texts("h1")[0].startswith("viewer.exe fails: zlib.dll")
    assert page.texts(".chain button") == page.texts(".node.bad b") == CHAIN
    assert page.evaluate("document.querySelectorAll('path.bad').length") == len(CHAIN) - 1
    assert page.texts(".node.fault b") == page.texts(SELECTED) == page.texts("#details h3") == ["zlib.dll"]
    assert page.texts(".steps code")[0] == str(scratch / "zlib.dll")
    assert set(page.texts(".steps .pill")) == {"not found"}


def test_windows_own_modules_are_folded_away_until_asked_for(show, root):
    page = show("check", pages.viewer(root.c / "app"))
    assert "kernel32.dll" not in page.texts(".node b") + page.texts(".row .name")
    page.click("#show-system")
    assert "kernel32.dll" in page.texts(".node b")
    assert "kernel32.dll" in page.texts(".row .name")


def test_a_module_shows_its_version_imports_and_exports(show, root):
    page = show("check", pages.viewer(root.c / "app"))
    page.click(".chain button:nth-child(3)")
    assert "1.6.47.0" in page.texts("#details dd")
    assert page.texts(".imports summary button") == ["zlib.dll", *pages.SYSTEM]
    page.click("#details > details:last-child > summary")
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    assert sorted(page.texts("#details > details:last-child code")) == [
        "png_create_read_struct",
        "png_read_image",
        "png_set_cicp",
    ]


def test_a_missing_function_is_marked_and_other_users_of_its_dll_are_not(show, root):
    files = {
        "app.exe": Exe(imports=["fine.dll", "new.dll"]),
        "fine.dll": Dll(imports=["old.dll"]),
        "old.dll": Dll(),
    }
    folder = (root.c / "app").fill({**files, "new.dll": Dll(imports={"old.dll": ["f", "g"]})})
    page = show("check", folder / "app.exe")
    assert page.texts(".node.bad b") == ["app.exe", "new.dll", "old.dll"]
    page.click(".chain button:nth-child(2)")
    assert page.texts(".symbols .bad") == ["g is missing"]


def test_copy_puts_the_command_on_the_clipboard(show, root):
    page = show("check", pages.viewer(root.c / "app"))
    page.click(".command button")
    page.evaluate("""new Promise(done => {
        const poll = () => document.getElementById("announcer").textContent ? done() : setTimeout(poll, 10);
        poll();
    })""")
    page.press("/")
    page.paste()
    assert page.evaluate("document.getElementById('search').value") == r"copy C:\app\codecs\zlib.dll C:\app"


def test_everything_works_by_keyboard(show, root):
    page = show("check", pages.viewer(root.c / "app"))
    page.press("/", *"CICP")
    assert page.texts(".row .name") == ["render.dll", "libpng16.dll"]
    page.press("Enter", "ArrowDown")
    assert page.texts("#details h3") == page.texts(".node[aria-current] b") == ["libpng16.dll"]
    assert page.texts("#details mark") == ["png_set_cicp"]

    page = show("check", root.c / "app/viewer.exe")
    for _ in range(20):
        page.press("Tab")
        if page.evaluate("document.activeElement.matches('.node')"):
            break
    page.press("ArrowLeft", "ArrowLeft", "ArrowDown")
    assert page.texts(SELECTED) == page.texts(".node:focus b") == ["widgets.dll"]
    page.press("Tab", "Tab", "ArrowRight", "ArrowRight", "ArrowDown")
    assert page.texts(SELECTED) == ["harfbuzz.dll"]
    page.press("Home", "ArrowLeft")
    assert page.texts(".row .name") == ["viewer.exe"]


CONTRAST = """(() => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3)
        .map(part => ((part / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
    const ground = element => {
        const colour = getComputedStyle(element).backgroundColor;
        return colour.startsWith("rgba") ? ground(element.parentElement) : colour;
    };
    const ratios = [...document.querySelectorAll("header *, main *")]
        .filter(element => [...element.childNodes].some(node => node.data?.trim()))
        .map(element => light(getComputedStyle(element).color) / light(ground(element)));
    return [light(ground(document.body)), Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)))];
})()"""


@pytest.mark.parametrize("dark", [False, True])
def test_both_looks_are_legible_and_fit_a_narrow_window(show, root, dark):
    page = show("check", pages.viewer(root.c / "app"), dark=dark, size=(400, 800))
    background, contrast = page.evaluate(CONTRAST)
    assert (background < 0.5) == dark
    assert contrast >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.click("#theme")
    assert (page.evaluate(CONTRAST)[0] < 0.5) != dark


def test_names_that_look_like_markup_stay_text(show, root):
    names = ["<script>alert(1)<.dll", "<img src=x onerror=alert(1)>.dll", "<!--<script>.dll", "a&amp;\"'.dll"]
    attack = "</script><script>alert(1)</script><!--data-->"
    library = Dll(
        imports=names, exports=["f", attack], version="1.0.0.0", version_strings={"CompanyName": attack}
    )
    folder = (root.c / "app").fill({"<b>.exe": Exe(imports=["a.dll", "x\u202e.dll"]), "a.dll": library})
    page = show("check", folder / "<b>.exe", "-v")
    assert set(page.texts(".node.fault b")) == {*names, r"x\u202e.dll"}
    assert page.evaluate("document.title").startswith("<b>.exe fails")
    page.press("/", *"</script>")
    assert attack in page.texts("#details dd")
    assert page.texts("#details mark") == [attack]
    assert page.evaluate("[document.scripts.length, document.images.length]") == [2, 0]


def test_two_thousand_modules_make_no_more_elements_than_a_few(show, root):
    page = show("check", pages.large(root.c / "app"))
    assert re.match(r"2,00\d modules", page.texts("#totals")[0])
    assert page.texts(".node.bad b") == page.texts(".chain button")
    page.click(".node.more")
    page.press("/", *"part")
    assert page.texts("#matches") == ["2,000 modules found"]
    page.press("Enter", "End", "ArrowUp")
    assert page.texts(SELECTED) == page.texts(".node[aria-current] b") == ["part1998.dll"]
    assert page.evaluate("document.querySelectorAll('*').length") < 800


def test_doctors_page_lists_its_checks_and_steps(show, root):
    add_nvidia(root)
    add_cuda(root, "12.4")
    report = Dllwhy(root)("doctor", "pycuda", "--json").json
    page = show("doctor", "pycuda")
    assert page.texts(".checks .pill") == [check["status"] for check in report["checks"]]
    assert len(page.texts(".todo > li")) == len(report["steps"]) > 0


def test_a_comparison_is_a_table(show, root, tmp_path):
    program = pages.viewer(root.c / "app")
    Dllwhy(root)("check", program, "--save", tmp_path / "bad.json")
    (root.c / "app/zlib.dll").write(Dll())
    Dllwhy(root)("check", program, "--save", tmp_path / "good.json")
    page = show("replay", tmp_path / "good.json", tmp_path / "bad.json", dllwhy=Dllwhy())
    assert page.texts("tr.bad > th") == ["zlib.dll"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["explain"], "dllwhy import dpctl"),
        (["explain", "dll-shadowed"], "never tries a second"),
        (["info", r"C:\app\libpng16.dll"], "1.6.47.0"),
        (["which", "zlib.dll"], "Where Windows looked"),
        (["tree", r"C:\app\widgets.dll"], "harfbuzz.dll"),
        (["check", r"C:\app"], "zlib.dll"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_every_kind_of_report_has_a_page(show, root, arguments, words):
    pages.viewer(root.c / "app")
    assert words in show(*arguments, stdin=logs.DPCTL).evaluate("document.body.innerText")
