"""The shipped order model, through an open document."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

import merihari
from drafts import DRAFTS
from editing import swap
from merihari.analysis import Setup, Version
from merihari.document.edits import apply
from merihari.errors import CancelledError
from merihari.messages import in_language
from merihari.order.explain import explain
from merihari.order.model import OrderModel
from merihari.order.repair import repairs
from merihari.order.search import pair_margins as margins
from merihari.order.violation import Reason, Violation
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


@pytest.mark.parametrize("seed", range(2))
def test_a_swap_negates_the_models_margin(seed):
    model, document = fresh_model(), jumble(seed)
    for first, margin in list(margins(model, document).items())[::5]:
        assert margins(model, swapped(document, first))[first] == pytest.approx(-margin, abs=0.002)


def test_findings_never_overlap_and_a_swap_is_never_asked_back():
    def swaps(document):
        return [slip for slip in report(document, "high").slips if slip.is_swap]

    documents = [jumble(0), *(read(draft.source(draft.pair), "markdown") for draft in DRAFTS[::12])]
    assert sum(len(swaps(document)) for document in documents) > 20
    for document in documents:
        blocks = [unit.first_block for slip in swaps(document) for unit in (slip.unit, *slip.passed)]
        assert len(blocks) == len(set(blocks))
        for slip in swaps(document):
            after = swaps(read(apply(document.source, slip.edits), "markdown"))
            assert slip.unit.first_block not in [each.unit.first_block for each in after]


def test_each_sensitivity_says_more_and_low_always_names_a_reason():
    documents = [read(draft.source(draft.pair), "markdown") for draft in DRAFTS[::8]]
    low, normal, high = (
        [slip for document in documents for slip in report(document, level).slips]
        for level in ("low", "normal", "high")
    )
    assert 0 < len(low) < len(normal) < len(high)
    assert all(slip.violation.reason for slip in low)


@pytest.mark.parametrize(("language", "word"), [("en", "statistical"), ("ja", "統計")])
def test_a_finding_without_a_reason_says_so_and_underlines_only_an_opening(language, word):
    document = jumble(4)
    slips = [slip for slip in report(document, "high").slips if not slip.violation.reason]
    assert slips
    for slip in slips:
        with in_language(language):
            told = explain(document, slip)
        assert word in told.message
        assert told.span[0] == slip.unit.span[0] and told.span[1] - told.span[0] <= 48


def test_a_violation_from_any_source_gets_the_move_that_it_asks_for():
    model, document = fresh_model(), read("\n\n".join(f"{name}の話をします。" for name in "甲乙丙丁戊"), "markdown")
    violation = Violation("elsewhere", 1, 3, 50, Reason("理由", (0, 1), (0, 1)), "earlier", reach=0)
    best = repairs(model, document, violation, margins(model, document), "normal")[0]
    assert (best.moved, best.before) == (range(1, 2), 4) and best.surplus > 0


def test_the_model_reads_nothing_of_the_cues():
    sources = [path.read_text("utf-8") for path in Path(merihari.order.model.__file__).parent.glob("*.py")]
    assert sources and not [text for text in sources if re.search(r"merihari\.(discourse|order\.(?!model))", text)]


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
