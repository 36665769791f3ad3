"""From an id as a report prints it, of a check or a rule, to the job that plays it again."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.run.generated import LIVE
from wirejudge.run.job import Job
from wirejudge.run.registry import protocols
from wirejudge.run.schedule import checks_of
from wirejudge.text import suggestion

_STEPS = ("build", "submission")
"""Of an assignment. Like the source rules, they come before any check."""


def _parts(text: str) -> tuple[str, str]:
    """pytest puts the suite's name before `::`, as a path from the present folder."""
    prefix, _, name = text.rpartition("::")
    return prefix.rpartition("/")[2], name


def protocol_in(texts: Iterable[str]) -> str | None:
    return next((prefix for prefix, _ in map(_parts, texts) if prefix in protocols()), None)


def _ids(job: Job) -> list[str]:
    suite, checks = job.suite, checks_of(replace(job, only_transcripts=False, seed=0))
    return [*(check.id for check in checks), *(rule.id for rule in (*suite.rules, *suite.source_rules)), *_STEPS]


def is_id(job: Job, text: str) -> bool:
    """A file of that name comes first."""
    prefix, name = _parts(text)
    return prefix == job.suite.name if prefix else not os.path.exists(text) and name in _ids(job)  # noqa: PTH110


def file_in(text: str) -> Path:
    """The transcript that an argument names: by its path, by pytest's id of it, or by its check's id."""
    stem = text.removeprefix("transcript/")
    spellings = (text, text.partition("::")[0], f"{stem}.transcript", f"/{stem}.transcript")
    return Path(next(filter(os.path.exists, spellings), text))


def _unknown(job: Job, name: str) -> UsageError:
    return UsageError(f"{job.suite.name} has no check or rule '{name}'. {suggestion(name, _ids(job))}")


def refuse_near_miss(job: Job, text: str) -> None:
    """For an argument that is neither a file nor an id, unless it is plainly meant as a file."""
    if not os.path.exists(file_in(text)) and not text.lower().endswith(".transcript"):  # noqa: PTH110
        raise UsageError(f"There is no file '{text}', and {_unknown(job, text)}")


def selecting(job: Job, texts: Sequence[str]) -> Job:
    """The job with just those ids."""
    names = [_parts(text)[1] for text in texts]
    job = replace(job, only_transcripts=False, seed=0 if job.seed is None and LIVE in names else job.seed)
    checks, known, chosen = checks_of(job), _ids(job), set[str]()
    for name in names:
        if name not in known:
            raise _unknown(job, name)
        own = [check for check in checks if name in (check.id, check.rule and check.rule.id)]
        chosen |= {check.id for check in own or checks[: None if job.suite.rule(name) else 1]}
    return replace(job, selected=frozenset(chosen), rules=frozenset(filter(job.suite.rule, names)))
