"""The catalogue against the vendors' Windows wheels. Only their directories are read."""

import csv
import fnmatch
import io
import re
import sys
import urllib.request
import zipfile
from pathlib import PurePosixPath

import pytest

from support.cache import REPO
from support.process import tool


def rows_from_wheels():
    lines = (REPO / "data/catalogue/dlls.tsv").read_text().splitlines()
    rows = csv.DictReader(
        (line for line in lines if not line.startswith("#")), delimiter="\t", quoting=csv.QUOTE_NONE
    )
    return [
        pytest.param(row, id=f"{row['pip']}:{row['names'].split()[0]}")
        for row in rows
        if row["source"] == "wheel"
    ]


class RemoteFile(io.RawIOBase):
    def __init__(self, url):
        self.url, self.position = url, 0
        with self.request(0, 1) as answer:
            self.size = int(answer.headers["Content-Range"].partition("/")[2])

    def request(self, start, end):
        answer = urllib.request.urlopen(
            urllib.request.Request(self.url, headers={"Range": f"bytes={start}-{end - 1}"})
        )
        if answer.status != 206:
            pytest.skip("NOT TESTED: the package index does not serve parts of files")
        return answer

    def seek(self, offset, whence=io.SEEK_SET):
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def read(self, size=-1):
        with self.request(self.position, self.size if size < 0 else self.position + size) as answer:
            data = answer.read()
        self.position += len(data)
        return data


def wheel_url(requirement):
    """The newest Windows wheel that fits, from the links that pip finds. Nothing is downloaded."""
    name, _, versions = requirement.partition("==")
    options = ["-vv", "--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:"]
    log = tool(sys.executable, "-m", "pip", "index", "versions", *options, name)
    links = re.findall(r"Found link (http\S+?\.whl)\S* .*version: ([\d.]+)$", log, re.MULTILINE)
    fitting = [(url, version) for url, version in links if fnmatch.fnmatch(version, versions or "*")]
    assert fitting, f"{requirement} has no Windows wheel"
    return max(fitting, key=lambda link: [int(number) for number in link[1].split(".")])[0]


@pytest.mark.slow
@pytest.mark.parametrize("row", rows_from_wheels())
def test_the_wheel_holds_the_dlls_in_that_folder(row):
    with zipfile.ZipFile(RemoteFile(wheel_url(row["pip"]))) as wheel:
        installed = [PurePosixPath(re.sub(r"^[^/]+\.data/\w+/", "", name)) for name in wheel.namelist()]
    names = [path.name for path in installed if str(path.parent) == row["folder"].replace("\\", "/")]
    patterns = re.sub("[{}]", "", row["names"]).split()
    assert [pattern for pattern in patterns if not fnmatch.filter(names, pattern)] == []
