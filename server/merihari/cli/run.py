"""One run of `check`: its documents as they are finished, and the totals so far."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from merihari.cli.batch import Batch
from merihari.cli.checked import Checked, check
from merihari.cli.folders import expand
from merihari.cli.sources import Source
from merihari.cli.terminal import counted, describe, language
from merihari.messages import Message
from merihari.text.document import Syntax


class Run:
    def __init__(
        self, paths: Sequence[str], syntax: Syntax | None, overrides: Mapping[str, object], *, highlight: bool
    ) -> None:
        self.language = language()
        self.files = self.excluded = self.pairs = self.findings = 0
        unreadable: list[OSError] = []
        sources = [Source(name, syntax) for name in expand(paths, unreadable.append)]
        self._batch = Batch(partial(check, overrides, highlight), sources, progress=True)
        self.errors, self.fail = self._batch.errors, self._batch.fail
        for error in unreadable:
            self.fail(describe(error))

    def __iter__(self) -> Iterator[Checked]:
        for checked in self._batch:
            if checked is None:
                self.excluded += 1
                continue
            if checked.problem:
                self.fail(checked.problem)
            self.files += 1
            self.pairs += len(checked.verdicts)
            self.findings += len(checked.findings)
            yield checked

    def summary(self) -> str:
        """It gives the number of pairs, so that silence means something."""
        ja = f"{self.files:,} ファイルで段落の組を {self.pairs:,} 組調べました。"
        ja += f"指摘は {self.findings:,} 件です。" if self.findings else "指摘はありません。"
        en = f"Checked {counted(self.pairs, 'pair')} of paragraphs in {counted(self.files, 'file')}: "
        en += f"{counted(self.findings, 'finding') if self.findings else 'no findings'}."
        if self.excluded:
            ja += f"{self.excluded:,} ファイルは対象外です。"
            en += f" {counted(self.excluded, 'file')} excluded."
        if self.errors:
            ja += f"エラーが {len(self.errors):,} 件あります。"
            en += f" {counted(len(self.errors), 'error')}."
        return Message(ja, en).text(self.language)
