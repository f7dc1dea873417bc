"""Every benchmark runs on a tiny made-up corpus. The figures mean nothing, but a script that has rotted fails."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from benchmarks.order_drafts import FOLDER, drafts
from chat_server import IN_ORDER, PHRASE, ChatServer
from command_line import ESSAY, FIRST, LAST, NEXT, OPENING, RIGHT, WRONG, write
from emphasis_texts import ARTICLE, post
from extras import need
from rule_texts import CLOSING, OVEN, SLIPS, WALK, draft
from word_files import from_markdown

BENCHMARKS = FOLDER.parent
SHARE = r"\d+\.\d+%"
RATIO_ROW = r"\| [\d.]+ m?s \| .* \| [\d.]+ × \| [\d.]+ × \| (yes|\*\*no\*\*) \|"


class Case(NamedTuple):
    arguments: str
    output: list[str]  # patterns
    programs: tuple[str, ...] = ()


CASES = {
    "placement.py": Case("corpus", [r"^[1-9]\d* articles", rf"^Merihari +{SHARE} +{SHARE}", rf"to stay: {SHARE}"]),
    "cues.py": Case("corpus", [r"^texts( +[\d,]+){6}", r"^sequence +12 +5.5( +\d+){5} +[1-9]"]),
    "slips.py": Case("corpus", [r'"steps": \{"n": [1-9]', r'"moved": \{"n": [1-9]', r'"stray": \{"n": [1-9]']),
    "close_reading.py slips": Case(
        "plums --llm sage --articles 4", ['"articles": 3, "slips": 2, "cured": 2, "other_moves": 0, "remarks": 0']
    ),
    "close_reading.py weak": Case("plums --articles 2", ['"articles": 2, "refused": 2, "findings": 0']),
    "close_reading.py bold": Case("plums --llm sage", [r"^built-in ", r'"documents": 3, "f": 1\.0']),
    "order.py swaps": Case(
        "corpus", [r"^all, at low +swaps [1-9]", r"^all, at high +swaps [1-9]", r'"accuracy": (0\.[5-9]|1)']
    ),
    "order.py drafts": Case(
        "tea --each", [r"^recipe-01.md \['cured'\] .*次に", '"drafts": 1, "cured": 1, "misled": 0, "right_flagged": 0']
    ),
    "order.py short": Case("short.jsonl", ['"texts": 1, "right_flagged": 0, "swaps": 1, "caught": 1']),
    "order.py openings": Case("corpus", [r"^\d+ of [1-9]\d* openings flagged"]),
    "order.py passages": Case("corpus --passages 5", [r"tau -?\d\.\d+ from [1-5] shuffled", rf"{SHARE} of [1-5] pub"]),
    "order.py parts": Case("corpus", [r"Articles: [1-9]", r"Openings: [1-9]", r"Without the linear model \| 0\.\d+"]),
    "emphasis.py bold": Case("authors", [r"^cook +documents 16  f [01]\.\d+", r'"bold_share": 0\.0*[1-9]']),
    "emphasis.py editor": Case(
        "edited --labels edited.jsonl",
        [r'"documents": 1, "f": (0\.[5-9]|1)', '"first_sentence": 0.0, "key_sentence": 1.0'],
    ),
    "emphasis.py sample": Case("corpus --count 2", [r"^1 \[.+\] .*⟦.+⟧", r"^2 \[.+\] .*⟦.+⟧"]),
    "emphasis.py steadiness": Case("corpus --articles 1", [rf"{SHARE} of [1-9]\d+ keystrokes in 1 articles"]),
    "emphasis.py learning": Case("authors/cook", [r"^cook +16 documents", r"^mean gain \+(0\.[1-9]|1)"]),
    "structure.py rates": Case("slips --each", [r"^10 documents", *(rf"^{code} +in 1 documents" for code in SLIPS)]),
    "structure.py planted": Case("corpus/notes", [r"^numbering +1 of 1", r"^repeated-paragraph +1 of 1"]),
    "structure.py bold": Case("slips", ["^1 of 1 spans mended; visible words changed in 0 documents"]),
    "structure.py drafts": Case("slips", ['"drafts": 10, "caught": 10, "other_findings": 0']),
    "structure.py remarks": Case("remarks.jsonl slips", ['"remarks": 2, "met": 1, "sure": 1, "sure_met": 1']),
    "structure.py breaks": Case("corpus/notes --fit", ["^1 of 1 restored", r"^\[-?\d\.\d, "]),
    "formats.py prose": Case(
        "marked-up", [r"^rst: files 1, faults 0, body characters (\d+), read \1$", r"^latex: .*faults 0"], ("pandoc",)
    ),
    "formats.py edits": Case(
        "marked-up", [r"^rst: .*faults 0, .*fixes 1", r"^latex: .*faults 0, .*fixes 1"], ("pandoc",)
    ),
    "formats.py reader": Case("corpus --most 3", [r"^markdown: files 3, faults 0, words [1-9].*pairs [1-9]"]),
    "formats.py saving": Case("corpus/notes", [r"^markdown: .*faults 0", "^plain: files 1, faults 0, copies 9"]),
    "formats.py emphasis": Case("corpus/notes", [r"faults 0, .*made bold [1-9]", r"faults 0, .*aozora notation [1-9]"]),
    "formats.py speed": Case("marked-up slips", [r"^rst: 1 files, [\d.]+ ms", r"^markdown: 10 files, [\d.]+ ms, 1.00"]),
    "word.py": Case(
        "word",
        [r"^copies +2\n +with other text +0\n +with another part changed +0", r"planted +([1-9]\d*)\n +shown +\1$"],
        ("soffice",),
    ),
    "speed.py editing": Case("corpus --quick", [rf"Keystroke to all .* {RATIO_ROW}", r"closed \| \d+ MB"]),
    "speed.py check": Case("corpus --quick", [rf"2,000 characters {RATIO_ROW}", r"textlint, \d"], ("npm",)),
    "speed.py outline": Case("corpus --quick", [rf"`outline`, .* {RATIO_ROW}", rf"fresh outline, .* {RATIO_ROW}"]),
    "speed.py book": Case("corpus --quick", [rf"chapters of .* {RATIO_ROW}", rf"with the pause {RATIO_ROW}"]),
    "speed.py growth": Case("corpus --quick", [rf"{what} {RATIO_ROW}" for what in ("findings", "dismissals")]),
    "speed.py hostile": Case("corpus --quick", [r"sentence \| analysed", r"binary file \| exit 2: not text"]),
    "speed.py endurance": Case("corpus --quick", [r"^\| 0 \| \d+ MB", r"^\| 20 \| \d+ MB"]),
}


def write_inputs(folder):
    fitted = [each for each in drafts(FOLDER / "order") if each.genre in ("tutorial", "report")][::2]
    for each in fitted:
        write(folder / "corpus" / each.genre / f"{each.name}.md", each.right)
    write(folder / "corpus/notes/article.md", f"{ARTICLE}\n{ESSAY.replace('# ', '## ')}\n{RIGHT.replace('# ', '## ')}")
    write(
        folder / "corpus/notes/walk.md", draft("第一に、よく歩きます。", "第二に、よく食べます。", WALK, OVEN, CLOSING)
    )
    write(folder / "corpus/notes/essay.txt", ESSAY.removeprefix("# "))
    for number in range(16):
        write(folder / f"authors/cook/{number:02}.md", post(number))
    for code, (text, *_) in SLIPS.items():
        write(folder / f"slips/{code}-01.md", text)
    remarks = [{"rule": "numbering", "lines": [line], "sure": line == 5} for line in (5, 7)]
    write(folder / "remarks.jsonl", json.dumps({"path": "numbering-01.md", "remarks": remarks}))
    plums = IN_ORDER.replace(PHRASE, f"**{PHRASE}**").replace("重ねます。", "重ねます。\n\n- 梅\n- 氷砂糖")
    for number in range(3):
        write(folder / f"plums/cook/{number}.md", plums)
    point = "読者の目で自分の文章を読むこと"
    text = f"昨日は**喫茶店**で原稿を開きました。大切なのは、{point}です。帰りには本屋にも寄りました。"
    spans = {"judged": [[0, len(text)]], "phrases": [[text.index(point), text.index(point) + len(point)]]}
    write(folder / "edited/notes/a.md", text)
    write(folder / "edited.jsonl", json.dumps({"path": "edited/notes/a.md", "length": len(text), **spans}))
    write(folder / "tea/recipe-01.md", RIGHT)
    write(folder / "tea.toml", '"recipe-01.md" = { start = 2, count = 1, to = 3 }')
    case = {"kind": "sequence", "title": "ほうじ茶のいれ方", "paragraphs": [OPENING, FIRST, NEXT, LAST], "pair": 1}
    write(folder / "short.jsonl", json.dumps(case))
    for suffix in (".rst", ".tex"):
        write(folder / f"marked-up/tea{suffix}", draft(OPENING, NEXT, FIRST, LAST))
    from_markdown(WRONG, folder / "word/tea.docx")


def run(name, folder, url):
    script, *command = name.split()
    arguments = [sys.executable, BENCHMARKS / script, *command, *CASES[name].arguments.split()]
    environment = os.environ | {"LC_ALL": "C.UTF-8", "PYTHONUTF8": "1"}
    environment |= {"MERIHARI_LLM_URL": url, "XDG_CACHE_HOME": str(folder / "cache")}
    return subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300)


@pytest.fixture(scope="module")
def runs(request, tmp_path_factory):
    """Those of the selected tests, two at a time, since most of their time is Python starting."""
    folder = tmp_path_factory.mktemp("benchmarks")
    write_inputs(folder)
    selected = [item.callspec.params["name"] for item in request.session.items if "runs" in item.fixturenames]
    with ChatServer() as server, ThreadPoolExecutor(2) as pool:
        yield {name: pool.submit(run, name, folder, server.url) for name in selected}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_it_runs(name, runs):
    if name.startswith("speed.py") and sys.platform != "linux":
        pytest.skip("it reads /proc and caps memory")
    for program in CASES[name].programs:
        need(shutil.which(program), program)
    done = runs[name].result()
    assert done.returncode == 0, done.stdout + done.stderr
    for pattern in CASES[name].output:
        assert re.search(pattern, done.stdout, re.MULTILINE), f"{pattern} is not in\n{done.stdout}"


LIST_COMMANDS = """
import importlib, sys
for name in sys.argv[1:]:
    for command in getattr(importlib.import_module(name).main, "commands", [""]):
        print(f"{name}.py {command}".strip())
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="speed.py needs Linux")
def test_every_script_and_subcommand_has_a_case():
    scripts = [path.stem for path in BENCHMARKS.glob("*.py") if "__main__" in path.read_text("utf-8")]
    listed = subprocess.check_output([sys.executable, "-c", LIST_COMMANDS, *scripts], cwd=BENCHMARKS, text=True)
    assert set(listed.splitlines()) == set(CASES)
