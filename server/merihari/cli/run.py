"""One run of `check`: its documents as they are finished, and the totals so far."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from merihari.cli.batch import Batch
from merihari.cli.checked import Checked, Request, check
from merihari.cli.folders import expand
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, describe
from merihari.messages import _, language, ngettext
from merihari.syntaxes.unread import unread_format


class NotRead(NamedTuple):
    """A file of which little or nothing was read, so that it must not pass for a sound one."""

    source: Source
    reason: str
    is_routine: bool  # a folder may hold hundreds of these, so a log only counts them

    def __str__(self) -> str:
        return f"{self.source.name}: {self.reason}"


class Run:
    def __init__(self, paths: Sequence[str], syntax: str | None, request: Request) -> None:
        self.files = self.excluded = self.pairs = self.findings = 0
        unreadable: list[OSError] = []
        names, self._skipped = expand(paths, unreadable.append)
        reason = _("Merihari does not read {format}, so it was skipped.")
        self.not_read = [
            NotRead(Source(name), reason.format(format=unread_format(Path(name))), True) for name in self._skipped
        ]
        named = set(paths)
        sources = [Source(name, syntax, is_named=name in named) for name in names]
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
                self.fail(checked.problem)
            if checked.warning:
                complain(checked.warning)
            if unread := checked.unread:
                is_routine = unread.offset is None and not checked.source.is_named
                self.not_read.append(NotRead(checked.source, unread.reason, is_routine))
                if not is_routine:
                    complain(str(self.not_read[-1]))
            self.files += 1
            self.pairs += len(checked.verdicts)
            self.findings += len(checked.findings)
            yield checked

    def summary(self) -> str:
        """It gives the number of pairs and of files not read, so that silence means something."""
        pairs = ngettext("{count:,} pair", "{count:,} pairs", self.pairs).format(count=self.pairs)
        files = ngettext("{count:,} file", "{count:,} files", self.files).format(count=self.files)
        findings = ngettext("{count:,} finding", "{count:,} findings", self.findings).format(count=self.findings)
        if self.findings:
            sentence = _("Checked {pairs} of paragraphs in {files}: {findings}.")
        else:
            sentence = _("Checked {pairs} of paragraphs in {files}: no findings.")
        sentences = [sentence.format(pairs=pairs, files=files, findings=findings)]
        if barely_read := len(self.not_read) - len(self._skipped):
            sentence = ngettext(
                "{count:,} file had text that could not be read, or no Japanese prose.",
                "{count:,} files had text that could not be read, or no Japanese prose.",
                barely_read,
            )
            sentences.append(sentence.format(count=barely_read))
        if self.excluded:
            sentence = ngettext("{count:,} file excluded.", "{count:,} files excluded.", self.excluded)
            sentences.append(sentence.format(count=self.excluded))
        if skipped := len(self._skipped):
            sentence = ngettext(
                "Skipped {count:,} manuscript in formats that Merihari does not read.",
                "Skipped {count:,} manuscripts in formats that Merihari does not read.",
                skipped,
            )
            sentences.append(sentence.format(count=skipped))
        if errors := len(self.errors):
            sentence = ngettext("{count:,} error.", "{count:,} errors.", errors)
            sentences.append(sentence.format(count=errors))
        return ("" if language() == "ja" else " ").join(sentences)
