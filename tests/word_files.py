"""Word documents for the tests, from simple Markdown or from the XML that Word writes."""

import io
import random
import re
import zipfile
from functools import cache
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from merihari.syntaxes.word.package import WordFile

_STYLES = {"# ": "Heading 1", "## ": "Heading 2", "- ": "List Bullet", "> ": "Quote"}
_NAMESPACES = (
    f'{nsdecls("w", "m", "r", "wp", "w14")} xmlns:v="urn:schemas-microsoft-com:vml" xmlns:other="urn:example:other" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:emoji="http://schemas.microsoft.com/office/word/2015/wordml/symex"'
)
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


@cache
def _template():
    """python-docx's own, without the styles of tables, which take most of the time to open and save it."""
    word_file = docx.Document()
    for each in word_file.styles.element.xpath("w:latentStyles | w:style[@w:type='table'][not(@w:default)]"):
        each.getparent().remove(each)
    word_file.part.drop_rel(next(key for key, link in word_file.part.rels.items() if "WithEffects" in link.reltype))
    word_file.save(saved := io.BytesIO())
    return saved.getvalue()


def from_xml(*elements):
    word_file = docx.Document(io.BytesIO(_template()))
    # The whole part, since moving an element into it would drop the prefixes that only `Requires` names.
    body = f"<w:body>{''.join(elements)}<w:sectPr/></w:body>"
    word_file.part._element = parse_xml(f"<w:document {_NAMESPACES}>{body}</w:document>")
    return word_file.part.document


def opened(word_file):
    """As Merihari has it."""
    word_file.save(saved := io.BytesIO())
    return WordFile(saved.getvalue())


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
    return grid(row(*cells))


def grid(*rows, properties=""):
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{''.join(rows)}</w:tbl>"


def row(*cells, properties=""):
    """Text that is not XML becomes a paragraph."""
    content = (cell if cell.startswith("<") else paragraph(cell) for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{each}</w:tc>' for each in content)}</w:tr>"


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def alternatives(choice, fallback, requires="w14"):
    branches = f'<mc:Choice Requires="{requires}">{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback>'
    return f"<mc:AlternateContent>{branches}</mc:AlternateContent>"


def text_box(*content):
    inside = f"<v:shape><v:textbox><w:txbxContent>{''.join(content)}</w:txbxContent></v:textbox></v:shape>"
    return f"<w:r><w:pict>{inside}</w:pict></w:r>"


def highlighted(path, colour="yellow"):
    """Each stretch of the body that has this highlight."""
    stretches = [""]
    for text in docx.Document(str(path)).element.body.iter(qn("w:t"), qn("w:p")):
        holder = next(text.iterancestors(qn("w:r")), None)
        if text.tag == qn("w:p") or not holder.xpath(f"w:rPr/w:highlight[@w:val='{colour}']"):
            stretches.append("")
        elif holder.getparent().tag != qn("w:rt") and not _is_fallback_in_run(text):
            stretches[-1] += text.text
    return list(filter(None, stretches))


def _is_fallback_in_run(text):
    return text.getparent().tag.endswith("}Fallback")


def comments(path):
    """The author, the words that it is on, and the text of each."""
    word_file, covered, begun = docx.Document(str(path)), {}, set()
    for each in word_file.element.body.iter(*map(qn, ("w:t", "w:commentRangeStart", "w:commentRangeEnd"))):
        if each.tag == qn("w:t"):
            covered |= {number: covered.get(number, "") + each.text for number in begun}
        else:
            begun ^= {int(each.get(qn("w:id")))}
    return [(each.author, covered.get(each.comment_id, ""), each.text) for each in word_file.comments]


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_parts(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return Path(path)
