import json
import re

import numpy as np
import pytest

from command_line import merihari, train, write
from emphasis_texts import ARTICLE, post, sample
from extras import needs_torch
from merihari.errors import MerihariError
from merihari.training.emphasis import train as training
from merihari.training.emphasis.examples import examples_of
from merihari.training.emphasis.teacher_labels import TeacherLabels, fingerprint
from merihari.workspace import model_files

pytestmark = pytest.mark.slow


@pytest.fixture
def corpus(tmp_path):
    for number in range(24):
        write(tmp_path / "corpus" / f"cook{number % 2}" / f"{number}.md", post(number))
    return tmp_path / "corpus"


def labels_for(text):
    """Each word's logits are its place in the text, so that a label on the wrong word shows."""
    (example,) = examples_of([sample(text)])
    places = np.arange(len(example.table), dtype=np.float16)
    return TeacherLabels(
        np.array([fingerprint(run) for run in example.runs], np.uint64),
        np.diff(example.run_starts).astype(np.int32),
        np.column_stack([places, -places] * 2).reshape(-1, 2, 2),
        np.zeros(0, np.uint32),
        np.zeros((0, 1), np.float16),
    )


@needs_torch
def test_training_is_seeded_and_finds_the_authors_bold(corpus, tmp_path):
    (_, first), (_, second) = (
        train("emphasis", corpus, tmp_path / "first"),
        train("emphasis", corpus, tmp_path / "second"),
    )
    assert first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)
    text = post(99).replace("**", "")
    scored = json.loads(merihari("score", write(tmp_path / "draft.md", text), "--models", tmp_path / "first").stdout)
    start, end, _ = max(scored["words"], key=lambda word: word[2])
    assert text[start:end].strip("0123456789") in ("", "分", "間", "分間")


@needs_torch
def test_an_editors_labels_are_learnt_beside_the_bold(corpus, tmp_path):
    claim, lines = "置いて味をなじませます", []
    for path in corpus.rglob("*.md"):
        text = path.read_text("utf-8")
        spans = {"judged": [[0, len(text)]], "phrases": [match.span() for match in re.finditer(claim, text)]}
        lines.append(json.dumps({"path": path.relative_to(tmp_path).as_posix(), "length": len(text), **spans}))
    train("emphasis", corpus, tmp_path / "plain")
    train("emphasis", corpus, tmp_path / "edited", "--labels", write(tmp_path / "labels.jsonl", "\n".join(lines)))
    draft = write(tmp_path / "draft.md", text := post(99).replace("**", ""))
    scored = (json.loads(merihari("score", draft, "--models", tmp_path / name).stdout) for name in ("plain", "edited"))
    plain, edited = ({start: score for start, _, score in each["words"]}[text.index("味")] for each in scored)
    assert edited > 2 * plain


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("[1]", "not a file of an editor's labels"),
        ('{"path": "corpus/cook0/0.md", "length": 1, "judged": [[0, 1]], "phrases": []}', "labels none of these"),
    ],
)
def test_labels_that_do_not_fit_are_refused(corpus, tmp_path, labels, cause):
    options = ["--only", "emphasis", "--labels", write(tmp_path / "labels.jsonl", labels), "--out", tmp_path / "models"]
    result = merihari("train", corpus, *options)
    assert result.exit_code == 2 and cause in result.stderr


def test_without_torch_the_crf_is_rebuilt_under_the_shipped_network(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "find_spec", lambda _: None)
    said, arrays = train("emphasis", corpus, tmp_path / "models")
    shipped = model_files.load(model_files.locate("emphasis", None), dict)
    assert "the shipped network is kept" in said
    assert np.array_equal(arrays["network_words"], shipped["network_words"])
    assert not np.array_equal(arrays["crf_transitions"], shipped["crf_transitions"])


def test_too_little_bold_says_how_much_is_needed(tmp_path):
    for number in range(3):
        write(tmp_path / "corpus" / f"{number}.md", post(number))
    result = merihari("train", tmp_path / "corpus", "--only", "emphasis", "--out", tmp_path / "models")
    assert result.exit_code == 2 and "found 8 bold spans" in result.stderr and "needs 30" in result.stderr


def test_saved_labels_cover_only_the_paragraphs_that_the_teacher_read(tmp_path):
    labels_for(ARTICLE).save(tmp_path / "teacher.npz")
    (original,) = examples_of([sample(ARTICLE)])
    edited = examples_of([sample(ARTICLE.replace("テストが書きにくいと感じたら", "困ったときは"))])
    labelled = TeacherLabels.load(tmp_path / "teacher.npz").applied_to(edited)
    assert 0 < len(labelled.table) < len(original.table)
    assert np.array_equal(labelled.table.keys, original.table.keys[labelled.logits[:, 0, 0].astype(int)])


def test_labels_of_other_documents_are_refused():
    with pytest.raises(MerihariError, match="labels none of these documents"):
        labels_for(ARTICLE).applied_to(examples_of([sample(post(0).replace("**", ""))]))
