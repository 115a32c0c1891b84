"""`--format markdown` and `--format dot`, read back by a CommonMark parser and by Graphviz."""

import json

import pytest
from markdown_it import MarkdownIt

from support import logs, pages
from support.pe import Dll, Exe
from support.process import execute
from support.runner import Dllwhy

HOSTILE = ["<img src=x>.dll", "[a](b) `c`.dll", "**@team** #1 www.a.example.dll", 'q"&amp;.dll', "``` .dll"]


def markdown(dllwhy, *arguments, **keywords):
    return dllwhy(*arguments, "--format", "markdown", **keywords).stdout


def drawing(root, *arguments, stdin=""):
    """The lines of text in each box, and the edges as (tail, head, colour)."""
    source = Dllwhy(root)(*arguments, "--format", "dot", stdin=stdin).raw
    output = execute(["dot", "-Tjson"], stdin=source)
    assert (output.status, output.stderr) == (0, "")
    graph = json.loads(output.raw)
    boxes = [
        [step["text"] for step in node["_ldraw_"] if "text" in step] for node in graph.get("objects", [])
    ]
    return boxes, [
        (boxes[edge["tail"]][0], boxes[edge["head"]][0], edge["color"]) for edge in graph.get("edges", [])
    ]


def test_markdown_has_the_verdict_the_cause_and_the_command(dllwhy, scratch):
    tokens = MarkdownIt().parse(markdown(dllwhy, "check", pages.viewer(scratch, under_wine=True)))
    assert (tokens[0].tag, tokens[1].content[:20]) == ("h3", "`viewer.exe` fails: ")
    blocks = [token.content for token in tokens if token.type == "fence"]
    assert blocks[0] == f"copy {scratch / 'codecs/zlib.dll'} {scratch}\n"
    assert str(scratch / "zlib.dll") in blocks[-1]


def test_names_in_markdown_stay_text(root):
    program = (root.c / "app.exe").write(Exe(imports=HOSTILE))
    tokens = MarkdownIt().parse(markdown(Dllwhy(root), "check", program, "-v"))
    inline = [child for token in tokens for child in token.children or []]
    assert {token.type for token in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert not set("".join(token.content for token in inline if token.type == "text")) & set("<@#[*`")
    assert all(name in "".join(token.content for token in inline) for name in HOSTILE if "`" not in name)
    assert {token.content.strip() for token in tokens if token.type == "html_block"} == {
        "<details><summary>Where Windows looked</summary>",
        "</details>",
    }


@pytest.mark.parametrize("command", ["check", "tree", "info", "doctor"])
def test_markdown_holds_no_name_and_no_secret(root, command):
    program = pages.viewer(root.c / "Users/Lovelace/app")
    variables = {
        "USERNAME": "Lovelace",
        "HF_TOKEN": "hunter2-hunter2",
        "CUDA_PATH": r"C:\Users\Lovelace\cuda",
    }
    root.set_registry(r"HKCU\Environment", {**variables, "PATH": r"C:\hunter2-hunter2\bin"})
    text = markdown(Dllwhy(root), command, "cuda" if command == "doctor" else program, "-v")
    assert "C:\\Users\\" in text
    assert "lovelace" not in text.lower()
    assert "hunter2" not in text


@pytest.mark.parametrize("name", ["ada", "Jürgen O'Neil"])
def test_a_name_in_someone_elses_log_is_replaced_too(name):
    text = markdown(Dllwhy(), "explain", stdin=logs.DPCTL.replace("ada", name))
    assert "add_dll_directory" in text
    assert not any(part in text for part in ("\\ada", "rgen", "Neil"))


def test_dot_marks_the_failing_path_and_folds_windows_away(root):
    program = pages.viewer(root.c / "app")
    boxes, edges = drawing(root, "check", program)
    assert ["zlib.dll", "not where Windows looks"] in boxes
    assert [edge[:2] for edge in edges if edge[2] == "#c2262e"] == [
        ("viewer.exe", "render.dll"),
        ("render.dll", "libpng16.dll"),
        ("libpng16.dll", "zlib.dll"),
    ]
    assert "kernel32.dll" not in [box[0] for box in boxes]
    assert "kernel32.dll" in [box[0] for box in drawing(root, "check", program, "-v")[0]]


def test_dot_keeps_names_and_circles(root):
    files = {
        "app.exe": Exe(imports=["a.dll"]),
        "a.dll": Dll(imports=["b.dll"]),
        "b.dll": Dll(imports=["a.dll", *HOSTILE]),
    }
    boxes, edges = drawing(root, "check", (root.c / "n").fill(files) / "app.exe")
    assert [box[0] for box in boxes] == [*files, *HOSTILE]
    assert ("b.dll", "a.dll") in [edge[:2] for edge in edges]


def test_dot_draws_the_chain_that_a_log_tells(root):
    _, edges = drawing(root, "explain", stdin=logs.MESSAGES["wine"].text)
    assert [edge[:2] for edge in edges] == [("app.exe", "a.dll"), ("a.dll", "b.dll")]
