from merihari.emphasis.phrases import Phrase
from merihari.emphasis.selection import REACH, Amount, Candidates, select

AMOUNT = Amount(threshold=0.2, lone_threshold=0.1, room=40)
FAR = Candidates("あ" * (2 * REACH), (), ())


def candidates(wording, chance):
    return Candidates(f"{wording}です。", (), [Phrase(0, 0, 0, len(wording), chance, True)])


def bold(wording):
    return Candidates(f"{wording}です。", [(0, len(wording))], ())


def shown(*by_run):
    return [by_run[run].text[phrase.start : phrase.end] for run, phrase in select(by_run, AMOUNT)]


def test_a_phrase_must_pass_the_bar():
    assert shown(candidates("継承", 0.3), candidates("委譲", 0.15)) == ["継承"]


def test_a_document_with_no_emphasis_gets_its_best_phrase_if_that_is_fair():
    assert shown(candidates("継承", 0.12), candidates("委譲", 0.15)) == ["委譲"]
    assert shown(candidates("継承", 0.05)) == []
    assert shown(candidates("委譲", 0.15), FAR, bold("継承")) == []


def test_a_term_is_marked_once_where_it_first_passes():
    by_run = [candidates("Rust", 0.1), FAR, candidates("Rust", 0.3), FAR, candidates("rust", 0.9)]
    assert [run for run, _ in select(by_run, AMOUNT)] == [2]


def test_a_term_that_is_bold_anywhere_is_not_marked():
    assert shown(candidates("継承", 0.9), FAR, bold("「継承」")) == []


def test_the_weakest_gives_way_in_a_crowd():
    crowd = [candidates("継承", 0.5), candidates("委譲", 0.3), candidates("合成", 0.6), candidates("多態", 0.4)]
    assert shown(*crowd) == ["継承", "合成", "多態"]
    assert len(shown(*crowd[:2], FAR, *crowd[2:])) == 4


def test_bold_counts_towards_the_amount():
    assert shown(bold("あ" * 40), candidates("継承", 0.9), FAR, candidates("委譲", 0.3)) == ["委譲"]


def test_a_short_paragraph_gets_one_mark():
    phrases = [Phrase(0, 0, 0, 2, 0.4, True), Phrase(2, 2, 3, 5, 0.6, True)]
    assert shown(Candidates("継承と委譲です。", (), phrases)) == ["委譲"]
    assert shown(Candidates("継承と委譲と合成です。", [(6, 8)], phrases)) == []
