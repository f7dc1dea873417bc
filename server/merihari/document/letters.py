"""A letter's addressee, its signature and the mail that it quotes. Those change no finding and never move."""

import re
from typing import NamedTuple

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.units import ATTACHED
from merihari.patterns import lazy_regex

LONGEST_LETTER = 400  # blocks
# It ends in a predicate, as no name or title does.
LACKS_ONLY_A_STOP = lazy_regex(
    r"(?:[でま]す|ません|[でま]した|ましょう|ください)[かねよ]?\s*$|[はがをに、].*[^\W\dA-Za-z][うくぐすつぶむるただい]\s*$",
    re.MULTILINE,
)

_OPENING_BLOCKS, _SIGNATURE_BLOCKS = 12, 24
_ADDRESSEE = lazy_regex(
    r"(?:(?<![仕多模同異疲労れ])(?:様|さま)|さん|殿|御中|各位|先生|くん|君|ちゃん|[部課社係室店]長|教授)へ?[、,]?\s*$"
)
_ORGANISATION = lazy_regex(r"株式会社|有限会社|合同会社|[（(]株[）)]|法人|(?:[部課室局]|大学|センター|事務所|御中)\s*$")
_COURTESY = lazy_regex(
    "お世話にな[っり]|お(?:疲|つか)れ(?:様|さま)です|(?:よろしく|宜しく)お(?:願|ねが)い(?:いた|致|申|し)|拝啓|謹啓|前略|敬具|ご自愛"
)
_SENTENCE = lazy_regex(r"[。．！？]|[ぁ-ゖ][!?.]|\A\s*「.*」\Z")
_FORMULA = lazy_regex(r"\s*(?:拝啓|謹啓|前略|拝復|敬具|敬白|謹白|草々|かしこ|追伸|(?:以上|記)\s*$)")
_PARTICULAR = lazy_regex(
    r"[^：:\n]{0,4}(?:日時|日程|期[日間限]|場所|会場|内容|議題|対象|[会加]費|費用|持ち物|定員|締切|金額|納期)[：:\s]"
)
_RULE = lazy_regex(r"^[ \t　]*(?:--|(?:[^\w\s。、…・「」`|>]|[_ー]){4,})[ \t　\r]*$", re.MULTILINE)
_CONTACT = lazy_regex(
    r"(?i:tel|fax|e-?mail|mobile)\s?[:：.]|〒\s?\d|\d{2,4}[-‐−]\d{2,4}[-‐−]\d{4}|\w@\w|内線|から送信|Sent from my"
)
_REPLY = lazy_regex(
    r"[>\s]*-{2,}\s*(?:Original Message|Forwarded message|元のメッセージ|転送(?:された)?メッセージ)"
    r"|(?:From|差出人|送信者)\s?[:：](?=.{0,200}\n\s*(?:Sent|Date|送信日時))"
    r"|On .{5,200}wrote:|\d{4}[年/].{3,200}(?:@.{1,100}|wrote|書きました|のメール|メッセージ)[:：]\s*?$",
    re.MULTILINE,
)


class Letter(NamedTuple):
    body: range  # of blocks
    subject: tuple[int, ...]  # the blocks above the body that say what it is about
    is_addressed: bool


@per_document
def letter(document: Document) -> Letter | None:
    """None for any other text, and for a letter that is all body."""
    blocks = document.blocks
    texts = [document.source[block.start : block.end] for block in blocks[:LONGEST_LETTER]]
    start = next((at for at in range(len(texts)) if _is_body_text(document, at, texts[at])), len(texts))
    addressed = any(len(text) < 100 and _ADDRESSEE.search(text) for text in texts[: min(start, _OPENING_BLOCKS)])
    if start == len(texts) or not (addressed or _is_courteous(document, texts)):
        return None
    replies = (at for at in range(start + 1, len(texts)) if _quotes_a_mail(document, at))
    stop = _signature(document, texts, start, next(replies, len(blocks)))
    subject = [at for at in range(start) if not addressed or _is_subject(document, at, texts[at])]
    return Letter(range(start, stop), tuple(subject), addressed) if len(subject) + stop - start < len(blocks) else None


