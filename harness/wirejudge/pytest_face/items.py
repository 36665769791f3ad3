"""Checks and transcripts as pytest items."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from wirejudge.adapter.transcripts import transcript_check
from wirejudge.errors import UsageError
from wirejudge.pytest_face.run import Run
from wirejudge.reports import failure
from wirejudge.results import Verdict
from wirejudge.run.job import read_transcripts
from wirejudge.run.schedule import checks_of, counted
from wirejudge.spec.suite import Check


class CheckItem(pytest.Item):
    def __init__(self, *, run: Run, check: Check, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.run, self.check = run, check
        self.add_marker("wirejudge")
        self.extra_keyword_matches.add(self.nodeid)

    def runtest(self) -> None:
        job = self.run.job
        result = self.run.check(self.check.id)
        if result.verdict is Verdict.FAIL:
            texts = (failure.failure(result, f, job.suite.rule(f.rule), job.again()) for f in result.findings)
            pytest.fail("\n\n".join(texts), pytrace=False)
        if result.verdict is Verdict.ERROR:
            pytest.fail(f"ERROR {result.note}", pytrace=False)
        if result.verdict is not Verdict.PASS:
            raise pytest.skip.Exception(result.note or f"blocked by {result.blocked_by}", _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / self.nodeid.partition("::")[0], 0, self.check.title.rstrip(".")


class SuiteCollector(pytest.Collector):
    def __init__(self, *, run: Run, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._run = run

    def collect(self) -> Iterator[CheckItem]:
        for check in counted(self._run.job, checks_of(replace(self._run.job, transcripts=()))):
            yield CheckItem.from_parent(self, name=check.id, run=self._run, check=check)


class TranscriptCollector(pytest.File):
    def __init__(self, *, run: Run, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._run = run

    def collect(self) -> Iterator[CheckItem]:
        here = self.config.invocation_params.dir
        try:
            (file,) = read_transcripts([self.path.relative_to(here) if self.path.is_relative_to(here) else self.path])
            check = transcript_check(self._run.job.suite, file)
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        self._run.add(file)
        yield CheckItem.from_parent(self, name=self.path.stem, run=self._run, check=check)
