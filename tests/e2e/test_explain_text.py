"""`explain` on logs from another machine: what the text alone gives."""

import functools
import gzip
import json
import random
import re
import textwrap

import pytest

from support import logs
from support.cache import REPO
from support.pe import Dll
from support.runner import Dllwhy


def explain(log, *options):
    return Dllwhy()("explain", "--json", *options, stdin=log)


def commands(finding):
    return [fix["command"] for fix in finding["fixes"]]


def rows(table):
    lines = [line for line in (REPO / "data" / table).read_text().splitlines() if not line.startswith("#")]
    return [dict(zip(lines[0].split("\t"), line.split("\t"), strict=False)) for line in lines[1:]]


@pytest.mark.parametrize("name", logs.MESSAGES)
def test_each_kind_of_message_gives_its_one_cause(name):
    message = logs.MESSAGES[name]
    result = explain(f"starting\n{message.text}\ndone\n")
    assert (result.status, result.json["basis"]) == (3 if message.is_warning else 1, "log")
    assert result.causes() == [(message.code, message.subject)]
    assert result.finding(message.code)["fixes"]


FORMS = {
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be-without-mark": lambda text: text.encode("utf-16-be"),
    "utf-8-with-mark": lambda text: text.encode("utf-8-sig"),
    "colours": lambda text: re.sub(r"(\w{4})", "\x1b[1;31m\\1\x1b[0m", text),
    "colours-shown": lambda text: re.sub(r"(\w{4})", "←[2m\\1←[0m", text),
    "wide-blanks": lambda text: text.replace(" ", "&ensp;"),
    "stamps": lambda text: re.sub(r"(?m)^", "2026-03-01T10:20:30.1234567Z ", text),
    "quoted-mail": lambda text: re.sub(r"(?m)^", "> ", text),
    "from-a-web-page": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "one-line": lambda text: " ".join(text.splitlines()),
    "json": lambda text: json.dumps({"log": text}),
    "cut-at-80-columns": lambda text: re.sub(r"(.{80})", "\\1\n", text),
    "wrapped": lambda text: "\n".join(
        "\n".join(textwrap.wrap(line, 70, drop_whitespace=False, break_long_words=False))
        for line in text.splitlines()
    ),
}


ALL_MESSAGES = f"\n{'other output ' * 40}\n".join(message.text for message in logs.MESSAGES.values())


@functools.cache
def causes_of_all_messages():
    return explain(ALL_MESSAGES).causes()


@pytest.mark.parametrize("form", FORMS)
def test_a_log_reads_the_same_however_it_was_saved(form):
    assert len(causes_of_all_messages()) > 30
    result = Dllwhy(replays=False)("explain", "--json", stdin=FORMS[form](ALL_MESSAGES))
    assert result.causes() == causes_of_all_messages()


@pytest.mark.parametrize(
    ("sentence", "encoding", "code"),
    [
        ("Belirtilen modül bulunamadı.", "cp1254", "dll-missing"),
        ("La procédure spécifiée est introuvable.", "cp850", "symbol-missing"),
        ("Не найден указанный модуль.", "cp866", "dll-missing"),
        ("找不到指定的程序。", "gbk", "symbol-missing"),
        ("指定されたモジュールが見つかりません。", "cp932", "dll-missing"),
        ("지정된 모듈을 찾을 수 없습니다.", "utf-16", "dll-missing"),
        ("%1 ei ole kelvollinen Win32-sovellus.", "utf-8", "bad-image"),
        ("ไม่พบโมดูลที่ระบุ", "cp874", "load-failed"),
    ],
)
def test_windows_may_speak_any_language(sentence, encoding, code):
    result = explain(logs.failed_import(r"C:\w\a.py", "_ext", sentence).encode(encoding))
    assert result.errors == [(code, "_ext")]


@pytest.mark.parametrize(
    "text",
    [
        "Error {}: could not load a.dll",
        "Error code {}. Failed to load C:\\app\\a.dll",
        "error {} - Unable to load library 'a.dll'",
        "Could not load 'a.dll': {}",
        "Failed to load plugin a.dll: {}.\nExiting",
        "Error 1114: could not load a.dll: Windows error {}",
    ],
)
@pytest.mark.parametrize(
    ("number", "code"), [(126, "dll-missing"), (127, "symbol-missing"), (193, "bad-image")]
)
def test_the_error_number_may_stand_on_either_side(text, number, code):
    assert explain(text.format(number)).causes() == [(code, "a.dll")]


@pytest.mark.parametrize(
    "text",
    [
        "Error 5: could not load a.dll",
        "make: Error 127\nCould not load a.dll",
        "Could not load a.dll: 193 more tries follow",
        "Could not load a.dll: 3",
    ],
)
def test_a_programs_own_number_is_no_error_of_windows(text):
    assert explain(text).causes() == [("load-failed", "a.dll")]


