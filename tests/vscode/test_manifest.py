"""The extension's manifest and translations agree with the code."""

import json
import re
from dataclasses import asdict

import pytest

import merihari
from merihari.analysis import OpenDocument, Setup
from merihari.rules import RULES
from merihari.settings import Settings
from merihari.syntaxes import DEFAULT, SYNTAXES, syntax_in_editor
from merihari.workspace.configuration import KEYS, find_settings
from vscode.code_server import CLIENT, VERSION
from vscode.drafts import SAMPLE

MANIFEST = (CLIENT / "package.json").read_text("utf-8")
CONTRIBUTIONS = json.loads(MANIFEST)["contributes"]
SETTINGS = {key.removeprefix("merihari."): value for key, value in CONTRIBUTIONS["configuration"]["properties"].items()}
SOURCE = "".join(path.read_text("utf-8") for path in (CLIENT / "src").rglob("*.ts"))
READER = ["closeReading.model", "closeReading.url"]
TEXT_SYNTAXES = [syntax for syntax in SYNTAXES.values() if syntax.language_ids]


def read(name):
    return json.loads((CLIENT / name).read_bytes())


def test_the_extension_has_the_programs_version():
    assert merihari.__version__ == VERSION


@pytest.mark.parametrize("name", ["package.nls.json", "package.nls.ja.json"])
def test_commands_and_settings_are_in_both_languages(name):
    assert set(read(name)) == set(re.findall(r'"%(.+?)%"', MANIFEST))


def test_every_message_has_a_japanese_one_with_the_same_blanks():
    japanese = read("l10n/bundle.l10n.ja.json")
    assert set(japanese) == set(re.findall(r'l10n\.t\(\s*"(.+?)"', SOURCE))
    for english, text in japanese.items():
        assert sorted(re.findall(r"{\d}", english)) == sorted(re.findall(r"{\d}", text)), english


def test_the_settings_are_the_servers_and_every_rule_has_one():
    assert set(SETTINGS) == {*KEYS, *READER, "server.path", "word.trackChanges"} > {f"rules.{code}" for code in RULES}


@pytest.mark.parametrize("key", READER)
def test_where_text_goes_is_the_users_setting_alone(key):
    assert SETTINGS[key]["scope"] == "application"
    assert key not in KEYS


@pytest.mark.parametrize("key", [key for key in KEYS if key.startswith(("order.", "emphasis."))])
def test_a_setting_starts_unset_and_names_the_servers_default_and_choices(key):
    section, name = key.split(".")
    unset, *choices = SETTINGS[key]["enum"]
    default = asdict(Settings())[section][name]
    assert SETTINGS[key]["default"] is unset is None
    assert SETTINGS[key]["enumItemLabels"][0] == f"%choice.unset.{'on' if default is True else default}%"
    assert [asdict(find_settings(None, {key: choice}))[section][name] for choice in choices] == choices


def test_the_client_serves_the_languages_of_the_registry():
    served = set(re.findall(r'"(.+?)"', re.search(r"const LANGUAGES = \[(.*?)\]", SOURCE, re.DOTALL)[1]))
    assert served == {name for syntax in TEXT_SYNTAXES for name in syntax.language_ids}
    built_in = {"markdown", "plaintext", "latex", "restructuredtext"}
    assert {language["id"] for language in CONTRIBUTIONS["languages"]} == served - built_in


def test_every_suffix_of_the_registry_is_read_whatever_language_vs_code_gives_it():
    claimed = {suffix: each["id"] for each in CONTRIBUTIONS["languages"] for suffix in each.get("extensions", ())}
    by_name = {f".{name}" for name in re.search(r'const PATTERN = "\*\*/\*\.{(.*?)}"', SOURCE)[1].split(",")}
    suffixes = {suffix: syntax for syntax in TEXT_SYNTAXES for suffix in syntax.suffixes}
    assert {*claimed, *by_name} <= set(suffixes)
    for suffix, syntax in suffixes.items():
        assert syntax_in_editor(CLIENT / f"draft{suffix}", claimed.get(suffix, "plaintext")) is syntax


def test_the_sample_shows_three_kinds_of_finding_and_several_highlights():
    sample = OpenDocument(SAMPLE, DEFAULT, Setup(Settings())).current
    assert [finding.code for finding in sample.findings()] == ["paragraph-order", "promised-count", "broken-bold"]
    assert len(sample.highlights()) > 1
