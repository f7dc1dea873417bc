import re
from pathlib import Path

import pytest

from command_line import write
from merihari.errors import MerihariError
from merihari.settings import EmphasisSettings, OrderSettings, Settings
from merihari.workspace.configuration import KEYS, find_settings, is_excluded

DRAFT = Path("book/part/a.md")
MANUAL = Path(__file__).parents[2] / "docs/settings.md"


def test_without_a_file_the_defaults_apply():
    assert find_settings(DRAFT) == find_settings(None) == Settings()


def test_every_key_is_read_and_paths_start_at_the_file(tmp_path):
    write(
        "book/merihari.toml",
        'models = "mine"\nexclude = ["old/"]\n[order]\nenabled = false\nsensitivity = "low"\n'
        '[emphasis]\nenabled = false\namount = "high"\nnotation = "aozora"\n',
    )
    order, emphasis = OrderSettings(False, "low"), EmphasisSettings(False, "high", "aozora")
    assert find_settings(DRAFT) == Settings(
        order, emphasis, frozenset(), tmp_path / "book/mine", ("old/",), tmp_path / "book"
    )


def test_the_nearest_file_alone_decides():
    write("merihari.toml", 'order.sensitivity = "low"\nemphasis.amount = "low"')
    write("book/pyproject.toml", '[tool.merihari.order]\nsensitivity = "high"')
    write("book/part/pyproject.toml", "[another tool's broken file")
    assert find_settings(DRAFT) == Settings(OrderSettings(sensitivity="high"))
    write("book/merihari.toml", "")
    assert find_settings(DRAFT) == Settings()
    assert find_settings(Path("book/../a.md")).order.sensitivity == "low"


def test_overrides_beat_the_file_which_beats_defaults():
    write("merihari.toml", 'order.sensitivity = "low"\nemphasis.amount = "low"\nmodels = "mine"')
    overrides = {"order.sensitivity": "high", "emphasis": {"amount": None}, "models": ""}
    found = find_settings(DRAFT, overrides, defaults={"emphasis.enabled": False, "emphasis.amount": "high"})
    assert found == Settings(OrderSettings(sensitivity="high"), EmphasisSettings(False, "low"))


def test_an_unsaved_document_has_the_settings_of_its_workspace(tmp_path):
    write("book/merihari.toml", 'order.sensitivity = "low"')
    found = find_settings(None, {"models": "mine"}, tmp_path / "book")
    assert (found.order.sensitivity, found.models) == ("low", tmp_path / "book/mine")


def test_a_tilde_is_the_home_folder():
    assert find_settings(None, {"models": "~/mine"}).models == Path.home() / "mine"


@pytest.mark.parametrize("codec", ["utf-8-sig", "cp932", "utf-16"])
def test_a_file_saved_by_notepad_is_read(codec):
    write("merihari.toml", '# 設定です\r\nexclude = ["下書き/"]\r\n'.encode(codec))
    assert find_settings(DRAFT).exclude == ("下書き/",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('order.sensitivty = "low"', "unknown key 'order.sensitivty'; the keys are order.enabled, order.sensitivity,"),
        ("[ordre]", "unknown key 'ordre'"),
        ("order = true", "unknown key 'order'"),
        ('order.sensitivity = "max"', "order.sensitivity is 'max'; the choices are low, normal, high"),
        ("emphasis.enabled = 1", "emphasis.enabled is 1; the choices are true, false"),
        ("emphasis.notation = []", "the choices are auto, kakuyomu, aozora, narou, pixiv"),
        ("models = 3", "models is 3; it must be the path of a folder"),
        ('exclude = "old"', "exclude is 'old'; it must be a list of patterns"),
        ('exclude = ["!"]', "exclude has a malformed pattern"),
        ("order.sensitivity = low", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file(content, message):
    write("merihari.toml", content)
    with pytest.raises(MerihariError, match=rf"merihari\.toml: .*{re.escape(message)}"):
        find_settings(DRAFT)


@pytest.mark.parametrize(
    ("path", "excluded"),
    [
        ("book/old/deep/a.md", True),
        ("book/part/a.draft.md", True),
        ("book/part/keep.draft.md", False),
        ("book/notes.md", True),
        ("book/part/notes.md", False),
        ("book/part/../old/a.md", True),
        ("old/a.md", False),
        ("book/requirements-dev.txt", True),
    ],
)
def test_exclude_patterns_read_like_gitignore(path, excluded):
    write("book/merihari.toml", 'exclude = ["old/", "*.draft.md", "!keep.draft.md", "/notes.md"]')
    assert is_excluded(Path(path), find_settings(DRAFT)) is excluded


def test_the_manual_lists_every_key_and_its_examples_are_valid():
    manual = MANUAL.read_text("utf-8")
    assert re.findall(r"^\| `([a-z.]+)` \|", manual, re.MULTILINE) == [
        key for key in KEYS if not key.startswith("rules.")
    ]
    own, project = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert find_settings(write("one/merihari.toml", own)) != Settings()
    assert find_settings(write("two/pyproject.toml", project)) != Settings()
