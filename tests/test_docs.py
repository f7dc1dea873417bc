"""The manual's links lead somewhere, and its Japanese pages use the client's own words."""

import json
import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "models/README.md"])


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def links_in(page):
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    return [urlsplit(address) for each in inline if (address := each.attrs.get("href") or each.attrs.get("src"))]


def anchors_in(page):
    """As GitHub makes them."""
    headings = [text.content for token, text in pairwise(tokens_of(page)) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_leads_somewhere(page):
    for link in (link for link in links_in(page) if not link.scheme):
        target = page.parent / unquote(link.path) if link.path else page
        assert target.exists()
        if link.fragment:
            assert unquote(link.fragment) in anchors_in(target), target


def test_the_japanese_page_names_every_command_as_the_client_does():
    words = json.loads((ROOT / "client-vscode/package.nls.ja.json").read_text("utf-8"))
    page = (ROOT / "docs/ja/vscode.md").read_text("utf-8")
    missing = {key for key, title in words.items() if key.startswith("command.") and title not in page}
    assert missing == {"command.moveUp", "command.moveDown"}  # which the page gives by their keys
