"""One model-written draft, as it is typed in each format."""

from typing import NamedTuple


class Spelling(NamedTuple):
    title: str
    section: str
    bold: str
    code: str
    listing: str
    items: str
    comment: str


SPELLINGS = {
    "markdown": Spelling("# ◯", "## ◯", "**◯**", "`◯`", "```\n◯\n```", "- ◯\n- ◯", "<!-- ◯ -->"),
    "latex": Spelling(
        "\\chapter{◯}", "\\section{◯}", "\\textbf{◯}", "\\texttt{◯}", "\\begin{verbatim}\n◯\n\\end{verbatim}",
        "\\begin{itemize}\n\\item ◯\n\\item ◯\n\\end{itemize}", "% ◯",
    ),
    "review": Spelling("= ◯", "== ◯", "@<b>{◯}", "@<code>{◯}", "//emlist{\n◯\n//}", " * ◯\n * ◯", "#@# ◯"),
    "rst": Spelling(
        "◯\n" + "=" * 30, "◯\n" + "-" * 30, "\\ **◯**\\ ", "\\ ``◯``\\ ", ".. code::\n\n   ◯", "- ◯\n- ◯", ".. ◯"
    ),
    "asciidoc": Spelling("= ◯", "== ◯", "**◯**", "``◯``", "[source]\n----\n◯\n----", "* ◯\n* ◯", "// ◯"),
    "typst": Spelling("= ◯", "== ◯", "*◯*", "`◯`", "```\n◯\n```", "- ◯\n- ◯", "// ◯"),
}  # fmt: skip
FORMATS = [name for name in SPELLINGS if name != "markdown"]


def spelled(template, *texts):
    return template.replace("{", "{{").replace("}", "}}").replace("◯", "{}").format(*texts)


def draft(syntax, before_the_slip=None):
    """Its second and third steps are the wrong way round."""
    title, section, bold, code, listing, items, comment = SPELLINGS[syntax]
    blocks = [
        spelled(title, "写真の控えを作る"),
        "撮りためた写真は、一台の機械にだけ置いておくと故障で失われます。大切なのは、同じ写真を\n"
        "二か所以上に置いておくことです。この章では、外付けのディスクに控えを作る方法を説明します。",
        spelled(section, "手順"),
        *([spelled(comment, before_the_slip)] if before_the_slip else []),
        f"次に、{spelled(code, 'rsync')}で写真のフォルダーをディスクへ写します。二回目からは差分だけが写ります。",
        f"まず、ディスクを{spelled(bold, '暗号化')}して初期化します。合言葉を忘れると、誰にも読み出せなくなります。",
        "最後に、写した枚数が元の枚数と同じであることを確かめます。",
        spelled(listing, "ls photos | wc -l  # 枚数を数えるための命令です。"),
        spelled(section, "続けるこつ"),
        "控えで最も重要なのは、続けられる仕組みにすることです。作業をサーバーAPIに任せれば，忘れる心配はありません．",
        spelled(items, "月に一度は、控えから写真を戻せるかどうかを試します。", "三年たったディスクは交換します。"),
        "こうしておけば、機械が壊れた日にも思い出は残ります。",
    ]
    return "\n\n".join(blocks) + "\n"
