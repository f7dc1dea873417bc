"""前述 or 後述 points the wrong way."""

from collections.abc import Iterator
from itertools import islice

from merihari.discourse.definitions import definitions
from merihari.discourse.references import Reference, references_in
from merihari.document.blocks import Block, Document, Kind, nonempty, per_block, per_document
from merihari.document.excerpts import Excerpt
from merihari.document.letters import is_letter
from merihari.document.prose import Prose
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.outline import parents
from merihari.rules.rule import Context, Rule
from merihari.rules.running_text import running_text

CODE = "stray-reference"

_REACH = 20_000  # characters. Further off, only a definition counts
_SHORTEST_TERM = 2
_DISTINCT = 6  # characters of a term of one word
_MOST_USES = 5
_IN_SIGHT = 12  # blocks

# What a writer calls a thing that the text gave under no such name.
_GENERIC = lazy_regex(
    "(?:方法|手順|理由|問題|課題|内容|結果|場合|条件|設定|説明|記事"
    "|資料|項目|事項|部分|箇所|状況|状態|処理|操作|作業|定義"
    "|実装|出力|画像|写真|画面|関数|変数|目的|特徴|要件|以外|とおり|通り|コード|コマンド|サンプル|プログラム|スクリプト|ファイル|リンク|サイト|ページ"
    "|グラフ|リスト|ケース|エラー|メッセージ|ポイント|ステップ|パターン|データ|ツール|セクション|コンテンツ|アドレス|URL|参照|スライド|ブログ|テーマ|[0-9０-９ぁ-ゖ]+|.)"
)
_ELSEWHERE = lazy_regex(
    "[前次別他][のな]?(?:章|回|記事|巻|ページ)|第?[0-9０-９一二三四五六七八九十]+[章巻回部]|以前の|続編|別稿"
)
_OF_A_NAME = lazy_regex("[A-Za-z]の")  # then it is that thing's, and not a term of its own
_BRINGS_IN = lazy_regex(
    "[」』]|とは|と呼|という|と言|といい|です|である|だ。|について|を(?:導入|採用|設け|紹介|説明|提案|始め)|は、|[:：]"
)
_POINTS_IN_TIME = lazy_regex("(?:先|さき|後|のち)(?:ほど|程)")
_POINTS_NEARBY = lazy_regex("[上下]記")
_NUMBERED = lazy_regex(
    r"第 ?[0-9０-９一二三四五六七八九十]+ ?[章節回部]|[（(]?[0-9０-９]{1,2}(?:[-.．)）　 ]|章)|[ア-コ][ "
    r"　]|(?i:chapter)"
)
_FIGURES = frozenset({Kind.IMAGE, Kind.TABLE, Kind.MATH})
_SHOWS_THINGS = frozenset({Kind.IMAGE, Kind.CODE, Kind.TABLE, Kind.MATH, Kind.LINK})


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for index, references in nonempty(_references(document)):
        for prose, reference in references:
            excerpt = Excerpt(index, prose, *reference.words)
            if (target := _only_on_the_other_side(document, excerpt, reference)) is not None:
                yield _finding(document, excerpt, reference, target)


@per_block
def _references(document: Document, block: Block) -> list[tuple[Prose, Reference]]:
    runs = block.prose if block.kind in (Kind.PARAGRAPH, Kind.LIST) else ()
    return [(run, reference) for run in runs for reference in references_in(run.text, run.atoms)]


