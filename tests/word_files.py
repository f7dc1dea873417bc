"""Word documents for the tests, from simple Markdown or from the XML that Word writes."""

import random
import re
import zipfile
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

_STYLES = {"# ": "Heading 1", "## ": "Heading 2", "- ": "List Bullet", "> ": "Quote"}
_NAMESPACES = f'{nsdecls("w", "m")} xmlns:v="urn:schemas-microsoft-com:vml"'
CHANGE = 'w:author="編集部" w:date="2025-04-01T00:00:00Z"'


def from_markdown(text, path):
    """As people and Word make them: spaced with empty paragraphs, and cut into runs at random."""
    word_file, chooser = docx.Document(), random.Random(0)
    for line in text.splitlines():
        lead = re.match(r"(?:##? |[->] |\d+\. )?", line)[0]
        paragraph = word_file.add_paragraph(style=_STYLES.get(lead, "List Number" if lead else None))
        for index, stretch in enumerate(line.removeprefix(lead).split("**")):
            while stretch:
                cut = chooser.randint(1, 12)
                paragraph.add_run(stretch[:cut]).bold = bool(index % 2) or None
                stretch = stretch[cut:]
    return save(word_file, path)


def from_xml(*elements):
    word_file = docx.Document()
    for element in list(parse_xml(f"<w:body {_NAMESPACES}>{''.join(elements)}</w:body>")):
        word_file.element.body.sectPr.addprevious(element)
    return word_file


def save(word_file, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    word_file.save(str(path))
    return Path(path)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, properties=""):
    """Text that is not XML becomes a run."""
    runs = "".join(each if each.startswith("<") else run(each) for each in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def field(instruction, *result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end"))
    shown = separate + "".join(map(run, result)) if result else ""
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{shown}{end}"


def ruby(base, reading):
    return f"<w:r><w:ruby><w:rt>{run(reading)}</w:rt><w:rubyBase>{run(base)}</w:rubyBase></w:ruby></w:r>"


def table(*cells):
    return f"<w:tbl><w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr></w:tbl>"


def text_box(*content):
    inside = f"<v:shape><v:textbox><w:txbxContent>{''.join(content)}</w:txbxContent></v:textbox></v:shape>"
    return f"<w:r><w:pict>{inside}</w:pict></w:r>"


def highlighted(path, colour="yellow"):
    """Each stretch of the body that has this highlight."""
    stretches = [""]
    for text in docx.Document(str(path)).element.body.iter(qn("w:t"), qn("w:p")):
        if text.tag == qn("w:p") or not text.getparent().xpath(f"w:rPr/w:highlight[@w:val='{colour}']"):
            stretches.append("")
        elif text.getparent().getparent().tag != qn("w:rt"):
            stretches[-1] += text.text
    return list(filter(None, stretches))


def comments(path):
    """The author, the words that it is on, and the text of each."""
    word_file, covered, opened = docx.Document(str(path)), {}, set()
    for each in word_file.element.body.iter(*map(qn, ("w:t", "w:commentRangeStart", "w:commentRangeEnd"))):
        if each.tag == qn("w:t"):
            covered |= {number: covered.get(number, "") + each.text for number in opened}
        else:
            opened ^= {int(each.get(qn("w:id")))}
    return [(each.author, covered[each.comment_id], each.text) for each in word_file.comments]


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_parts(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return Path(path)
