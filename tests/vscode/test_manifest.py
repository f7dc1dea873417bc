"""The extension's manifest and translations agree with the code."""

import json
import re
from dataclasses import asdict

import pytest

import merihari
from merihari.configuration import KEYS, find_settings
from merihari.settings import Settings
from vscode.code_server import CLIENT, VERSION
from vscode.sample import MENDED, SAMPLE, TELLING

MANIFEST = (CLIENT / "package.json").read_text("utf-8")
SOURCE = "".join(path.read_text("utf-8") for path in (CLIENT / "src").glob("*.ts"))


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
    assert [english for english, text in japanese.items() if ("{0}" in english) != ("{0}" in text)] == []


def test_the_settings_are_the_servers_with_its_defaults_and_choices():
    properties = json.loads(MANIFEST)["contributes"]["configuration"]["properties"]
    settings = {key.removeprefix("merihari."): value for key, value in properties.items()}
    assert set(settings) == {*KEYS, "server.path"}
    for key in set(KEYS) - {"models", "exclude"}:
        section, name = key.split(".")
        assert settings[key]["default"] == asdict(Settings())[section][name]
        for choice in settings[key].get("enum", ()):
            assert asdict(find_settings(None, {key: choice}))[section][name] == choice


def test_the_sample_shows_both_features_and_is_quiet_once_mended():
    analysis = merihari.analyze(SAMPLE)
    assert [pair.first[0] for pair in analysis.pairs if pair.flagged] == [TELLING]
    assert analysis.emphasis
    assert not any(pair.flagged for pair in merihari.analyze(MENDED).pairs)