def _only_on_the_other_side(document: Document, excerpt: Excerpt, reference: Reference) -> int | None:
    """The block that brings the term in, if the side that the words point to has nothing like it."""
    own, text = excerpt.prose.text, running_text(document)
    term, parts = own[slice(*reference.term)], [part for part in reference.parts if not _GENERIC.fullmatch(part)]
    # 処理券 is a thing of its own, but 作業内容 is as general as its parts.
    parts = parts or ([term] if len(reference.parts) > 1 and len(reference.parts[-1]) == 1 else [])
    if len(term) < _SHORTEST_TERM or not parts:
        return None
    start, end = text.starts[excerpt.block : excerpt.block + 2]
    if reference.points_back:
        rest, meant, other = own[: min(excerpt.start, reference.term[0])], (0, start), (end, len(text.whole))
        near = text.whole[max(start - _REACH, 0) : start]
    else:
        rest, meant, other = own[max(excerpt.end, reference.term[1]) :], (end, len(text.whole)), (0, start)
        near = text.whole[end : end + _REACH]
    runs = document.blocks[excerpt.block].prose
    at = runs.index(excerpt.prose)
    rest += "".join(run.text for run in (runs[:at] if reference.points_back else runs[at + 1 :]))
    if term in rest or term in near or next(text.positions_of(term, *meant), None) is not None:
        return None
    if not (uses := list(islice(text.positions_of(term, *other), _MOST_USES))):
        return None
    is_pointed_at_too = references_in(text.whole[max(uses[0] - 12, 0) : uses[0] + len(term)], ())
    if is_pointed_at_too or _may_point_elsewhere(document, excerpt, reference):
        return None
    # A paraphrase may share a word with what it stands for, or be an everyday word.
    near = f"{rest}\n{near}\n{document.title * reference.points_back}".lower()
    echoes = [part.lower() in near for part in parts]
    is_distinct = not reference.is_name and (len(reference.parts) > 1 or len(term) >= _DISTINCT)
    for use in uses:
        target = text.block_at(use)
        if any(each.term == term for _prose, each in definitions(document)[target]):
            return target
        kind = document.blocks[target].kind
        if all(echoes) or abs(use - start) > _REACH or kind in _SHOWS_THINGS:
            continue
        if kind is Kind.HEADING and 2 * len(term) > len(document.shown(target)):
            return target
        is_unheard_of = not any(echoes) and not reference.is_subject and not _OF_A_NAME.match(text.whole, use - 2)
        if is_distinct and (is_unheard_of or _BRINGS_IN.match(text.whole, use + len(term))):
            return target
    return None


def _may_point_elsewhere(document: Document, excerpt: Excerpt, reference: Reference) -> bool:
    """At another chapter, or at a table, a picture or code, which need not name what it shows."""
    if _ELSEWHERE.search(excerpt.sentence()) or _is_a_chapter(document):
        return True
    if _POINTS_IN_TIME.match(excerpt.text) and is_letter(document):
        return True  # at a call, a meeting or another mail
    if reference.points_back:
        if not any(document.blocks[at].kind is Kind.PARAGRAPH for at in range(excerpt.block - 1, -1, -1)):
            return True  # a text that opens so carries on from another
        in_sight = document.blocks[max(excerpt.block - _IN_SIGHT, parents(document)[excerpt.block], 0) : excerpt.block]
        if any(block.kind in _FIGURES for block in in_sight):
            return True
        beside = document.blocks[max(excerpt.block - 1, 0) : excerpt.block]
    else:
        beside = document.blocks[excerpt.block + 1 : excerpt.block + 3]
    if _POINTS_NEARBY.match(excerpt.text):
        beside = document.blocks[max(excerpt.block - 3, 0) : excerpt.block] if reference.points_back else beside
        return any(block.kind not in (Kind.PARAGRAPH, Kind.HEADING, Kind.MATTER) for block in beside) or not (
            reference.points_back or excerpt.prose is document.blocks[excerpt.block].prose[-1]
        )
    return any(block.kind in _SHOWS_THINGS for block in beside)


@per_document
def _is_a_chapter(document: Document) -> bool:
    """Whether all of it stands under one numbered heading."""
    above = parents(document)
    tops = [index for index in document.levels if above[index] < 0]
    return len(tops) == 1 and bool(_NUMBERED.match(document.shown(tops[0])))


def _finding(document: Document, excerpt: Excerpt, reference: Reference, target: int) -> Finding:
    term, block = excerpt.prose.written(*reference.term), document.blocks[target]
    at = document.source.find(term, block.start, block.end)
    span = (at, at + len(term)) if at >= 0 else block.span
    where = document.place(span[0], excerpt.block)
    if reference.points_back:
        message = _("The text says “{words}”, but “{term}” only comes later, at {place}.")
    else:
        message = _("The text says “{words}”, but “{term}” only comes earlier, at {place}.")
    right = _turned_round(excerpt.text, reference.points_back)
    edit = excerpt.replacement(document, right)
    return Finding(
        CODE,
        excerpt.span(document),
        message.format(words=excerpt.written, term=term, place=where),
        (excerpt.block,),
        (Fingerprint.of(CODE, excerpt.sentence()),),
        (Related(span, _("“{term}” is here").format(term=term)),),
        (Fix(_("Change it to “{right}”").format(right=right), (edit,), on_request=True),) if edit else (),
    )


def _turned_round(words: str, points_back: bool) -> str:
    if words.endswith("の"):
        return "後述の" if points_back else "前述の"
    if points_back:
        return "後述します" if words.endswith("ました") else "後述する"
    return "前述しました" if words.endswith("ます") else "前述した"


RULE = Rule(
    CODE,
    translatable("前述 or 後述 points the wrong way"),
    translatable(
        "What 前述 refers to comes only later, or what 後述 refers to only earlier. Change the word, or move the text."
    ),
    _check,
    concerns=("reference",),
    reads_whole_book=True,
)