@per_document
def movable_blocks(document: Document) -> range:
    """A letter's body. An article may be as courteous as a letter, and end in a section of links, which may move."""
    blocks, found = document.blocks, letter(document)
    if not found:
        return range(len(blocks))
    start, stop = found.body.start if found.is_addressed else 0, found.body.stop
    if any(block.kind is Kind.HEADING for block in blocks[found.body.start : stop]):
        # Sections go above the first one, too.
        while start and start - 1 in found.subject and blocks[start - 1].kind is Kind.HEADING:
            start -= 1
    kinds = {block.kind for block in blocks[stop:]}
    has_contact = any(_CONTACT.search(document.source, *block.span) for block in blocks[stop:])
    is_signed = found.is_addressed or has_contact or (Kind.PARAGRAPH in kinds and Kind.HEADING not in kinds)
    return range(start, stop if is_signed else len(blocks))


def is_letter(document: Document) -> bool:
    texts = [document.source[block.start : block.end] for block in document.blocks[:_OPENING_BLOCKS]]
    return bool(letter(document)) or _is_courteous(document, texts)


def _is_courteous(document: Document, texts: list[str]) -> bool:
    prose = (text for block, text in zip(document.blocks, texts, strict=False) if block.kind is Kind.PARAGRAPH)
    return any(map(_COURTESY.search, prose))


def _is_body_text(document: Document, index: int, text: str) -> bool:
    if document.blocks[index].kind is not Kind.PARAGRAPH:
        return False
    return bool(
        _SENTENCE.search(text)
        or LACKS_ONLY_A_STOP.search(text[-200:])
        or _FORMULA.match(text)
        or _PARTICULAR.match(text)
    )


def _is_subject(document: Document, index: int, text: str) -> bool:
    """A reply that stands under the lines that it quotes may lean on them, so those stay too."""
    is_name = _ADDRESSEE.search(text) or _ORGANISATION.search(text)
    return document.blocks[index].kind is Kind.QUOTE or (document.blocks[index].kind is Kind.HEADING and not is_name)


def _quotes_a_mail(document: Document, index: int) -> bool:
    block = document.blocks[index]
    return block.kind is not Kind.CODE and bool(_REPLY.match(document.source[block.start : block.start + 500]))


def _signature(document: Document, texts: list[str], start: int, stop: int) -> int:
    """The block at which it begins. Under a rule and with a way to reach the writer, it may hold sentences too."""
    if stop > len(texts):
        return stop
    blocks = document.blocks
    while blocks[stop - 1].kind is Kind.QUOTE:
        stop -= 1
    tail = range(max(stop - _SIGNATURE_BLOCKS, start + 1), stop)
    for at in tail:
        is_card = len(texts[at].splitlines()) > 2 and _RULE.search(texts[at]) and _CONTACT.search(texts[at])
        if is_card or (_RULE.match(texts[at]) and _is_signed_below(document, texts, range(at, stop))):
            stop = at
            break
    last = max(at for at in range(start, stop) if _is_body_text(document, at, texts[at]))
    while last + 1 < stop and blocks[last + 1].kind in ATTACHED - {Kind.QUOTE, Kind.LINK}:
        last += 1
    has_more = any(block.kind in (Kind.LIST, Kind.TABLE, Kind.CODE) for block in blocks[last + 1 : stop])
    return stop if has_more else last + 1


def _is_signed_below(document: Document, texts: list[str], below: range) -> bool:
    """Rules also set off a letter's particulars, but the letter goes on after those."""
    if texts[below.start].split()[0] == "--":
        return True
    goes_on = any(_PARTICULAR.match(texts[at]) or _COURTESY.search(texts[at]) for at in below)
    opens_with_body_text = any(_is_body_text(document, at, texts[at]) for at in below[:2])
    is_framed = len(below) > 2 and bool(_RULE.fullmatch(texts[below[-1]].splitlines()[-1]))
    is_named = any(_CONTACT.search(texts[at]) or _ORGANISATION.search(texts[at]) for at in below)
    return not (goes_on or opens_with_body_text) and (is_framed or is_named)
