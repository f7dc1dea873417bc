"""An open chapter knows the rest of its book."""

import asyncio

import pytest

from books import BOOKS, LATE, OPENING, write_book
from rule_texts import BETWEEN, CLOSING, draft

pytestmark = pytest.mark.asyncio(loop_scope="session")


def opened(editor, name, language):
    return editor.open((editor.folder / name).read_text("utf-8"), name, language)


async def test_a_finding_links_to_a_chapter_that_is_not_open_and_its_fix_stays_here(editor):
    write_book(editor.folder, BOOKS["review"])
    tab = opened(editor, "ch/y.re", "review")
    (diagnostic,) = await tab.diagnostics(1)
    (related,) = diagnostic.related_information
    assert related.location.uri == (editor.folder / "ch/x.re").as_uri()
    assert (related.location.range.start.line, related.location.range.end.character) == (2, len("利用者番号"))
    await editor.run(await tab.action("Change it", tab.offset(diagnostic.range.start)))
    assert "後述の利用者番号" in tab.text
    await tab.diagnostics(0)


async def test_it_follows_unsaved_changes_and_the_disk(editor):
    write_book(editor.folder, BOOKS["latex"])
    tab, first = opened(editor, "ch/y.tex", "latex"), opened(editor, "ch/z.tex", "latex")
    await tab.diagnostics(1)
    first.edit((len(first.text), len(first.text), f"\n{LATE}\n"))
    await tab.diagnostics(0)
    first.close()
    await tab.diagnostics(1)
    (editor.folder / "ch/x.tex").write_text(OPENING, "utf-8")
    await tab.diagnostics(0)


async def test_a_missing_chapter_is_shown_where_it_is_named(editor):
    tab = editor.open(f"{OPENING}\n\n\\input{{gone}}\n", "main.tex", "latex")
    (diagnostic,) = await tab.diagnostics(1)
    assert (diagnostic.code, tab.shown(diagnostic.range)) == ("not-checked", "\\input{gone}")
    (editor.folder / "gone.tex").write_text(BETWEEN, "utf-8")
    await tab.diagnostics(0)


async def test_a_section_is_not_called_empty_while_it_is_typed(editor):
    before = draft("# 案内", "## 朝", OPENING)
    tab = editor.open(before + "\n" + draft("## 夜", CLOSING))
    await tab.diagnostics(0)
    tab.edit((len(before), len(before), "\n## 昼\n\n"))
    tab.save()
    await tab.diagnostics(0)
    await asyncio.sleep(0.1)
    assert not tab.published[-1].diagnostics
    tab.edit((len(tab.text) - 1, len(tab.text) - 1, BETWEEN))
    (diagnostic,) = await tab.diagnostics(1)
    assert tab.shown(diagnostic.range) == "## 昼"
