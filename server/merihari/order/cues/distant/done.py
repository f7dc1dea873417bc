"""A step that takes as done what only a later step says to do."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from merihari.document.cache import cached_by_text
from merihari.document.prose import ATOM
from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.distant.breach import Breach, weight_of
from merihari.order.cues.distant.instructions import INSTRUCTION
from merihari.order.cues.layout import REACH, Layout
from merihari.order.cues.references import STEP_DONE

_NEAR, _CHOICES, _REACH = 32, 4, 160  # blocks, paragraphs and characters
_THING = rf"(?P<thing>{ATOM}|[A-Za-z][\w.-]{{1,30}}|[一-龠]{{1,6}}|[ァ-ヶー]{{2,14}})"
_NOUN_OF_ACTION = "(?P<action>[一-龠]{2}|[ァ-ヶー]{3,12})"
_VERB = "(?P<action>[一-龠](?:[ぁ-ん]?[一-龠])?)(?![しで]た)[ぁ-ん]?[いっんえけげせてめれりびきし]?"
# Deeper in a text's sentences, 「ビルドしたファイル」 only says what kind of file is meant.
_OPENING = "^(?:[^、。と]{1,8}、)?"
_DONE = tuple(
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"(?:先ほど|さきほど|先程|上で|先に|前の手順で)、?{_NOUN_OF_ACTION}した ?{_THING}",
        rf"(?:先ほど|さきほど|先程|上で|先に|前の手順で)、?{_VERB}[ただ](?:おいた)? ?{_THING}",
        rf"(?:先ほど|さきほど|先程)の ?{_THING}",
        rf"{_OPENING}{_NOUN_OF_ACTION}(?:し|され|しておい)た ?{_THING}(?<!場合)",
        rf"{_OPENING}(?P<action>作|書|読み込|控え|切|炒め|ゆで|茹で)(?:っ|い|ん|てお?い)?[ただ] "
        rf"?{_THING}(?<!場合)",
        rf"^(?:{_THING} ?[のを])?{_NOUN_OF_ACTION}(?:が(?:終わっ|済ん|完了し|でき)|を終え|し終え|に成功し|し|でき)"
        r"[ただ]ら",
        rf"^{_THING} ?[をが]{_NOUN_OF_ACTION}(?:し|でき|され)たら",
        rf"^{_THING} ?[をが]{_VERB}(?:終え|終わっ)?[ただ]ら",
        r"^(?P<action>調査|実験|分析|検査|点検|試験|検証|測定|計測|集計|比較|試算)の結果",
    )
)
_MAKING = ("作成", "作", "生成", "用意", "発行", "定義", "書", "追加", "保存")
_SAYS_NOTHING = frozenset(
    {"完了", "終了", "成功", "失敗", "準備", "確認", "表示", "場合", "以上", "上", "後", "時", "際", "方", "例"}
)


class _Done(NamedTuple):
    words: CueWords
    action: str
    thing: tuple[int, int]


def breaches(layout: Layout) -> Iterator[Breach]:
    for at, paragraph in layout.prose.items():
        for done in _taken_as_done(paragraph.text):
            yield from _too_soon(layout, at, done)


@cached_by_text
def _taken_as_done(text: str) -> tuple[_Done, ...]:
    """「先ほど作成した設定ファイル」 or 「インストールが終わったら」."""
    matches = (match for pattern in _DONE if (match := pattern.search(text, 0, _REACH)))
    found = (
        _Done(
            CueWords("done", *match.span()),
            match.groupdict().get("action") or "",
            match.span("thing") if match.groupdict().get("thing") else (0, 0),
        )
        for match in matches
    )
    return tuple(islice(found, 1))


def _too_soon(layout: Layout, at: int, done: _Done) -> Iterator[Breach]:
    thing = layout.shown(at, *done.thing)
    things = [thing] if thing and thing not in _SAYS_NOTHING else []
    actions = _MAKING if done.action in _MAKING else (done.action,) if done.action not in ("", *_SAYS_NOTHING) else ()
    before = layout.prose[at].text[: done.words.start]
    if not (things or actions) or any(word in before for word in things or actions):
        return

    def tells(index: int) -> bool:
        unit = " ".join(layout.texts[index : layout.unit_stop(index)])
        return all(word in unit for word in things) and (not actions or any(word in unit for word in actions))

    # A bare action may have been done to something else further up.
    if any(tells(index) for index, _each in layout.preceding(at, REACH if things else _NEAR)):
        return
    is_new = [not any(layout.has_said(word, at) for word in words) for words in (things, actions) if words]
    candidates = (entry for entry in layout.following(at, _NEAR) if tells(entry[0]))
    for later, paragraph in islice(candidates, _CHOICES):
        if all(other.action != done.action for other in _taken_as_done(paragraph.text)):
            instructs = paragraph.shows(INSTRUCTION) or layout.prose[at].text.startswith("の結果", 2)
            is_near = layout.in_one_section(at, later)
            if instructs:
                weight = weight_of(is_near, any(is_new), len(is_new) > 1 and all(is_new))
                yield Breach(STEP_DONE, at, later, done.words, paragraph.start, weight)
            return
