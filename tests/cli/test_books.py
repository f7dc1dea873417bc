"""A book's files are checked as one manuscript, in reading order."""

import json
import subprocess
from pathlib import Path
from unicodedata import normalize

import pytest

from books import BOOKS, EARLY, LATE, OPENING, TITLES, stems, write_book
from command_line import SAVERS, WRONG, Terminal, merihari, process, valid_sarif, write
from rule_texts import BETWEEN, CLOSING, REPEATED, WALK, draft

HERE = Path()


def checked(*arguments):
    return json.loads(merihari("check", "--format", "json", *arguments).stdout)


def found_in(report):
    return [(Path(file["path"]).name, each["code"]) for file in report["files"] for each in file["diagnostics"]]


def thesis(body, preamble="", **chapters):
    for name, text in chapters.items():
        write(f"{name}.tex", text)
    return write("main.tex", f"\\documentclass{{jsbook}}\n{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n")


@pytest.mark.parametrize("names", ["main", "folder"])
@pytest.mark.parametrize("kind", BOOKS)
def test_it_is_read_whole_and_in_order(kind, names):
    main = write_book(Path("本"), BOOKS[kind])
    report = checked(main if names == "main" else "本")
    assert stems(file["path"] for file in report["files"]) == "zyx"
    assert report["errors"] == []
    assert [each for each in report["unread"] if "skipped" in each["message"]] == []
    ((path, finding),) = [(file["path"], each) for file in report["files"] for each in file["diagnostics"]]
    assert (stems([path]), finding["code"], finding["related"]) == ("y", "stray-reference", [])
    assert Path(path).read_text("utf-8")[slice(*finding["span"])] == "前述の"
    (other,) = finding["elsewhere"]
    assert Path(other["path"]).read_text("utf-8")[slice(*other["span"])] == "利用者番号"
    assert Path(other["path"]).name in finding["message"]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("saver", ["utf-8 with a BOM", "shift_jis"])
@pytest.mark.parametrize("kind", [kind for kind in BOOKS if kind != "mdbook"])
def test_it_reads_the_same_however_it_was_saved(kind, saver, line_end):
    main = write_book(HERE, BOOKS[kind], lambda text: SAVERS[saver](text.replace("\n", line_end)))
    report = checked(main)
    assert stems(file["path"] for file in report["files"]) == "zyx"
    assert [code for _name, code in found_in(report)] == ["stray-reference"]


@pytest.mark.parametrize("kind", BOOKS)
def test_a_chapter_named_alone_knows_its_book_and_one_named_twice_is_reported_once(kind):
    main = write_book(HERE, BOOKS[kind])
    write(".git/HEAD", "")
    (chapter,) = HERE.glob("ch/y.*")
    alone = checked(chapter)
    assert [file["path"] for file in alone["files"]] == [str(chapter)]
    assert found_in(alone) == found_in(both := checked(chapter, main)) == [(chapter.name, "stray-reference")]
    assert stems(file["path"] for file in both["files"]) == "zyx"


def test_what_cannot_be_followed_is_named_once_and_skipped():
    secret = write("secret.tex", WRONG)
    includes = ["gone", "gone", "../secret", str(secret.resolve()), "link", "\\jobname-a", "loop"]
    write("book/main.tex", "\n".join(f"\\input{{{name}}}" for name in includes))
    write("book/loop.tex", f"{OPENING}\n\n\\input{{main}}\n")
    Path("book/link.tex").symlink_to(secret.resolve())
    result = merihari("check", "book/main.tex")
    said = result.stderr.splitlines()
    assert result.exit_code == 0
    assert said[0] == "merihari: book/main.tex: line 1: gone was not found, so it was skipped."
    assert [line for line in said if "outside the project" in line] == said[1:4]
    assert "worked out" in said[4] and said[5].startswith("merihari: book/loop.tex: line 3: main includes itself")
    assert result.stdout == "Checked 0 pairs of paragraphs in 2 files: no findings. 6 included files skipped.\n"


