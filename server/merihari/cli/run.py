"""One run of `check`: its documents as they are finished, and the totals so far."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from merihari.cli.batch import Batch
from merihari.cli.checked import Checked, Request, check
from merihari.cli.folders import expand
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, counted, describe, language
from merihari.messages import Message
from merihari.rules import paragraph_order
from merihari.rules.finding import Finding

# What a folder brought in in the first release. A job that passed then must not fail on a format that is read now.
_FIRST_SUFFIXES = (".md", ".markdown", ".mdx", ".txt")


class Run:
    def __init__(self, paths: Sequence[str], syntax: str | None, request: Request, *, names_rules: bool) -> None:
        self.language = language()
        self.files = self.excluded = self.pairs = self.findings = self.binding_findings = 0
        self._names_rules = names_rules
        unreadable: list[OSError] = []
        names, self.unread_manuscripts = expand(paths, unreadable.append)
        named = set(paths)

        def is_advisory(name: str) -> bool:
            if name in named or Path(name).suffix.lower() in _FIRST_SUFFIXES:
                return False
            return not names_rules or (request.edits and not Source(name).syntax.is_text)

        sources = [Source(name, syntax, is_advisory(name)) for name in names]
        self._batch = Batch(partial(check, request), sources, progress=True)
        self.errors, self.fail = self._batch.errors, self._batch.fail
        for error in unreadable:
            self.fail(describe(error))

    def __iter__(self) -> Iterator[Checked]:
        for checked in self._batch:
            if checked is None:
                self.excluded += 1
                continue
            if checked.problem:
                (complain if checked.source.is_advisory else self.fail)(checked.problem)
            if checked.warning:
                complain(checked.warning)
            self.files += 1
            self.pairs += len(checked.verdicts)
            self.findings += len(checked.findings)
            self.binding_findings += sum(self.is_binding(checked, finding) for finding in checked.findings)
            yield checked

    def is_binding(self, checked: Checked, finding: Finding) -> bool:
        """Whether --strict and --diff act on it. Without --rules they keep to what the first release reported."""
        return not checked.source.is_advisory and (self._names_rules or finding.code == paragraph_order.CODE)

    def summary(self, acts: bool = False) -> str:
        """It gives the number of pairs, so that silence means something. `acts` is for --strict and --diff."""
        ja = f"{self.files:,} ファイルで段落の組を {self.pairs:,} 組調べました。"
        ja += f"指摘は {self.findings:,} 件です。" if self.findings else "指摘はありません。"
        en = f"Checked {counted(self.pairs, 'pair')} of paragraphs in {counted(self.files, 'file')}: "
        en += f"{counted(self.findings, 'finding') if self.findings else 'no findings'}."
        if acts and not self._names_rules and self.findings > self.binding_findings:
            ja += "paragraph-order 以外の指摘も対象にするには、--rules all を付けてください。"
            en += " Add --rules all to act on those other than paragraph-order."
        if self.excluded:
            ja += f"{self.excluded:,} ファイルは対象外です。"
            en += f" {counted(self.excluded, 'file')} excluded."
        if self.unread_manuscripts:
            ja += f"読めない形式の原稿 {self.unread_manuscripts:,} ファイルは調べていません。"
            en += f" Skipped {counted(self.unread_manuscripts, 'manuscript')} in formats that Merihari does not read."
        if self.errors:
            ja += f"エラーが {len(self.errors):,} 件あります。"
            en += f" {counted(len(self.errors), 'error')}."
        return Message(ja, en).text(self.language)
