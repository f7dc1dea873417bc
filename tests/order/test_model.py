"""The shipped order model, through an open document."""

import random
from dataclasses import replace

import pytest

import merihari
from drafts import DRAFTS
from editing import swap
from merihari.analysis import Setup, Version
from merihari.document.edits import apply
from merihari.errors import CancelledError
from merihari.messages import in_language
from merihari.order.margins import margins
from merihari.order.model import OrderModel
from merihari.settings import OrderSettings, Settings
from merihari.syntaxes import read
from merihari.workspace import model_files

OTHER_BLOCKS = ["## 補足", "```py\nkettle.boil()\n```", "- 茶葉\n- 急須", "![急須](pot.png)", "<!-- memo -->", "---"]


def fresh_model():
    return model_files.load(model_files.locate("order", None), OrderModel)


def jumble(seed, length=60):
    """Paragraphs of many drafts with other blocks between them, so that much is out of order."""
    chance = random.Random(seed)
    blocks = [paragraph for draft in chance.sample(DRAFTS, length // 3) for paragraph in draft.paragraphs]
    for index in chance.sample(range(len(blocks) - 1), length // 5):
        blocks[index : index + 2] = blocks[index + 1], blocks[index]
    for _ in range(length // 8):
        blocks.insert(chance.randrange(len(blocks)), chance.choice(OTHER_BLOCKS))
    return read("\n\n".join(["# 寄せ集め", *blocks]) + "\n", "markdown")


def swapped(document, first):
    return document.syntax.read(apply(document.source, swap(document, first)))


def report(document, sensitivity="normal"):
    return Version.of(document, Setup(Settings(OrderSettings(sensitivity=sensitivity)))).order()


@pytest.mark.parametrize("seed", range(3))
def test_a_swap_negates_the_margin(seed):
    document = jumble(seed)
    for verdict in report(document).verdicts[::5]:
        after = {other.block: other.margin for other in report(swapped(document, verdict.block)).verdicts}
        assert after[verdict.block] == pytest.approx(-verdict.margin, abs=0.002)


@pytest.mark.parametrize("seed", range(3))
def test_findings_never_overlap_and_a_fix_is_never_asked_back(seed):
    document = jumble(seed)
    findings = report(document, "high").swaps
    blocks = [block for finding in findings for block in (finding.first.first_block, finding.first.first_block + 1)]
    assert findings and len(blocks) == len(set(blocks))
    for finding in findings:
        assert finding.first.first_block not in [
            after.first.first_block for after in report(swapped(document, finding.first.first_block), "high").swaps
        ]


def test_each_sensitivity_adds_to_the_one_below_and_low_always_names_a_reason():
    documents = [jumble(seed, length=240) for seed in range(8)]
    reports = [[report(document, level) for level in ("low", "normal", "high")] for document in documents]
    few, more, most = (sum(len(each.swaps) for each in level) for level in zip(*reports, strict=True))
    assert 0 < few < more < most
    for low, normal, high in reports:
        assert all(finding.cue for finding in (*low.swaps, *low.misplaced))
        for below, above in ((low, normal), (normal, high)):
            # One slip gives one finding, so a swap may give way to a new move of a paragraph in it or beside it.
            moved = {finding.unit.first_block for finding in set(above.misplaced) - set(below.misplaced)}
            for lost in set(below.swaps) - set(above.swaps):
                assert moved & set(range(lost.first.first_block - 1, lost.second.last_block + 2))


@pytest.mark.parametrize(("language", "word"), [("en", "statistical"), ("ja", "統計")])
def test_a_finding_without_a_cue_says_so_and_underlines_only_an_opening(language, word):
    with in_language(language):
        findings = [finding for finding in report(jumble(4, length=240), "high").swaps if finding.cue is None]
    assert findings
    for finding in findings:
        assert word in finding.message
        assert finding.underline[0] == finding.first.span[0] and finding.underline[1] - finding.underline[0] <= 20
        assert finding.counterpart[0] == finding.second.span[0]


def test_cached_margins_equal_fresh_ones_after_edits_near_and_far():
    chance, model, document = random.Random(5), fresh_model(), jumble(5, length=150)
    for _ in range(6):
        margins(model, document)
        block = chance.choice(document.blocks)
        addition = chance.choice(["急須と会議の資料を2019年に買った。", "\n\n## 見出し", "\n\n新しい段落です。"])
        document = read(document.source[: block.end] + addition + document.source[block.end :], "markdown")
    assert margins(model, document) == pytest.approx(margins(fresh_model(), document), abs=1e-3)


def test_a_pair_is_judged_the_same_in_any_batch():
    model, document = fresh_model(), jumble(6, length=150)
    together = margins(model, document)
    for first in list(together)[::9]:
        alone = -model.opinions(model.evidence(document, [first])) @ model.blend
        assert alone[0] == pytest.approx(together[first], abs=1e-3)


def test_the_following_block_and_the_heading_both_count():
    model, pair = fresh_model(), "設定は自動で保存されます。\n\n次のコマンドを実行します。"

    def margin(source):
        return next(iter(margins(model, read(source, "markdown")).values()))

    assert margin(f"# 使い方\n\n{pair}\n\n```sh\nmake\n```\n") < margin(f"# 使い方\n\n{pair}\n\n## おわりに\n") - 1
    assert margin(f"# 使い方\n\n## 設定の保存\n\n{pair}\n") < margin(f"# 使い方\n\n## コマンドの実行\n\n{pair}\n")


def test_precedence_does_not_see_which_paragraph_stands_first():
    model, document = fresh_model(), jumble(7)
    first = next(index for index in document.pairs() if index > 10)
    forwards = model.precedence(document, first, first + 1)
    assert model.precedence(document, first + 1, first) == pytest.approx(-forwards, abs=1e-3)
    assert model.precedence(swapped(document, first), first + 1, first) == pytest.approx(forwards, abs=1e-3)


def test_a_cancelled_analysis_stops_and_spoils_nothing():
    def cancelled():
        raise CancelledError

    model, document = fresh_model(), jumble(8)
    with pytest.raises(CancelledError):
        margins(model, document, cancelled)
    assert margins(model, document) == pytest.approx(margins(fresh_model(), document), abs=1e-3)


@pytest.mark.parametrize(
    "source", ["", "\n\n", "One paragraph.\n\nAnd another.\n", "一段落だけです。\n", "# 題\n\n```\nコード\n```\n"]
)
def test_a_document_without_japanese_pairs_has_no_verdicts(source):
    assert merihari.analyze(source).pairs == ()


@pytest.mark.parametrize("source", ["あ\n\nい\n", "はい。\n\nはい。\n", "えっ`x`\n\n「あ」\n\n```\n```\n"])
def test_paragraphs_with_no_terms_get_a_margin_and_no_finding(source):
    (pair,) = merihari.analyze(f"# 題\n\n{source}").pairs
    assert abs(pair.margin) < 10 and not pair.flagged


def test_switching_order_off_reports_nothing():
    settings = replace(Settings(), order=OrderSettings(enabled=False))
    assert not any(Version.of(jumble(0), Setup(settings)).order())
