"""Word documents, held against LibreOffice.

It measures how much of the body is read as prose, and whether anything else is. Then it writes two reviewed copies of
each document: `annotate`'s own, and one with a comment and a highlight in every paragraph. LibreOffice must show the
same text in both, with every comment and highlight, and no other part of the file may differ.
"""

import random
import re
import subprocess
import time
import zipfile
from collections import Counter
from collections.abc import Iterator, Set
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from lxml import etree

import outside
from merihari.cli import main as merihari
from merihari.document.blocks import Document, Kind, Remark
from merihari.document.builder import ProseBuilder
from merihari.syntaxes.word import Word
from merihari.syntaxes.word.package import Element, open_word_file
from merihari.syntaxes.word.review import AUTHOR, WordDraft
from merihari.syntaxes.word.transcript import transcribe
from reporting import folder_argument

_ASIDE = {"table", "frame", "custom-shape", "note", "annotation", "table-of-content", "tracked-changes", "ruby-text"}
_REWRITTEN = re.compile(r"word/(document\d*|comments)\.xml|.*\.rels|\[Content_Types\]\.xml|\[trash\]/.*|.*/")


def japanese(text: str) -> str:
    return outside.japanese(ProseBuilder(text).finish().text)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.attrib.items() if key.endswith(f"}}{name}")), None)


def pieces(element: Element, skipped: set[str]) -> Iterator[tuple[str, Element]]:
    """Each text, with the element that holds it."""
    yield element.text or "", element
    for child in element:
        if name_of(child) not in skipped:
            yield from pieces(child, skipped)
        yield child.tail or "", element


class Rendered:
    """A document as LibreOffice has it."""

    def __init__(self, path: Path) -> None:
        root = etree.parse(path, etree.XMLParser(huge_tree=True))
        self._body = root.find("{*}body")
        self._paragraphs = [each for each in self._body.iter("{*}p", "{*}h") if "annotation" not in self._above(each)]
        self._yellow = {
            attribute(each.getparent(), "name")
            for each in root.iter("{*}text-properties")
            if attribute(each, "background-color") == "#ffff00"
        }

    def texts(self, tags: tuple[str, ...] = ("p", "h"), *, outside: Set[str] = frozenset()) -> list[str]:
        return [
            "".join(text for text, _ in pieces(each, _ASIDE))
            for each in self._paragraphs
            if name_of(each) in tags and not self._above(each) & outside
        ]

    def highlighted(self) -> Counter[str]:
        found = (piece for each in self._paragraphs for piece in pieces(each, _ASIDE))
        return Counter(japanese("".join(text for text, at in found if attribute(at, "style-name") in self._yellow)))

    def comments(self) -> int:
        return sum(each.findtext("{*}creator") == AUTHOR for each in self._body.iter("{*}annotation"))

    @staticmethod
    def _above(element: Element) -> set[str]:
        return set(map(name_of, element.iterancestors()))


def render(paths: list[Path], folder: Path) -> tuple[list[Rendered], str]:
    """And LibreOffice's warnings."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fodt", "--outdir", str(folder), *map(str, paths)]
    warnings = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return [Rendered(folder / f"{path.stem}.fodt") for path in paths], warnings


def mark_everything(path: Path, document: Document, out: Path) -> tuple[int, Counter[str]]:
    """How many comments it wrote, and the letters that it highlighted."""
    chooser, remarks, highlights, letters = random.Random(0), [], [], Counter[str]()
    for block in document.blocks:
        for prose in block.prose:
            start, end = sorted(chooser.sample(range(len(prose.text) + 1), 2))
            highlights.append(prose.source_span(start, end, block.start))
            letters.update(japanese(prose.text[start:end]))
            remarks.append(Remark(prose.source_span(0, end, block.start), f"指摘 {len(remarks)}"))
    out.write_bytes(WordDraft(open_word_file(path)).reviewed(remarks, highlights))
    return len(remarks), letters


def kept_parts(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if not _REWRITTEN.fullmatch(name)}
    parser = etree.XMLParser(remove_blank_text=True)
    return {
        name: etree.tostring(etree.fromstring(data, parser)) if name.endswith(".xml") else data
        for name, data in parts.items()
    }


def compare_reading(document: Document, rendered: Rendered) -> Counter[str]:
    runs = [(block.kind, japanese(prose.text)) for block in document.blocks for prose in block.prose]
    read = "".join(text for _, text in runs)
    with_tables = list(map(japanese, rendered.texts(outside=_ASIDE - {"table"})))
    body = "".join(with_tables)
    shown = list(map(japanese, rendered.texts(("p",), outside=_ASIDE)))
    return Counter(
        {
            "Japanese characters in body paragraphs": sum(map(len, shown)),
            "  read as prose": sum(len(text) for text in shown if text in read),
            "with headings and tables": len(body),
            "  read": len(read),
            "characters read that are not in the body": sum(len(text) for _, text in runs if text not in body),
            "paragraphs": sum(kind is Kind.PARAGRAPH for kind, _ in runs),
        }
    )


def sweep(paths: list[Path], folder: Path) -> Counter[str]:
    started = time.process_time()
    documents = [Word().read(transcribe(open_word_file(path)).text) for path in paths]
    totals = Counter({"documents": len(paths), "ms to read them": round(1000 * (time.process_time() - started))})
    own, full = ([folder / f"{kind}{number}.docx" for number in range(len(paths))] for kind in ("own", "full"))
    for path, out in zip(paths, own, strict=True):
        merihari(["annotate", str(path), f"--out={out}", "--sensitivity=high", "--amount=high"], standalone_mode=False)
    planted = list(map(mark_everything, paths, documents, full))
    originals, known = render(paths, folder)
    copies, warnings = render([*own, *full], folder)
    totals["new warnings"] = len(set(warnings.splitlines()) - set(known.splitlines()))
    for number, original in enumerate(originals):
        totals.update(compare_reading(documents[number], original))
        for out, copy in ((own[number], copies[number]), (full[number], copies[len(paths) + number])):
            totals["copies"] += 1
            totals["  with other text"] += copy.texts() != original.texts()
            totals["  with another part changed"] += kept_parts(out) != kept_parts(paths[number])
        comments, letters = planted[number]
        totals["comments planted"] += comments
        totals["  shown"] += copy.comments()
        totals["characters highlighted"] += letters.total()
        totals["  shown so"] += (copy.highlighted() & letters).total()
        totals["  others shown so"] += (copy.highlighted() - original.highlighted() - letters).total()
    return totals


@click.command(help=__doc__)
@folder_argument
def main(folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        figures = sweep(sorted(folder.rglob("[!~]*.docx")), Path(scratch))
    print(*(f"{name:44}{figure:8,}" for name, figure in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
