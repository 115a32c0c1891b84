"""Reads and edits the text files in which a Wine prefix keeps its registry."""

import re
from collections.abc import Mapping
from pathlib import Path

SYSTEM_ENVIRONMENT = r"HKLM\System\CurrentControlSet\Control\Session Manager\Environment"
USER_ENVIRONMENT = r"HKCU\Environment"
CURRENT_VERSION = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion"
KNOWN_DLLS = r"HKLM\System\CurrentControlSet\Control\Session Manager\KnownDLLs"

FILES = {"HKLM": "system.reg", "HKCU": "user.reg"}


class Expandable(str):
    """A REG_EXPAND_SZ. A plain str is a REG_SZ, an int a REG_DWORD, a list a REG_MULTI_SZ."""


Value = str | int | list[str] | bytes

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}


def _escaped(text: str) -> str:
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H")
    plain = "".join(chr(unit) for unit in units).replace("\\", "\\\\").replace('"', '\\"')
    return re.sub(r"[^ -~]", lambda match: f"\\x{ord(match[0]):04x}", plain)


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(int(match[1], 16)) if match[1] else _ESCAPES.get(match[2], match[2])

    units = re.sub(r"\\(?:x([0-9a-f]{1,4})|(.))", character, text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _format(value: Value) -> str:
    if isinstance(value, int):
        return f"dword:{value:08x}"
    if isinstance(value, bytes):
        return "hex:" + value.hex(",")
    if isinstance(value, list):
        return 'str(7):"' + _escaped("".join(f"{item}\0" for item in value)) + '"'
    return ("str(2):" if isinstance(value, Expandable) else "") + f'"{_escaped(value)}"'


def _parse(text: str) -> Value:
    if text.startswith("dword:"):
        return int(text[6:], 16)
    if text.startswith("hex"):
        return bytes.fromhex(re.sub(r"[,\\\s]", "", text.partition(":")[2]))
    kind, _, quoted = text.partition('"')
    string = _unescaped(quoted[:-1])
    if kind == "str(7):":
        return string.split("\0")[:-1]
    return Expandable(string) if kind == "str(2):" else string


def _locate(prefix: Path, key: str) -> tuple[Path, str, re.Pattern[str]]:
    """The key's file, its heading there, and a pattern for its section, whose group 1 is the values."""
    hive, _, path = key.partition("\\")
    heading = f"[{_escaped(path)}]"
    return prefix / FILES[hive], heading, re.compile(rf"^{re.escape(heading)}.*\n((?:.+\n)*)", re.I | re.M)


def _value_pattern(name: str) -> re.Pattern[str]:
    label = re.escape(f'"{_escaped(name)}"') if name else "@"
    return re.compile(rf"^{label}=((?:.*\\\n)*.*)\n", re.I | re.M)


def read_value(prefix: Path, key: str, name: str) -> Value | None:
    file, _, section_pattern = _locate(prefix, key)
    section = section_pattern.search(file.read_text())
    value = _value_pattern(name).search(section[1]) if section else None
    return _parse(value[1]) if value else None


def write_values(prefix: Path, key: str, values: Mapping[str, Value | None]) -> None:
    file, heading, section_pattern = _locate(prefix, key)
    text = file.read_text()
    if not section_pattern.search(text):
        text += f"\n{heading} 1700000000\n"
    section = section_pattern.search(text)
    assert section
    body = section[1]
    for name, value in values.items():
        body = _value_pattern(name).sub("", body)
        if value is not None:
            body += (f'"{_escaped(name)}"' if name else "@") + f"={_format(value)}\n"
    file.write_text(text[: section.start(1)] + body + text[section.end(1) :])