@pytest.mark.parametrize(
    "success", ["Loaded a.dll", "[info] loaded a.dll", "a.dll loaded successfully", "Loading a.dll... OK"]
)
def test_a_dll_that_has_loaded_is_not_blamed(success):
    assert explain(f"{success}\nThe specified module could not be found").causes() == [("dll-missing", "DLL")]
    assert explain("Not loaded a.dll\nThe specified module could not be found").causes() == [
        ("dll-missing", "a.dll")
    ]


@pytest.mark.parametrize(
    "name", [name for row in rows("logs/errors.tsv") for name in row["names"].split() if name != "-"]
)
def test_the_name_of_a_status_is_a_guess_in_a_sentence_and_no_error_in_source_code(name):
    assert explain(f"all that I get is {name} when it starts").causes("warning") == [("load-failed", "DLL")]
    assert explain(f"Windows gives me {name} when it starts").errors == explain(name).errors != []
    for code in f"case {name}:", f"#define {name} 1", f"if (x == {name}) retry();", f"return {name};":
        assert explain(f"// status.h\n{code}").errors == []


@pytest.mark.parametrize(
    "text",
    [
        "DLL a.dll failed to find function MFStartup",
        "Failed to resolve symbol MFStartup in a.dll",
        "Failed to load function MFStartup from a.dll",
        "Missing export MFStartup in a.dll",
        "MFStartup not found in a.dll",
        "Cannot find 'MFStartup' in 'a.dll'",
        "Failed to load MFStartup from a.dll.",
        "a.dll is not usable because the 'MFStartup' symbol could not be found.",
    ],
)
def test_a_function_that_is_missing_is_no_missing_dll(text):
    assert explain(text).json["findings"][0]["message"].endswith("a.dll lacks the function MFStartup")
    assert "lacks" not in explain("Error in function MFStartup of a.dll").json["summary"]


@pytest.mark.parametrize(
    "text",
    [
        "Funktion Init in a.dll nicht gefunden",
        "No se encontró la función Conectar en a.dll",
        "Функция Init не найдена в библиотеке a.dll",
        "在 a.dll 中找不到函数 Init",
        "a.dll に関数 Init が見つかりません",
    ],
)
def test_a_word_for_a_function_in_any_language_shows_what_was_not_found(text):
    assert explain(text).json["findings"][0]["message"].endswith("a.dll lacks a function")


def test_a_dll_that_is_missing_a_function_is_not_missing():
    assert explain("a.dll is missing the function SDL_GetTicks64").causes() == [("symbol-missing", "a.dll")]


@pytest.mark.parametrize(
    "text",
    [
        "a.dll is missing MySQL Workbench",
        "Die Funktion kann nicht ausgeführt werden, da a.dll fehlt",
        "Exit code 127 - a.dll is missing",
        "Loaded C:\\app\\models\nCould not locate a.dll",
        "Loaded library C:\\app\\model.bin but could not find a.dll",
        "DllRegisterServer succeeded.\nUnable to load DLL 'a.dll' (0x8007007E)",
        '{"log": "Failed to load a.dll.\\n"}\n{"log": "The specified module could not be found.\\n"}',
        '"message": "Could not find C:\\temp\\native\\a.dll"',
    ],
)
def test_words_near_by_do_not_hide_a_missing_dll(text):
    assert explain(text).causes() == [("dll-missing", "a.dll")]


def test_a_russian_phrase_may_begin_a_sentence():
    for first in "Нн":
        assert explain(f"{first}е удалось загрузить a.dll").causes() == [("load-failed", "a.dll")]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_json_string_has_lines_and_is_cited_by_the_line_of_its_file(indent, line_end):
    stack = line_end.join(["starting", "DllNotFoundException: sqlite3", "Store.Open () (at Store.cs:1)"])
    text = "a first line\n" + json.dumps({"stack": stack}, indent=indent)
    finding = explain(text).finding("dll-missing", "sqlite3")
    assert re.findall(r"line (\d+)", "\n".join(finding["evidence"])) == ["3" if indent else "2"]


@pytest.mark.parametrize(
    "text",
    [
        '"LoadLibrary failed!"',
        '{"message": "LoadLibraryExW failed"}',
        "import _brotli\nbuiltins.ImportError: DLL load failed: x",
    ],
)
def test_the_words_round_a_message_are_no_name(text):
    assert explain(text).causes() == [("load-failed", "DLL")]