def test_the_project_is_the_repository_where_there_is_one():
    write("shared.tex", OPENING)
    main = write("book/main.tex", "\\input{../shared}")
    write(".git/HEAD", "")
    assert [file["path"] for file in checked(main)["files"]] == ["book/main.tex", "shared.tex"]


@pytest.mark.parametrize("text", ["CHAPS: [", "CHAPS: &a [*a]", "[" * 5000])
def test_a_broken_list_of_chapters_is_no_crash(text):
    result = merihari("check", write("catalog.yml", text))
    assert result.exit_code == 0
    assert ("not valid YAML" in result.stderr) == ("&" not in text)


def test_a_toctree_may_give_a_pattern():
    write_book(HERE, BOOKS["sphinx"] | {"index.rst": ".. toctree::\n   :glob:\n\n   ch/z\n   ch/*\n   *\n"})
    assert stems(file["path"] for file in checked("index.rst")["files"]) == "zxy"


def test_exclude_leaves_a_chapter_out():
    main = write_book(HERE, BOOKS["latex"])
    write("merihari.toml", 'exclude = ["ch/x.tex"]')
    assert merihari("check", main).stdout.endswith("in 3 files: no findings. 1 file excluded.\n")


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        ("\\section{手順1 洗う}\n洗います。", "\\section{手順3 干す}\n干します。", "numbering"),
        (draft(REPEATED, BETWEEN), draft(CLOSING, REPEATED), "repeated-paragraph"),
        (draft("\\section{朝}", WALK, *[CLOSING[n:] for n in range(9)] * 3), draft("\\section{夜}", BETWEEN, WALK),
         "repeated-paragraph"),
        (f"\\chapter{{朝}}\n{OPENING}\n\\section{{昼}}\n{CLOSING}\n\\chapter{{夜}}\n{BETWEEN}",
         f"\\subsection{{夢}}\n{LATE}", "section-shape"),
        ("\\begin{figure}\\caption{朝}\\label{fig:asa}\\end{figure}", "図\\ref{fig:asa}と図\\ref{fig:yoru}を見ます。",
         "figure-reference"),
    ],
)  # fmt: skip
def test_a_rule_sees_across_chapters(first, second, code):
    assert found_in(checked(thesis("\\input{a}\n\\input{b}", a=first, b=second))) == [("b.tex", code)]


def test_a_label_may_be_in_a_file_that_was_not_read():
    cites = "図\\ref{fig:yoru}を見ます。"
    assert found_in(checked(thesis("\\input{a}\n\\input{gone}", a=cites))) == []
    assert found_in(checked(thesis("\\input{a}", "\\input{glyphtounicode}\n", a=cites))) == [
        ("a.tex", "figure-reference")
    ]
    Path("main.tex").unlink()
    assert found_in(checked("a.tex")) == []


def test_review_cites_a_figure_of_another_chapter():
    more = {"ch/z.re": "= 案内\n\n//image[map][地図]{\n//}\n", "ch/y.re": "@<img>{z|map}と@<img>{z|plan}を見ます。\n"}
    (file,) = [each for each in checked(write_book(HERE, BOOKS["review"] | more))["files"] if each["diagnostics"]]
    assert [each["message"] for each in file["diagnostics"]] == ["Nothing has the label “z|plan”."]


def test_a_name_is_found_as_macos_spells_it():
    assert len(checked(thesis("\\input{サーベイ}", **{normalize("NFD", "サーベイ"): OPENING}))["files"]) == 2


def test_a_table_in_another_section_is_not_what_a_reference_means():
    table = "\\begin{table}\\caption{冊数}\\end{table}"
    main = thesis("\\input{a}\n\\input{b}", a=draft(OPENING, table, "\\section{申し込み}", EARLY), b=LATE)
    assert found_in(checked(main)) == [("a.tex", "stray-reference")]


