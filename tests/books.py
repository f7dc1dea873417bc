"""One small book in each format that has books. Its second chapter points back at what only its third explains."""

import re

from command_line import write

OPENING = "この本では、図書館の新しい貸し出しの仕組みを案内します。"
EARLY = "申し込みには、前述の利用者番号が要ります。"
LATE = "利用者番号とは、カードの裏にある八桁の数字のことです。"
TITLES = ("案内", "申し込み", "カード")


def chapters(heading, suffix, folder=""):
    """Named so that the alphabet has them backwards."""
    texts = (OPENING, EARLY, LATE)
    return {
        f"{folder}{name}{suffix}": f"{heading.format(title)}\n\n{text}\n"
        for name, title, text in zip("zyx", TITLES, texts, strict=True)
    }


# The main file comes first.
BOOKS = {
    "latex": {
        "main.tex": "\\documentclass{jsbook}\n\\begin{document}\n\\input{ch/z}\n% \\input{old}\n\\include{ch/y}\n"
        "\\subfile{ch/x.tex}\n\\end{document}\n\\input{after}\n",
        **chapters("\\chapter{{{}}}", ".tex", "ch/"),
    },
    "typst": {
        "main.typ": '#include "ch/z.typ"\n// #include "old.typ"\n#include "/ch/y.typ"\n'
        '#body[\n#include("ch/x.typ")\n]\n',
        **chapters("= {}", ".typ", "ch/"),
    },
    "asciidoc": {
        "main.adoc": ":dir: ch\n\ninclude::{dir}/z.adoc[]\n\n//include::old.adoc[]\n\n"
        "include::ch/y.adoc[leveloffset=+1]\n\n"
        "----\ninclude::sample.adoc[]\n----\n\ninclude::ch/x.adoc[]\n",
        **chapters("== {}", ".adoc", "ch/"),
    },
    "sphinx": {
        "index.rst": ".. toctree::\n   :maxdepth: 2\n\n   ch/z\n   申し込み <ch/y>\n"
        "   https://example.com/\n   /ch/x.rst\n\n"
        "..\n   .. toctree::\n\n      old\n",
        **chapters("{}\n==========", ".rst", "ch/"),
    },
    "myst": {"index.md": "```{toctree}\n:hidden:\n\nch/z\nch/y\nch/x\n```\n", **chapters("# {}", ".md", "ch/")},
    "review": {
        "catalog.yml": "POSTDEF:\n  - x.re\nPREDEF:\n  - z.re\nCHAPS:\n  - 第一部:\n    - y.re\n"
        "# - old.re\nAPPENDIX:\n",
        "config.yml": "contentdir: ch\n",
        **chapters("= {}", ".re", "ch/"),
    },
    "mdbook": {
        "book.toml": '[book]\nsrc = "ch"\n',
        "ch/SUMMARY.md": "[案内](z.md)\n\n- [申し込み](./y.md)\n  - [カード](x.md#top)\n"
        "- [未定]()\n<!-- - [旧](old.md) -->\n",
        **chapters("# {}", ".md", "ch/"),
    },
    "quarto": {
        "_quarto.yml": "book:\n  appendices: [ch/x.qmd]\n  chapters:\n    - ch/z.qmd\n    - part: 手続き\n"
        "      chapters:\n        - file: ch/y.qmd\n",
        **chapters("# {}", ".qmd", "ch/"),
    },
}


def write_book(folder, files, saved=str.encode):
    """Gives its main file."""
    return next(iter([write(folder / name, saved(text)) for name, text in files.items()]))


def stems(paths):
    """Of the chapters among them."""
    return "".join(found[1] for path in paths if (found := re.search(r"ch[/\\](.)\.", path)))
