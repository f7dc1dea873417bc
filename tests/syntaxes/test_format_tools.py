"""Edits, judged by each format's own tool."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from editing import emphasize, swap_with_neighbour
from extras import need
from formatted import draft
from merihari.document.edits import apply
from merihari.document.units import units
from merihari.document.words import words_of
from merihari.syntaxes import read
from renderers import PROGRAMS, differences, render

pytestmark = pytest.mark.slow

CLIENT = Path(__file__).parents[2] / "client-vscode"
AWKWARD = {
    "latex": "費用は50\\%で、$x_1$の「大切な値」を% 注記\n調べる\\footnote{注の文です。}。"
    "{\\em 青い梅}と\\verb|a{b|も使います。",
    "rst": "値は\\ ``a*b``\\ で、「大切な値」（後述）を *よく* 調べ、"
    "`梅の本 <https://a.jp>`_ と snake_case の名を読みます。",
    "asciidoc": "値は``a*b``で、[注]大切な値を __よく__ 調べ、\n// 注記\nhttps://a.jp/を見て、C++とx^2^の名を読みます。footnote:[注の文です。]",
    "typst": "値は`a*b`で、キーAPI(後述)とサーバー2台を _よく_ 調べ、// 注記\n"
    "$x$の入力/出力を#emph[青い梅]で読みます#footnote[注の文です。]。",
}  # fmt: skip
MDX = """import {Note} from './note.js'
export const 題 = {name: '大切な梅の話'}

# 梅シロップ

最も重要なのは{題.name}の管理で、{/* 水気に注意する */}水気を残さないことが\
<Note label="大切な点">一番の近道</Note>です。

<Note title="保存の注意">
  瓶は必ず熱湯で消毒します。

  氷砂糖は{1 + 1}回に分けて<b>交互に</b>入れます。
</Note>

{題 && (

<p>冷暗所で三週間ほど待ちます。</p>

)}

毎日{
  '瓶を揺する'
}と、砂糖が早く溶けます。
"""
COMPILE_MDX = """
import {compile} from '@mdx-js/mdx'
import {text} from 'node:stream/consumers'
const words = (node) => node.value ?? (node.type === 'strong' ? '' : JSON.stringify([node.type, node.attributes],
  (key, value) => ['position', 'data'].includes(key) ? undefined : value)) + (node.children ?? []).map(words).join('')
const results = []
for (const source of JSON.parse(await text(process.stdin)))
  await compile(source, {remarkPlugins: [() => (tree) => { results.push(words(tree)) }]})
console.log(JSON.stringify(results))
"""


def with_random_bold(document, seed):
    """Every phrase of a random cut into phrases, with a word between them."""
    chance, spans = random.Random(seed), []
    for block, run in ((each, run) for each in document.blocks for run in each.prose):
        words, first = words_of(run), chance.randrange(2)
        while (last := first + chance.randrange(4)) < len(words):
            spans.append(run.source_span(words.starts[first], words.ends[last], block.start))
            first = last + 2
    return apply(document.source, emphasize(document, spans))


@pytest.mark.parametrize("syntax", ["latex", "rst", "asciidoc", "typst"])
def test_the_formats_own_tool_shows_the_same_text_after_every_edit(syntax):
    if program := PROGRAMS.get(syntax):
        need(shutil.which(program), program)
    source = f"{draft(syntax)}\n{AWKWARD[syntax]}\n"
    document = read(source, syntax)
    bold = [with_random_bold(document, seed) for seed in range(8)]
    swaps = [
        apply(source, edits) for unit in units(document) if (edits := swap_with_neighbour(document, unit.span[0], 1))
    ]
    before, *results = render(syntax, [source, *bold, *swaps])
    assert len(swaps) == 4
    assert "故障で失われます" in before.text(within="paragraph")
    for edited, after in zip([*bold, *swaps], results, strict=True):
        assert list(differences(before, after, only_bold=edited in bold)) == [], edited
        if edited in bold:
            runs = [run for block in read(edited, syntax).blocks for run in block.prose]
            ours = sum(
                "ぁ" <= letter <= "ん"
                for run in runs
                for letter, mark in zip(run.text, run.marks, strict=True)
                if mark & 1
            )
            assert sum("ぁ" <= letter <= "ん" for letter in after.text(within="bold")) == ours > 50


def test_mdx_still_compiles_to_the_same_text_after_emphasis():
    need((CLIENT / "node_modules/@mdx-js/mdx").exists(), "the MDX compiler (npm install --no-save @mdx-js/mdx)")
    sources = [MDX, *(with_random_bold(read(MDX, "markdown"), seed) for seed in range(20))]
    assert all("**" in source for source in sources[1:])
    command = ["node", "--input-type=module", "--eval", COMPILE_MDX]
    done = subprocess.run(
        command, input=json.dumps(sources), cwd=CLIENT, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stderr
    before, *results = json.loads(done.stdout)
    assert results == [before] * 20
