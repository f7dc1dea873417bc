import textwrap

import pytest

from merihari.document.prose import Mark
from merihari.syntaxes import read
from reading import outline, pairs

A, B, C, D = "朝は米を炊きます。", "昼は麺をゆでます。", "夜は魚を焼きます。", "寝る前に茶を飲みます。"
LONG = (
    "先日ご相談いただいた倉庫の移転について、候補地を三か所に絞り込みましたのでお知らせいたします。"
    "いずれも駅から近く、搬入口の広さも十分です。"
)
OTHER = "つきましては来週の前半に現地をご案内したいと考えておりますので、ご都合のよい日をお聞かせください。"


def plain(source):
    return outline(source, "plain")


@pytest.mark.parametrize("indent", ["", "　", " ", "\t"])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n", "\r", "\n　\n", "\n \n\n\n"])
def test_a_line_is_a_paragraph(indent, gap):
    source = gap.join(indent + line for line in (A, B, C))
    assert plain(source) == [A, B, C]
    assert len(pairs(source, "plain")) == 2


def test_blank_lines_around_a_title_headings_or_a_sign_off_group_nothing():
    assert plain(f"献立\n\n{A}\n{B}\n\n■夜\n{C}\n{D}\n\n以上\n") == ["HEADING:献立", A, B, "HEADING:■夜", C, D, "以上"]


def test_lines_of_several_sentences_are_paragraphs_even_between_blank_lines():
    assert plain(f"{A}{B}\n{B}{C}\n\n{C}\n{D}{A}\n") == [A + B, B + C, C, D + A]


def test_a_sentence_a_line_is_grouped_by_blank_lines():
    assert pairs(f"{A}\n{B}\n\n{C}\n{D}\n\n{A}\n", "plain") == [(f"{A}\n{B}", f"{C}\n{D}"), (f"{C}\n{D}", A)]


def test_an_indented_line_always_starts_a_paragraph():
    assert plain(f"{A}\n{B}\n　{C}\n{D}\n\n{A}\n朝は、\n　{B}\n") == [A + B, C + D, A, "朝は、", B]


@pytest.mark.parametrize("width", range(20, 46))
@pytest.mark.parametrize(("indent", "gap"), [("", "\n\n"), ("　", "\n")])
def test_mail_wrapped_at_a_fixed_width(width, indent, gap):
    paragraphs = [LONG, OTHER, LONG]
    wrapped = ("\n".join(textwrap.wrap(indent + text, width, drop_whitespace=False)) for text in paragraphs)
    assert plain(gap.join(wrapped)) == paragraphs


def test_mail_wrapped_at_phrase_ends():
    mail = (
        "株式会社さくら\n山田様\n\nいつもお世話になっております。\n総務の佐藤です。\n\n"
        "先日ご依頼いただいた\n資料ができましたので、\nお送りします。\nご確認のほど\nお願いいたします。\n\n"
        "> 資料はまだでしょうか。\n\n佐藤\n"
    )
    assert plain(mail)[1:] == [
        "山田様",
        "いつもお世話になっております。総務の佐藤です。",
        "先日ご依頼いただいた資料ができましたので、お送りします。ご確認のほどお願いいたします。",
        "QUOTE:> 資料はまだでしょうか。",
        "佐藤",
    ]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("■ 献立", "HEADING:■ 献立"),
        ("【献立】", "HEADING:【献立】"),
        ("第二章　夜", "HEADING:第二章　夜"),
        ("おわりに", "HEADING:おわりに"),
        ("［＃３字下げ］夜［＃「夜」は中見出し］", "HEADING:夜"),
        ("・米を研ぐ。", "LIST:・米を研ぐ。"),
        ("１．米を研ぐ", "LIST:１。米を研ぐ"),
        ("＊＊＊", "BREAK"),
        ("　　◇　◇　◇", "BREAK"),
        ("――――", "BREAK"),
        ("https://example.com", "LINK"),
        ("［＃改ページ］", "MARKUP"),
        ("<!-- 下書きです。 -->", "MARKUP"),
        ("Cook the rice.", "FOREIGN"),
    ],
)
def test_lines_that_never_move(line, kind):
    source = f"{A}\n{line}\n{B}\n{C}\n"
    assert plain(source) == [A, kind, B, C]
    assert pairs(source, "plain") == [(B, C)]


def test_a_letters_formulas_stand_alone():
    lines = ["令和7年4月1日", "お取引先各位", "株式会社さくら", "移転のお知らせ", f"拝啓　{A}", B, "敬具", "記", "以上"]
    assert plain("\n".join(lines)) == lines