def test_a_heading_whose_text_is_included_is_not_empty():
    main = thesis("\\section{朝}\n\\input{a}\n\\section{昼}\n\\input{b}", a=OPENING, b=BETWEEN)
    assert found_in(checked(main)) == []


def test_no_fix_reaches_into_another_file():
    early = draft("\\section{試行}", "評価にはAHTを使いました。", BETWEEN)
    late = draft("\\section{結果}", OPENING, "平均処理時間（AHT）は十二分でした。")
    apart = merihari("check", "--format", "html", thesis("\\input{a}\n\\input{b}", a=early, b=late)).stdout
    together = merihari("check", "--format", "html", thesis(early + late)).stdout
    assert "line 5 of b.tex" in apart and "平均処理時間（AHT）は十二分" in apart
    assert "Move “" in together and "Move “" not in apart


def test_diff_patches_the_chapters():
    wrong = WRONG.replace("# ほうじ茶のいれ方", "\\section{ほうじ茶のいれ方}")
    main = thesis("\\input{a}\n\\input{b}", a=draft(OPENING), b=wrong)
    subprocess.run(["git", "apply", "-"], input=merihari("check", "--diff", main).stdout_bytes, check=True)
    assert Path("b.tex").read_text("utf-8") != wrong and found_in(checked(main)) == []


def test_fix_saves_a_chapter():
    files = BOOKS["typst"]
    with Terminal("check", "--fix", write_book(HERE, files)) as terminal:
        terminal.answer("y")
        assert terminal.finish() == 0
    assert {name: Path(name).read_text("utf-8") for name in files} == files | {
        "ch/y.typ": files["ch/y.typ"].replace("前述", "後述")
    }


def test_emphasize_and_score_keep_to_the_one_file():
    main = write_book(HERE, BOOKS["latex"])
    assert len(merihari("score", main).stdout.splitlines()) == 1
    assert OPENING not in merihari("emphasize", main).stdout


def test_sarif_links_to_the_other_file():
    (result,) = valid_sarif(write_book(HERE, BOOKS["review"]))["results"]
    places = [each["physicalLocation"] for each in (*result["locations"], *result["relatedLocations"])]
    assert [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places] == [
        ("ch/y.re", 3),
        ("ch/x.re", 3),
    ]


def test_the_outline_runs_through_the_includes_with_the_books_lengths():
    body = f"\\chapter{{案内}}\n{OPENING}\n\n\\input{{a}}\n\n\\chapter{{カード}}\n{LATE}"
    main = thesis(body, a=f"\\section{{申し込み}}\n{EARLY}")
    shown = merihari("outline", main).stdout
    assert sorted(TITLES, key=lambda title: shown.index(f"■ {title}")) == list(TITLES)
    total, first = len(OPENING + EARLY + LATE), len(OPENING + EARLY)
    assert f"■ 案内  {first} characters, {first / total:.0%}" in shown
    assert "|   ■ 申し込み" in shown
    files = json.loads(merihari("outline", "--format", "json", main).stdout)["files"]
    assert [file["path"] for file in files] == ["main.tex", "a.tex"]


@pytest.mark.parametrize("opening", ["\\ifdraft\n\\input{a}\n\\fi", "% merihari-disable\n\n\\input{a}"])
def test_a_chapter_that_readers_may_not_see_is_checked_but_kept_out_of_a_report(opening):
    main = thesis(f"{BETWEEN}\n\n{opening}", a=OPENING)
    assert len(checked(main)["files"]) == 2
    assert OPENING not in merihari("check", "--format", "html", main).stdout
    assert OPENING in merihari("check", "--format", "html", main, "a.tex").stdout


@pytest.mark.slow
def test_workers_agree_with_one_process():
    padding = f"\n<!-- {'x' * 400_000} -->\n"
    main = write_book(HERE, {name: text + padding * (name[3] in "zx") for name, text in BOOKS["quarto"].items()})
    report = json.loads(process("check", "--format", "json", main).stdout.decode())
    assert found_in(report) == [("y.qmd", "stray-reference")]
