"""A letter without its addressee, its signature and the mail that it quotes. Those change no finding and never move."""

import re
from dataclasses import replace

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.units import ATTACHED

_OPENING_BLOCKS, _SIGNATURE_BLOCKS, _LONGEST_LETTER = 12, 24, 400
_ADDRESSEE = re.compile(
    r"(?:(?<![仕多模同異疲労れ])(?:様|さま)|さん|殿|御中|各位|先生|くん|君|ちゃん|[部課社係室店]長|教授)へ?[、,]?\s*$"
)
_ORGANISATION = re.compile(r"株式会社|有限会社|合同会社|[（(]株[）)]|法人|(?:[部課室局]|大学|センター|事務所|御中)\s*$")
_COURTESY = re.compile(
    "お世話にな[っり]|お(?:疲|つか)れ(?:様|さま)です|(?:よろしく|宜しく)お(?:願|ねが)い(?:いた|致|申|し)|拝啓|謹啓|前略|敬具|ご自愛"
)
_SENTENCE = re.compile(r"[。．！？]|[ぁ-ゖ][!?.]|(?:[でま]す|ません|[でま]した|ください)[かねよ]?\s*$", re.MULTILINE)
_FORMULA = re.compile(r"\s*(?:拝啓|謹啓|前略|拝復|敬具|敬白|謹白|草々|かしこ|追伸|(?:以上|記)\s*$)")
_PARTICULAR = re.compile(
    r"[^：:\n]{0,4}(?:日時|日程|期[日間限]|場所|会場|内容|議題|対象|[会加]費|費用|持ち物|定員|締切|金額|納期)[：:\s]"
)
_RULE = re.compile(r"^[ \t　]*(?:--|(?:[^\w\s。、…・「」`|>]|[_ー]){4,})[ \t　\r]*$", re.MULTILINE)
_CONTACT = re.compile(
    r"(?i:tel|fax|e-?mail|mobile)\s?[:：.]|〒\s?\d|\d{2,4}[-‐−]\d{2,4}[-‐−]\d{4}|\w@\w|内線|から送信|Sent from my"
)
_REPLY = re.compile(
    r"[>\s]*-{2,}\s*(?:Original Message|Forwarded message|元のメッセージ|転送(?:された)?メッセージ)"
    r"|(?:From|差出人|送信者)\s?[:：](?=.{0,200}\n\s*(?:Sent|Date|送信日時))"
    r"|On .{5,200}wrote:|\d{4}[年/].{3,200}(?:@.{1,100}|wrote|書きました|のメール|メッセージ)[:：]\s*?$",
    re.MULTILINE,
)


def body_of(document: Document) -> Document:
    """It has the same source and offsets. Anything but a letter is its own body."""
    return _without_envelope(document) or document


@per_document
def _without_envelope(document: Document) -> Document | None:
    """None if it has none: a document that kept itself would outlive its version."""
    blocks = document.blocks
    texts = [document.source[block.start : block.end] for block in blocks[:_LONGEST_LETTER]]
    start = next((at for at in range(len(texts)) if _is_matter(document, at, texts[at])), len(texts))
    addressed = any(len(text) < 100 and _ADDRESSEE.search(text) for text in texts[: min(start, _OPENING_BLOCKS)])
    if start == len(texts) or not (addressed or _is_courteous(document, texts)):
        return None
    replies = (at for at in range(start + 1, len(texts)) if _quotes_a_mail(document, at))
    stop = _signature(document, texts, start, next(replies, len(blocks)))
    subject = [at for at in range(start) if _is_subject(document, at, texts[at])] if addressed else range(start)
    kept = tuple(blocks[at] for at in (*subject, *range(start, stop)))
    if len(kept) == len(blocks):
        return None
    return replace(document, blocks=kept, title=document.title if subject else "")


def is_letter(document: Document) -> bool:
    texts = [document.source[block.start : block.end] for block in document.blocks[:_OPENING_BLOCKS]]
    return body_of(document) is not document or _is_courteous(document, texts)


def _is_courteous(document: Document, texts: list[str]) -> bool:
    prose = (text for block, text in zip(document.blocks, texts, strict=False) if block.kind is Kind.PARAGRAPH)
    return any(map(_COURTESY.search, prose))


def _is_matter(document: Document, index: int, text: str) -> bool:
    if document.blocks[index].kind is not Kind.PARAGRAPH:
        return False
    return bool(_SENTENCE.search(text) or _FORMULA.match(text) or _PARTICULAR.match(text))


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
    last = max(at for at in range(start, stop) if _is_matter(document, at, texts[at]))
    while last + 1 < stop and blocks[last + 1].kind in ATTACHED - {Kind.QUOTE, Kind.LINK}:
        last += 1
    has_more = any(block.kind in (Kind.LIST, Kind.TABLE, Kind.CODE) for block in blocks[last + 1 : stop])
    return stop if has_more else last + 1


def _is_signed_below(document: Document, texts: list[str], below: range) -> bool:
    """Rules also set off a letter's particulars, but the letter goes on after those."""
    if texts[below.start].split()[0] == "--":
        return True
    goes_on = any(_PARTICULAR.match(texts[at]) or _COURTESY.search(texts[at]) for at in below)
    opens_with_matter = any(_is_matter(document, at, texts[at]) for at in below[:2])
    return not (goes_on or opens_with_matter) and any(_CONTACT.search(texts[at]) for at in below)