def test_a_dialog_boxs_title_does_not_reach_into_the_next_box():
    first = "a.exe - Anwendungsfehler\nDie Anweisung in 0x00 verwies auf Speicher.\nOK\n"
    second = "b.exe - Anwendungsfehler\nDie Anwendung konnte nicht korrekt gestartet werden (0xc000007b)."
    assert explain(first + second).causes() == [("bad-image", "b.exe")]


def test_letters_that_python_escaped_stay_in_their_folders_name():
    log = r"Could not find module 'C:\\Users\\M\xfcller\\\u0416\\xfc\\a.dll' (or one of its dependencies)"
    assert "file: C:\\Users\\Müller\\Ж\\xfc\\a.dll" in explain(log).finding("dll-missing")["evidence"]


def test_dpctl_leads_with_the_folder_that_python_does_not_search():
    finding = explain(logs.DPCTL).finding("dll-missing")
    folder = r"C:\Users\ada\AppData\Roaming\Python\Library\bin"
    assert folder in next(line for line in finding["evidence"] if "1. " in line)
    assert commands(finding) == [f'os.add_dll_directory(r"{folder}")', "dllwhy import dpctl"]
    assert finding["fixes"][0]["verified"] == "no"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (rf"{logs.CUDA}\bin", r"ends in \bin"),
        (rf"{logs.CUDA}\bin;{logs.CUDA}\libnvvp", "list"),
        (f'"{logs.CUDA}"', "quot"),
    ],
)
def test_a_bad_cuda_path_gets_its_right_value(value, words):
    finding = explain(logs.bad_dll_folder(rf"{value}\bin").encode("cp1254")).finding("env-var-invalid")
    assert words in finding["message"]
    assert commands(finding)[0] == f'set "CUDA_PATH={logs.CUDA}"'


def test_pycudas_warning_is_no_failure():
    result = explain(logs.PYCUDA_WARNING)
    assert (result.status, result.causes("warning")) == (3, [("env-var-invalid", "CUDA_PATH")])
    assert "harmless" in result.finding("env-var-invalid")["message"]


def test_pycudas_build_errors_lead_to_its_guide():
    assert "Native Tools" in explain(logs.NO_CL).finding("toolkit-missing")["fixes"][0]["summary"]
    assert commands(explain(logs.NO_CL).finding("toolkit-missing"))[-1] == (
        r'dllwhy doctor pycuda --python "D:\My Apps\Python38"'
    )
    assert "CUDA_PATH" in explain(logs.CUDA_HEADER).finding("toolkit-missing")["fixes"][0]["summary"]


def test_llvm_configs_missing_dll_is_cured_by_unsetting_a_variable():
    assert "\n" not in logs.LLVM_CONFIG
    assert 'set "LLVM_LINK_SHARED="' in commands(explain(logs.LLVM_CONFIG).finding("llvm-no-shared-library"))


def test_a_chain_of_lines_is_one_finding():
    assert explain(logs.MESSAGES["wine"].text).finding("dll-missing")["needed_by"] == ["app.exe", "a.dll"]


def test_a_dll_that_a_program_only_tried_is_no_failure():
    result = explain(
        f'{logs.SNAP}LdrpProcessWork - ERROR: Unable to load DLL: "x.dll", Parent Module: "(null)", '
        "Status: 0xc0000135"
    )
    assert (result.status, result.causes("warning")) == (3, [("load-failed", "x.dll")])


def test_successful_output_gives_no_failure(dllwhy):
    result = dllwhy("explain", "--json", stdin=logs.SUCCESS)
    assert (result.status, result.verdict, result.causes()) == (3, "unknown", [])


def test_a_name_from_a_log_stays_text_in_a_command():
    finding = explain(r"Error loading 'C:\a & calc $(calc)\x.dll' which is missing").finding("load-failed")
    assert finding["fixes"][-1]["command"] == r'dllwhy check "C:\a & calc $(calc)\x.dll"'
    assert finding["fixes"][-1]["powershell"] == r"dllwhy check 'C:\a & calc $(calc)\x.dll'"


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"", "is empty"),
        (" \r\n".encode("utf-16"), "is empty"),
        (random.Random(1).randbytes(5000), "binary"),
        (gzip.compress(b"log"), "unpack"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (Dll(), "dllwhy check"),
    ],
    ids=["empty", "blank", "random", "gzip", "png", "dll"],
)
def test_what_is_no_log_is_refused(root, contents, words):
    (root.c / "log.txt").write(contents)
    result = Dllwhy(root)("explain", root.c / "log.txt")
    assert result.status == 2
    assert "log.txt" in result.stderr
    assert words in result.stderr


