"""What the reader makes of a text, in a form that a test can state."""

from merihari.document.words import words_of
from merihari.syntaxes import read


def outline(source, syntax="markdown"):
    """Each block as its kind, or as `KIND:prose|prose` if it shows any. A paragraph is just its prose."""
    lines = []
    for block in read(source, syntax).blocks:
        prose = "|".join(run.shown() for run in block.prose)
        lines.append(prose if block.kind.name == "PARAGRAPH" else f"{block.kind.name}:{prose}".removesuffix(":"))
    return lines


def pairs(source, syntax="markdown"):
    document = read(source, syntax)
    return [tuple(source[slice(*block.span)] for block in document.blocks[i : i + 2]) for i in document.pairs()]


def word_sources(source, syntax="markdown"):
    """The source text that each word's range points at."""
    return [
        source[slice(*run.source_span(start, end, block.start))]
        for block in read(source, syntax).blocks
        for run in block.prose
        for start, end in zip(words_of(run).starts, words_of(run).ends, strict=True)
    ]


def sentences(source, syntax="markdown"):
    words = words_of(read(source, syntax).blocks[0].prose[0])
    return [words.surface(first, last - 1) for first, last in zip(words.sentences, words.sentences[1:], strict=False)]
