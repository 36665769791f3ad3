"""One run: a Job in, a Result out."""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from wirejudge.adapter.transcripts import transcript_check
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.process import command
from wirejudge.process.launcher import FLOOD, Habits
from wirejudge.results import DEADLINE, CheckResult, Finding, Result, Verdict
from wirejudge.run.archive import Archive
from wirejudge.run.checking import unplayed
from wirejudge.run.generated import live_check
from wirejudge.run.job import Job
from wirejudge.run.scoring import conclude_stage, judge_rules
from wirejudge.run.sharing import Sharing
from wirejudge.run.stage import Stage
from wirejudge.run.workers import Workers
from wirejudge.spec.suite import LAST_STAGE, Check
from wirejudge.text import printable


def checks_of(job: Job) -> list[Check]:
    """Every check of a job, in the order of their stages. Raises UsageError if the job makes no sense."""
    command.split(job.command)
    checks = [] if job.only_transcripts else list(job.suite.checks)
    is_possible = job.fuzz if job.suite.vocabulary else job.suite.can_fuzz  # the solution is not on every machine
    if job.seed is not None and is_possible and not job.only_transcripts:
        checks.append(live_check(job.seed, job.fuzz))
    files = dict.fromkeys(job.transcripts)
    checks += [transcript_check(job.suite, file) for file in files if not file.hidden]
    for number, file in enumerate((file for file in files if file.hidden), 1):
        # They come last, or a server could keep what they send, and print it in a game that a report shows.
        check = replace(transcript_check(job.suite, file), stage=LAST_STAGE + 2, hidden=True)
        checks.append(replace(check, id=f"hidden/{number}", title="A hidden check."))
    return sorted(checks, key=lambda check: check.stage)


def counted(job: Job, checks: Sequence[Check]) -> list[Check]:
    return [check for check in checks if job.selected is None or check.id in job.selected]


def _to_run(job: Job, checks: Sequence[Check]) -> list[Check]:
    """The checks that count, and the earlier stages, whose findings they rely on."""
    wanted = counted(job, checks)
    last = max((check.stage for check in wanted), default=-1)
    return [check for check in checks if check in wanted or (check.scored and (check.stage < last or job.rules))]


def judge(
    job: Job,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_stage: Callable[[list[CheckResult]], None] = lambda results: None,
    on_interim: Callable[[Result], None] | None = None,
) -> Result:
    """Run a job. This forks, and ends all children: among threads or other children use `remote.Remote`."""
    began, checks = time.monotonic(), checks_of(job)
    to_run = _to_run(job, checks)
    results: list[CheckResult] = []
    knowledge, blocker = Knowledge(), None
    workers, archive = Workers(job), Archive(job.out)
    sharing = Sharing(workers, () if job.alone else job.suite.shared, to_run)

    def tell_early(result: CheckResult) -> None:
        if on_interim:
            on_interim(interim(job, [*results, *map(archive.save, conclude_stage([result]))]))

    try:
        for _, group in itertools.groupby(to_run, key=lambda check: check.stage):
            stage = list(group)
            played = Stage(sharing, knowledge, partial(_progress, on_progress, len(results), len(to_run)), tell_early)
            played.play([] if blocker else stage)
            raw = [played.results.get(check.id) or _missed(check, blocker) for check in stage]
            blocker = blocker or _blocker(stage, raw)
            examined = knowledge.examined | {check.rule.id for check in stage if check.rule}
            knowledge = replace(played.knowledge, examined=examined).with_findings(f for r in raw for f in r.findings)
            results += map(archive.save, _conclude(job, raw))
            on_stage(results[-len(stage) :])
            if on_interim:
                on_interim(interim(job, results))
            if _is_answered(job, to_run, results):
                break
    finally:
        workers.stop()
    notes, seconds = _notes(workers.habits, results, job.suite.subject), round(time.monotonic() - began, 3)
    return replace(
        summarise(job, checks, results), notes=notes, seconds=seconds, judge_seconds=round(workers.seconds, 3)
    )


def _is_answered(job: Job, checks: Sequence[Check], results: Sequence[CheckResult]) -> bool:
    """The rules that were asked for are all broken, and only other rules' checks are left."""
    broken = {finding.rule for result in results for finding in result.findings}
    return bool(job.rules) and job.rules <= broken and not counted(job, checks[len(results) :])