def test_a_log_may_be_a_file_or_the_argument_itself(dllwhy, scratch):
    (scratch / "é.log").write(logs.DPCTL.encode("utf-16"))
    assert dllwhy("explain", "--json", scratch / "é.log").errors == [("dll-missing", "_sycl_device")]
    assert dllwhy("explain", "--json", "0xc000007b").errors == [("bad-image", "DLL")]
    assert dllwhy("explain", "--json", "1114").errors == [("init-failed", "DLL")]
    absent = dllwhy("explain", scratch / "absent.log")
    assert absent.status == 2
    assert "absent.log" in absent.stderr


def test_a_finding_code_gives_its_explanation():
    row = next(row for row in rows("findings.tsv") if row["code"] == "dll-shadowed")
    result = Dllwhy()("explain", "dll-shadowed")
    assert result.status == 0
    assert " ".join(row["explanation"].split()[:8]) in " ".join(result.stdout.split())
    assert Dllwhy()("explain", "dll-shadowed", "--json").json["explanation"]["title"] == row["title"]
    misspelt = Dllwhy()("explain", "dll-shadow")
    assert misspelt.status == 2
    assert "dll-shadowed" in misspelt.stderr


def test_the_tables_agree_with_each_other():
    meanings = rows("logs/meanings.tsv")
    assert {row["cause"] for row in meanings} == {row["id"] for row in rows("causes/log.tsv")} - {
        "log-cut-short"
    }
    meant = {kind for row in meanings for kind in row["when"].split()[0].removeprefix("kind=").split("|")}
    parts = {
        "reason",
        "hint",
        "cue",
        "quantity",
        "mention",
        "context",
        "harmless",
        "loose",
        "sign",
        "remnant",
        "complaint",
        "noun",
        "function-name",
    }
    inferred = {row["value"] for row in rows("logs/inferences.tsv") if row["clue"] == "kind"}
    seen = {row["kind"] for row in rows("logs/patterns.tsv")} - parts - {"llvm-shared"}
    assert seen | inferred | {"bare", "vague", "repaired"} == meant
    assert all(row["source"] != "-" for row in rows("logs/patterns.tsv") + rows("logs/suspects.tsv"))
    said = [row["when"] for row in rows("words/log.tsv") if (row["id"], row["part"]) == ("suspect", "says")]
    worded = {when.removeprefix("is=") for when in said if " " not in when}
    by_tag = {row["tag"] for row in rows("logs/patterns.tsv") if row["kind"] in ("no-part", "unusable-part")}
    assert {row["suspect"] for row in rows("logs/suspects.tsv")} - {"-", "$tag"} | by_tag == worded
    assert {row["suspect"] for row in rows("logs/ruled-out.tsv")} <= worded
    for row in rows("logs/sentences.tsv"):
        for page, digits in re.findall(r"(\w+):(\w+)", row["legacy"]):
            assert row["pattern"] in (bytes.fromhex(digits).decode(page), "-")


def test_each_need_of_a_binary_is_asked_for_and_no_name_has_two():
    needs = rows("logs/binaries.tsv")
    conditions = " ".join(row["when"] for row in rows("logs/suspects.tsv"))
    assert all(f"{row['clue']}!=none" in conditions for row in needs)
    names = [(name.lower(), row["clue"]) for row in needs for name in row["names"].split()]
    assert len(names) == len(set(names))


def test_every_sign_is_asked_for_and_no_other():
    tables = ("inferences", "suspects", "ruled-out", "meanings", "checks", "next-steps")
    conditions = " ".join(row["when"] for table in tables for row in rows(f"logs/{table}.tsv"))
    asked = {sign for signs in re.findall(r"signs!?=(\S+)", conditions) for sign in signs.split("|")}
    from_patterns = {row["tag"] for row in rows("logs/patterns.tsv") if row["kind"] == "sign"}
    assert asked == from_patterns | {"claim", "unknown-reason", "whole-text", "numbered"}


def test_every_tag_that_a_table_asks_for_is_that_of_a_message():
    tables = [*(REPO / "data/logs").glob("*.tsv"), REPO / "data/words/log.tsv"]
    conditions = " ".join(row.get("when", "") for table in tables for row in rows(table))
    asked = {tag for tags in re.findall(r"\btag!?=(\S+)", conditions) for tag in tags.split("|")}
    given = {row.get("tag") for row in rows("logs/patterns.tsv") if row["kind"] != "sign"}
    assert len(asked) > 20
    assert asked - given == {"none"}


def test_no_condition_of_the_words_has_a_wildcard_which_only_clues_know():
    tables = [path.relative_to(REPO / "data") for path in (REPO / "data/words").glob("*.tsv")]
    conditions = {row["when"] for table in tables for row in rows(table) if "when" in row}
    assert len(conditions) > 100
    assert not [when for when in conditions if "*" in when or "?" in when]
