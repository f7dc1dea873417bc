"""Valid syntax is read as its own tool reads it: no marker lands in code, and no prose beside it is lost."""

import pytest

from editing import emphasize
from merihari.syntaxes import read

CODE = "大切な命令です。変えません。"
QUOTING = [
    ("latex", "これは\\Verb|◯|です。"),
    ("latex", "これは\\Verb[showspaces]+◯+です。"),
    ("latex", "これは\\verb<◯<と\\verb{◯{と\\verb1◯1です。"),
    ("latex", "これは\\verb☆◯☆です。"),
    ("latex", "これは\\mintinline[style=bw]{c++}{{◯}}と\\SaveVerb{a}|◯|です。"),
    ("latex", "これは\\mycode|◯|と|◯|です。"),
    ("latex", "\\def\\a#1{◯}"),
    ("latex", "これは\\gdef\\a(#1){◯\n\n◯}です。"),
    ("latex", "\\newcommand{\\a} [1]%\n{\\bf ◯}"),
    ("latex", "\\newenvironment{a}\n{\\small ◯}\n{\\par ◯}"),
    ("latex", "\\begin{verbatim}\n\\begin{verbatim}\n\n◯\n\\end{verbatim}"),
    ("review", "//emlist[例]{\n//note{\n\n◯\n\n//}"),
    ("asciidoc", "----\n$ run\n\n◯\n\n----\n出力です。"),
    ("asciidoc", "[source]\n....\n◯\n\n....\n出力です。"),
    ("typst", "これは`a\n\n◯\n`です。"),
    ("typst", "```\na\n\n◯\n```sh\n"),
    ("typst", "$ x\n\n#text[あ◯] $"),
    ("markdown", ":::{code-block} text\n◯\n\n◯\n:::"),
    ("markdown", "::::{note}\n:::{math}\n◯\n:::\n::::"),
    ("markdown", '{{< code lang="sh" >}}\n# a\n\n◯\n{{< /code >}}'),
    ("markdown", "{{< file-source >}}\n\n◯\n\n{{< /file-source >}}"),
    ("markdown", "{% code %}\n\n◯\n\n{% endcode %}"),
    ("markdown", '<CodeBlock language="sh">\n\n◯\n\n</CodeBlock>'),
    ("markdown", "\\begin{verbatim}\na\n\n◯\n\\end{verbatim}"),
    ("markdown", "$$\nx\n\n\\text{◯}\n\n◯\n$$"),
]


@pytest.mark.parametrize(("syntax", "layout"), QUOTING)
def test_no_marker_lands_in_code_or_a_macros_body_and_the_next_paragraph_is_read(syntax, layout):
    source = f"前の段落です。\n\n{layout.replace('◯', CODE)}\n\n最後の命令です。\n"
    document = read(source, syntax)
    marked = [at for at in range(len(source)) if source.startswith("命令", at) and emphasize(document, [(at, at + 2)])]
    assert marked == [source.rindex("命令")]


@pytest.mark.parametrize(
    ("syntax", "source"),
    [
        ("latex", "括弧は\\verb<{<と書き、◯"),
        ("typst", "今は#context counter(page).get().first() 頁で、◯"),
        ("typst", "#if a > (1 + 2) [朝] else if b [昼] else {c}は、◯"),
        ("typst", "#for x in (1, 2) [#x]の次に、◯"),
        ("typst", "担当は*山﨑*A班と*𠮷*B班で、◯"),
        ("asciidoc", "[注意]\n◯"),
        ("asciidoc", "[Q注]\n◯"),
        ("asciidoc", "[補足]\n====\n◯\n===="),
        ("markdown", "{{< code file=a.c />}}\n\n◯\n\n{{< code >}}\nx\n{{< /code >}}"),
    ],
)
def test_prose_beside_such_markup_is_read(syntax, source):
    blocks = read(source.replace("◯", "梅を洗います。"), syntax).blocks
    assert any(run.text.endswith("梅を洗います。") for block in blocks for run in block.prose)
