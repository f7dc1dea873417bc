from drafts import DRAFTS
from merihari.analysis import Version
from merihari.document.edits import apply
from merihari.syntaxes import read

STEPS = [
    "この記事では、新しい計算機に開発環境を用意する手順を説明します。",
    "まず、配布ページからインストーラーを入手します。",
    "次に、入手したインストーラーを次のように実行します。\n\n```sh\nsh installer.sh\n```",
    "最後に、端末を開き直して、版の番号が表示されることを確かめます。",
    "以上で開発環境の準備は完了です。お疲れさまでした。",
]


def source_of(order):
    return "\n\n".join(["# 開発環境の準備", *(STEPS[index] for index in order)]) + "\n"


def reorder(source):
    return Version.of(read(source, "markdown")).reorder((0, len(source)))


def test_a_shuffled_passage_is_put_back_and_code_travels_with_its_lead_in():
    source = source_of([3, 2, 4, 0, 1])
    proposal = reorder(source)
    assert proposal.order == (3, 4, 1, 0, 2)
    assert apply(source, proposal.edits) == source_of(range(5))


def test_a_passage_in_order_has_none_better():
    proposal = reorder(source_of(range(5)))
    assert (proposal.order, proposal.edits) == ((0, 1, 2, 3, 4), ())


def test_most_right_drafts_are_left_alone():
    proposals = [proposal for draft in DRAFTS[::6] if (proposal := reorder(draft.source()))]
    assert sum(not proposal.edits for proposal in proposals) >= 0.85 * len(proposals) > 0


def test_only_three_to_eight_paragraphs_are_a_passage():
    def paragraphs(count):
        return "".join(f"{number}番目の段落です。\n\n" for number in range(1, count + 1))

    assert [reorder(paragraphs(count)) is not None for count in (2, 3, 8, 9)] == [False, True, True, False]