def _progress(on_progress: Callable[[int, int], None], before: int, total: int, done: int) -> None:
    on_progress(before + done, total)


def _missed(check: Check, blocker: str | None) -> CheckResult:
    if not blocker and not check.scored:
        return unplayed(check, Verdict.SKIPPED, note="There was no time left for it.")
    return unplayed(check, Verdict.BLOCKED, blocker or DEADLINE)


def interim(job: Job, results: Sequence[CheckResult] = ()) -> Result:
    """What stands if the run is stopped now."""
    checks, played = checks_of(job), {result.id for result in results}
    return summarise(job, checks, [*results, *(_missed(check, None) for check in checks if check.id not in played)])


def unjudged(job: Job, step: str, title: str, verdict: Verdict, reason: Finding) -> Result:
    """The result of a job that came to grief in a step before its checks."""
    checks = checks_of(job)
    failed = verdict is Verdict.FAIL
    first = CheckResult(step, title, None, verdict, (reason,) * failed, note=reason.message * (not failed))
    result = summarise(job, checks, [unplayed(check, Verdict.BLOCKED, step) for check in checks])
    return replace(result, checks=(first,))


def _conclude(job: Job, raw: Sequence[CheckResult]) -> list[CheckResult]:
    """A check that does not count must not take a finding away from one that does."""
    counts = [result for result in raw if job.selected is None or result.id in job.selected]
    return conclude_stage(counts) + conclude_stage([result for result in raw if result not in counts])


def _blocker(stage: Sequence[Check], results: Sequence[CheckResult]) -> str | None:
    for check, result in zip(stage, results, strict=True):
        if check.vital and result.verdict in (Verdict.BLOCKED, Verdict.ERROR):
            return result.blocked_by or result.rule or result.id
    return None


def summarise(job: Job, checks: Sequence[Check], results: Sequence[CheckResult]) -> Result:
    """Checks that were not selected stay out of the result, unless they found a fault that bears on those that were."""
    wanted = {check.id for check in counted(job, checks)}
    blockers = {result.blocked_by for result in results if result.id in wanted} - {None}
    # A later check steers around a known fault, so its passing does not clear its rule.
    blockers |= {check.rule.id for check in counted(job, checks) if check.rule}
    shown = tuple(
        result
        for result in results
        if result.id in wanted
        or result.verdict is Verdict.ERROR
        or any(finding.rule in blockers for finding in result.findings)
    )
    whole = len(wanted) == len(checks) and not job.only_transcripts
    rules, manual = (
        judge_rules(job.suite.rules, checks, shown, whole=whole),
        sum(job.suite.manual.values()),
    )
    if whole and job.suite.model:
        shown += tuple(
            _never_shown(rule.id)
            for rule in rules
            if rule.verdict is Verdict.SKIPPED and not _has_check(rule.id, checks)
        )
    again, subject = printable(job.again()), job.suite.subject
    return Result(job.suite.name, printable(job.command), rules, shown, again, manual_max=manual, subject=subject)


def _has_check(rule_id: str, checks: Sequence[Check]) -> bool:
    return any(check.rule and check.rule.id == rule_id for check in checks)


def _never_shown(rule_id: str) -> CheckResult:
    note = f"No game of the suite shows whether {rule_id} holds. Give it a check, or actions that reach it."
    return CheckResult(f"{rule_id}/coverage", "Some game is about this rule.", rule_id, Verdict.ERROR, note=note)


def _notes(habits: Habits, results: Sequence[CheckResult], subject: str) -> tuple[str, ...]:
    notes = [result.note for result in results if result.note and result.verdict in (Verdict.PASS, Verdict.FAIL)]
    if habits.fixed:
        notes.append(f"The server always takes port {habits.port}, so the checks ran one at a time.")
    if habits.output > FLOOD:
        notes.append(
            f"The {subject} printed {habits.output / 1e6:,.0f} MB in one launch. That breaks no rule, but slows "
            "the run, and only the head and tail of its output were kept."
        )
    return tuple(dict.fromkeys(notes))
