import ast
import os
import re
import symtable
from string import Formatter

import pytest
from babel.messages.mofile import read_mo

import catalogue
from command_line import WRONG, process, write
from merihari import messages

JAPANESE = re.compile("[ぁ-ヺ一-鿿。「（]")
SENTENCE = re.compile(r"[A-Za-z]{2,}[,:;]? [A-Za-z]|^[A-Z][a-z]{3,}$")
TRANSLATORS = {"_", "ngettext", "translatable"}
# Calls whose text reaches the user.
SPEAKERS = {"MerihariError", "LimitError", "ModelError", "UsageError", "BadParameter", "outputs", "prompt"}
SPEAKERS |= {
    "say",
    "complain",
    "fail",
    "progress",
    "parallel",
    "RefusedError",
    "Finding",
    "Fix",
    "Related",
    "Rule",
    "tell",
    "warn",
    "notify",
    "confirm",
}


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setattr(messages, "_editor_locale", None)


def blanks(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def test_every_message_has_japanese_with_the_same_blanks():
    stored = {entry.id: catalogue.japanese_of(entry) for entry in catalogue.stored()}
    used = catalogue.used_messages()
    assert [each for each in used if not JAPANESE.search(stored.get(each, ""))] == [], "run tests/catalogue.py"
    forms = [(form, each) for each in used for form in (each if isinstance(each, tuple) else [each])]
    assert [form for form, each in forms if blanks(form) != blanks(stored[each])] == []


def test_the_compiled_catalogue_is_up_to_date():
    def texts(entries):
        return {
            each.id[0] if each.pluralizable else each.id: catalogue.japanese_of(each)
            for each in entries
            if each.id and catalogue.japanese_of(each)
        }

    with catalogue.COMPILED.open("rb") as file:
        assert texts(read_mo(file)) == texts(catalogue.stored()), "run tests/catalogue.py"


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def bare_english(node):
    if isinstance(node, ast.Call) and name_of(node) in TRANSLATORS and isinstance(node.args[0], ast.Constant):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and SENTENCE.search(node.value):
        yield node
    for child in ast.iter_child_nodes(node):
        yield from bare_english(child)


def test_no_error_or_notice_is_written_outside_the_catalogue():
    found = {
        f"{path.relative_to(catalogue.PACKAGE)}:{text.lineno}: {text.value}"
        for path in catalogue.PACKAGE.rglob("*.py")
        for call in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(call, ast.Call) and name_of(call) in SPEAKERS
        for text in bare_english(call)
    }
    assert not found, "\n".join(["wrap each in _():", *sorted(found)])


def in_japanese(*arguments, **environment):
    result = process(*arguments, env=os.environ | {"LC_ALL": "ja_JP.UTF-8"} | environment)
    return (result.stdout + result.stderr).decode()


@pytest.mark.parametrize("words", [(), ("check",), ("evaluate", "order")])
def test_help_is_japanese_and_fits_the_terminal(words):
    shown = in_japanese(*words, "--help", COLUMNS="80")
    assert shown.startswith("使い方: merihari")
    assert not re.search(r"[A-Za-z]{3,} [a-z]+ [a-z]+ [a-z]+", shown)
    assert max(len(line.encode("cp932", "replace")) for line in shown.splitlines()) <= 80


@pytest.mark.parametrize(
    ("locale", "headings"),
    [
        ("C", ["Commands for writers", "Commands for working on the models"]),
        ("ja_JP.UTF-8", ["文章を書く人のコマンド", "モデルを扱う人のコマンド"]),
    ],
)
def test_help_lists_the_writers_commands_first(locale, headings):
    shown = process("--help", env=os.environ | {"LC_ALL": locale}).stdout.decode()
    groups = shown.strip().split("\n\n")[-2:]
    assert [group.partition(":")[0] for group in groups] == headings
    assert [re.findall(r"^  ([a-z]+) ", group, re.MULTILINE) for group in groups] == [
        ["check", "outline", "emphasize", "annotate", "learn", "serve"],
        ["train", "evaluate", "score"],
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("check", "gone.md"), "gone.md: ファイルやフォルダーが見つかりません"),
        (("check",), "エラー: 引数が必要です"),
        (("check", "--format", "pdf", "a.md"), "'pdf' は使えません"),
    ],
)
def test_errors_are_japanese(arguments, expected):
    assert expected in in_japanese(*arguments)


def test_a_pipe_gets_utf_8_where_the_code_page_has_no_japanese(tmp_path):
    shown = in_japanese("check", write(tmp_path / "原稿.md", WRONG), "無い.md", PYTHONIOENCODING="cp1252")
    assert "原稿.md:5:1: 「次に」" in shown
    assert "merihari: 無い.md: ファイル" in shown


@pytest.mark.parametrize(("identifier", "expected"), [(0x0411, "ja"), (0x0409, "en"), (0x1400, "en")])
def test_windows_gives_the_language_where_lang_is_unset(identifier, expected, monkeypatch):
    import ctypes
    from types import SimpleNamespace

    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(messages, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(messages, "_system_locale", messages._system_locale.__wrapped__)
    assert messages.language() == expected


def test_no_function_that_translates_also_uses_the_name_as_a_throwaway():
    def tables(table):
        yield table
        for child in table.get_children():
            yield from tables(child)

    found = [
        f"{path.relative_to(catalogue.PACKAGE)}: {table.get_name()}"
        for path in catalogue.PACKAGE.rglob("*.py")
        for table in tables(symtable.symtable(path.read_text("utf-8"), str(path), "exec"))
        if "_" in table.get_identifiers() and (name := table.lookup("_")).is_referenced()
        if table.get_type() == "function" and not name.is_global()
    ]
    assert found == []
