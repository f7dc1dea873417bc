"""What a format's own tool makes of a text: pandoc, docutils, Asciidoctor, Typst and Re:VIEW. Each writes HTML."""

import re
import subprocess
import tempfile
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

from docutils.core import publish_parts

PROGRAMS = {
    "latex": "pandoc",
    "asciidoc": "asciidoctor",
    "typst": "typst",
    "markdown": "pandoc",
    "review": "review-compile",
}

_INLINE = {"a", "b", "strong", "em", "i", "span", "code", "sub", "sup", "u", "s", "mark", "cite", "small", "math"}
_VOID = {"br", "img", "hr", "meta", "link", "col", "input", "wbr", "embed"}
_ROLES = {
    **dict.fromkeys(["pre", "code", "math", ".math", ".literal"], "code"),
    **dict.fromkeys(["table", "figure", ".footnotes", ".footnote", ".thebibliography", ".biography"], "aside"),
    **dict.fromkeys(["style", "head", ".system-message", ".footnote-ref", ".label"], "unseen"),
    **dict.fromkeys(["strong", "b"], "bold"),
    "p": "paragraph",
}


class Rendered(HTMLParser):
    def __init__(self, html, warnings=""):
        super().__init__()
        self._open = []
        self._parts = []  # each piece of text, with the roles of the elements round it
        self._elements = []
        self.feed(html)
        # Line numbers change with any move.
        lines = re.findall(r"(?im)^.*\b(?:warning|error|severe)\b.*", warnings)
        self.warnings = Counter(re.sub(r"\S+/\S+|\(#<.*|\d+", "", line) for line in lines)

    def text(self, *, within=None, outside=()):
        """A line for each block."""
        kept = (
            text
            for text, roles in self._parts
            if text == "\n" or (roles.isdisjoint({"unseen", *outside}) and (not within or within in roles))
        )
        return re.sub(r" *\n\s*", "\n", re.sub(" +", " ", "".join(kept))).strip()

    def sentences(self):
        """What a move leaves the same. It may renumber figures and notes."""
        return Counter(re.findall(r"[^。．！？\n]+", re.sub(r"[\d 　]", "", self.text())))

    def bindings(self):
        """What else a move leaves the same: where each link or note leads, what each caption names, and all code."""
        named = {each.attributes["id"]: each for each in self._elements if "id" in each.attributes}
        found = Counter()
        for each in self._elements:
            if (
                each.tag == "a"
                and (href := each.attributes.get("href"))
                and "backlink" not in each.attributes.get("role", "")
            ):
                lead = "".join(text for text, _ in self._parts[max(each.start - 3, 0) : each.start]).rpartition("\n")[2]
                target = named.get(href.partition("#")[2])
                lines = self._content(target).split() if target else [re.sub(r"#\D*\d.*", "", href)]
                found["link", re.sub(r"[\d ]", "", lead)[-3:], *lines[:1]] += 1
            elif each.tag in ("figure", "table", "pre") or "imageblock" in each.attributes.get("class", ""):
                found[each.tag, "".join(self._content(each).split())] += 1
        return found

    def _content(self, element):
        return re.sub(r"[\d\[\] 　]", "", "".join(text for text, _ in self._parts[element.start : element.end]))

    def handle_starttag(self, tag, attrs):
        names = [tag, *(f".{name}" for name in (dict(attrs).get("class") or "").split())]
        self._break_at(tag)
        if tag not in _VOID:
            self._elements.append(
                SimpleNamespace(
                    tag=tag, attributes={key: value or "" for key, value in attrs}, start=len(self._parts), end=None
                )
            )
            self._open.append((self._elements[-1], {_ROLES[name] for name in names if name in _ROLES}))

    def handle_endtag(self, tag):
        while any(each.tag == tag for each, _ in self._open):
            closed = self._open.pop()[0]
            closed.end = len(self._parts)
            if closed.tag == tag:
                break
        self._break_at(tag)

    def handle_data(self, data):
        self._parts.append((data.replace("\n", " "), {role for _, roles in self._open for role in roles}))

    def _break_at(self, tag):
        if tag not in _INLINE and not any(each.tag == "math" for each, _ in self._open):
            self._parts.append(("\n", set()))


def render(syntax, sources):
    """One result for each source. A tool that gives up renders nothing, and its error is among the warnings."""
    if syntax == "rst":
        return [_docutils(source) for source in sources]
    return _asciidoctor(sources) if syntax == "asciidoc" else [_convert(syntax, source) for source in sources]


def _docutils(source):
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        settings = {"warning_stream": log, "halt_level": 5, "file_insertion_enabled": False, "syntax_highlight": "none"}
        html = publish_parts(source, writer="html5", settings_overrides=settings)["html_body"]
        log.seek(0)
        return Rendered(html, log.read())


def _asciidoctor(sources):
    """All in one run, since Ruby is slow to start."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.adoc") for number in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_bytes(source.encode())
        log = _run(["asciidoctor", "--embedded", "--safe-mode=secure", *(path.name for path in paths)], folder).stderr
        return [
            Rendered(
                path.with_suffix(".html").read_text("utf-8"),
                "\n".join(line for line in log.splitlines() if f" {path.name}:" in line),
            )
            for path in paths
        ]


def _convert(syntax, source):
    pandoc = ["pandoc", "--sandbox", "--to=html", "--mathjax", "--wrap=none"]
    name, command = {
        "latex": ("a.tex", [*pandoc, "a.tex"]),
        "markdown": ("a.md", [*pandoc, "a.md"]),
        "review": ("a.re", ["review-compile", "--target=html", "a.re"]),
        "typst": (
            "a.typ",
            ["typst", "compile", "--ignore-system-fonts", "--features=html", "-fhtml", "a.typ", "-"],
        ),
    }[syntax]
    if syntax == "markdown":  # Quarto runs its chunks first, and pandoc sees only listings
        source = re.sub(r"(?m)^([ \t>]*```+) *\{\{?[A-Za-z].*", r"\1", source)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(source.encode())
        done = _run(command, folder)
    return Rendered(done.stdout, done.stderr)


def _run(command, folder):
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300, check=False)


def differences(before, after, *, only_bold):
    """How an edit changed what the tool shows, beyond the order of sentences or else beyond bold."""
    if warnings := after.warnings - before.warnings:
        yield f"new warnings: {list(warnings)}"
    was, now = before.sentences(), after.sentences()
    if was != now or (only_bold and before.text() != after.text()):
        yield f"{list(was - now)} became {list(now - was)}"
    if (was := before.bindings()) != (now := after.bindings()):
        yield f"{list(was - now)} became {list(now - was)}"