def test_a_label_before_sentences_is_a_heading_and_a_signature_is_not():
    assert plain(f"{A}\n\n作り方\n{B}\n{C}\n\n佐藤\n") == [A, "HEADING:作り方", B, C, "佐藤"]


def test_a_footer_far_from_the_end_hides_nothing():
    assert plain(f"{A}\n底本：「米の本」\n" + f"　{B * 10}\n" * 300)[-1] == B * 10


def test_dialogue_lines_are_paragraphs():
    assert plain(f"　{A}\n「おはよう」\n「早いね。眠いよ」\n\n　{B}\n") == [A, "「おはよう」", "「早いね。眠いよ」", B]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "title", ["米の話", "わたしのすきなもの", "米はなぜうまい？", "市、新しい図書館を来春に開館へ"]
)
def test_a_short_first_line_is_the_title(title, gap):
    source = f"{title}{gap}{A}\n{B}\n"
    assert read(source, "plain").title == title
    assert plain(source) == [f"HEADING:{title}", A, B]


@pytest.mark.parametrize(
    "line",
    [
        "山田様",
        "関係者各位",
        "拝啓",
        "こんにちは！",
        "2025年4月1日",
        "令和七年四月吉日",
        "「おはよう」",
        "ご存じですか？",
        A,
    ],
)
def test_a_salutation_a_date_or_dialogue_is_no_title(line):
    assert read(f"{line}\n{B}\n{C}\n", "plain").title == ""


def test_the_first_heading_is_the_title():
    assert read(f"{A}\n■夜の献立\n{C}\n", "plain").title == "夜の献立"


def test_the_authors_name_under_the_title_is_not_prose():
    assert plain(f"米の話\n　　　　三年二組　山田花子\n　{A}\n　{B}\n") == ["HEADING:米の話", "MATTER", A, B]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "legend", ["", f"{'-' * 55}\n【テキスト中に現れる記号について】\n\n《》：ルビです。\n{'-' * 55}\n\n"]
)
def test_aozora(legend, line_end):
    source = f"米の話\n山田花子\n\n{legend}{A}\n{B}\n\n{C}\n{D}\n\n底本：「米の本」\n入力しました。\n校正しました。\n"
    assert plain(source.replace("\n", line_end)) == ["HEADING:米の話", "MATTER", A, B, C, D, "MATTER"]


@pytest.mark.parametrize(
    ("source", "shown", "base"),
    [
        ("あの漢字《かんじ》だ。", "あの漢字だ。", "漢字"),
        ("一番｜大切な人《ひと》だ。", "一番大切な人だ。", "大切な人"),
        ("あの|魔法《マジック》だ。", "あの魔法だ。", "魔法"),
        ("あの｜魔法（マジック）だ。", "あの魔法だ。", "魔法"),
        ("あの漢字（かんじ）だ。", "あの漢字だ。", "漢字"),
        ("あの人々《ひとびと》だ。", "あの人々だ。", "人々"),
        ("あの〆切《しめきり》だ。", "あの〆切だ。", "〆切"),
        ("あの一〇《じゅう》だ。", "あの一〇だ。", "一〇"),
        ("あの葛\U000e0100飾《かつしか》だ。", "あの葛飾だ。", "葛飾"),
        ("あのα《アルファ》だ。", "あのαだ。", "α"),
        ("あの※［＃「木＋世」、第3水準1-85-56］《かい》だ。", "あの〓だ。", "〓"),
        ("これは《ひみつ》の話題（トピック）だ。", "これは《ひみつ》の話題（トピック）だ。", ""),
    ],
)
def test_ruby_is_read_as_its_base(source, shown, base):
    (prose,) = read(source, "plain").blocks[0].prose
    assert prose.text == shown
    assert "".join(letter for letter, mark in zip(prose.text, prose.marks, strict=True) if mark & Mark.RUBY) == base


@pytest.mark.parametrize(
    "source", ["実に《《大切》》だ。", "実に大切［＃「大切」に傍点］だ。", "実に［＃傍点］大切［＃傍点終わり］だ。"]
)
def test_side_dots_are_existing_emphasis(source):
    (prose,) = read(source, "plain").blocks[0].prose
    assert prose.text == "実に大切だ。"
    assert prose.marks.tolist() == [0, 0, Mark.BOLD, Mark.BOLD, 0, 0]
