"""The source keeps the shape that the docs draw."""

import re
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SOURCES = sorted((PROJECT / "src").rglob("*.[ch]"))
PORTABLE_HEADER = re.compile(
    r"(std\w+|string|ctype|inttypes|limits|setjmp|time|expat|jansson|zip|zlib|sanitizer/\w+)\.h"
)


def folder_of(source):
    return source.relative_to(PROJECT / "src").parts[0]


def first_column(page):
    return re.findall(r"^\| `([a-z-]+)` \|", (PROJECT / "docs" / page).read_text(), re.MULTILINE)


def finding_codes():
    lines = (PROJECT / "data/findings.tsv").read_text().splitlines()
    return [line.split("\t")[0] for line in lines if not line.startswith("#")][1:]


def test_a_folder_includes_only_those_before_it():
    order = first_column("architecture.md")
    assert {folder_of(source) for source in SOURCES} <= set(order)
    upward = [
        (source.name, included)
        for source in SOURCES
        for included in re.findall(r'^#include "(\w+)/', source.read_text(), re.MULTILINE)
        if order.index(included) > order.index(folder_of(source))
    ]
    assert upward == []


def test_only_the_platform_layer_includes_system_headers():
    strays = [
        (source.name, header)
        for source in SOURCES
        if folder_of(source) != "platform"
        for header in re.findall(r"^#include <(.+)>", source.read_text(), re.MULTILINE)
        if not PORTABLE_HEADER.fullmatch(header)
    ]
    assert strays == []


def test_the_docs_list_every_finding_code():
    assert first_column("findings.md") == finding_codes()


def test_links_between_the_docs_lead_somewhere():
    pages = [*PROJECT.glob("*.md"), *(PROJECT / "docs").rglob("*.md")]
    broken = [
        (page.name, target)
        for page in pages
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
        if not (page.parent / target).exists()
    ]
    assert broken == []
