"""Running one check, in a worker."""

import time
import traceback
from dataclasses import dataclass, replace

from wirejudge.adapter.trial import Halt, Trial
from wirejudge.errors import Untestable, UsageError
from wirejudge.explore.attempt import Attempt, attempt
from wirejudge.explore.diagnose import diagnose
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.results import CheckResult, Finding, Verdict
from wirejudge.spec.suite import Check
from wirejudge.text import printable
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.listener import Haste
from wirejudge.wire.sessions import NoStart, Sessions


@dataclass(frozen=True)
class Task:
    check: Check
    failed: Attempt | None = None
    """With this, the task is to diagnose the check's failed game."""
    haste: Haste | None = None
    refusal: NoStart | None = None
    """How the server has just failed to start with the check's arguments, which need not be waited for again."""

    @property
    def checks(self) -> tuple[Check, ...]:
        return (self.check,)

    def perform(self, sessions: Sessions, knowledge: Knowledge) -> list["Report"]:
        return [run_task(self, sessions, knowledge)]


@dataclass(frozen=True)
class Report:
    result: CheckResult
    failed: Attempt | None = None
    """A game that awaits its diagnosis."""
    lesson: Lesson | None = None


def unplayed(check: Check, verdict: Verdict, blocked_by: str | None = None, note: str = "") -> CheckResult:
    rule = check.rule.id if check.rule else None
    return CheckResult(check.id, check.title, rule, verdict, (), blocked_by, note, check.scored, hidden=check.hidden)


def run_task(task: Task, sessions: Sessions, knowledge: Knowledge) -> Report:
    check, began, launches = task.check, time.monotonic(), sessions.launcher.launches
    trial = Trial(sessions, check.rule, knowledge, vital=check.vital, aspect=check.aspect)
    try:
        if check.redundant and knowledge.faults:
            raise Halt(min(knowledge.faults)[0])
        trial.needs(*check.needs)
        if check.modelled:
            report = _play(task, trial)
        else:
            check.run(trial)
            report = Report(unplayed(check, Verdict.PASS, note=trial.note))
    except Halt as halt:
        report = Report(unplayed(check, Verdict.BLOCKED, halt.by))
    except Untestable as reason:
        report = Report(unplayed(check, Verdict.SKIPPED, note=str(reason)))
    except UsageError as error:
        report = Report(unplayed(check, Verdict.ERROR, note=str(error)))
    except Exception:
        note = f"This is a fault of the judge, not the server.\n{traceback.format_exc()}"
        report = Report(unplayed(check, Verdict.ERROR, note=note))
    excuses = [rule.id for rule in check.unless if knowledge.is_broken(rule.id) and not sessions.exhaustive]
    if excuses and report.result.verdict is Verdict.BLOCKED:
        report = Report(unplayed(check, Verdict.BLOCKED, excuses[0]))
        trial.findings.clear()
    result = replace(
        report.result,
        findings=tuple(trial.findings),
        note="\n".join(map(printable, report.result.note.splitlines())),
        launches=sessions.launcher.launches - launches,
        seconds=round(time.monotonic() - began, 3),
    )
    return replace(report, result=_concealed(result) if check.hidden else result)


def _concealed(result: CheckResult) -> CheckResult:
    """The server's output goes too, since it may repeat what it was sent."""
    findings = tuple(Finding(each.rule, "The server fails a hidden check of this rule.") for each in result.findings)
    note = "A hidden check could not be played. Staff can play its transcript with wirejudge check."
    return replace(result, findings=findings, note=note * (result.verdict is Verdict.ERROR))


def _play(task: Task, trial: Trial) -> Report:
    check, sessions, knowledge = task.check, trial.sessions, trial.knowledge
    try:
        if task.refusal:
            raise task.refusal
        if not task.failed:
            return reported(check, _first_attempt(check, trial, task.haste), knowledge)
        found = diagnose(sessions, knowledge, task.failed, task.failed.plan.args, check.run)
    except Breach as breach:
        trial.report(breach.evidence, check.rule)
        if breach.symptom is Symptom.HARMLESS:
            return Report(unplayed(check, Verdict.PASS))
        raise Halt(check.rule.id if check.rule else None) from None
    if isinstance(found, Attempt):
        assert task.failed.finding
        note = f"{check.id} failed once and never again, which is not charged: {task.failed.finding.message}"
        if task.failed.hasty and not found.abandoned:
            sessions.launcher.habits = replace(sessions.launcher.habits, slow=True)
        return reported(check, found, knowledge, "" if found.abandoned or task.failed.hasty else note)
    finding, lesson = found
    trial.report(finding, sessions.suite.rule(finding.rule))
    return Report(unplayed(check, Verdict.BLOCKED, finding.rule), lesson=lesson)


def _first_attempt(check: Check, trial: Trial, haste: Haste | None) -> Attempt:
    """A server that starts only with the usual arguments has that fault, and is judged with those."""
    refusal: Finding | None = None
    try:
        return attempt(trial.sessions, trial.knowledge, check.args, check.run, haste=haste, check_id=check.id)
    except NoStart as breach:
        if check.vital:
            raise
        refusal = breach.evidence if check.args else None
    played = attempt(trial.sessions, trial.knowledge, (), check.run, check_id=check.id)
    rule = trial.suite.arguments_rule or check.rule
    if refusal and not (rule and trial.knows(rule)):
        trial.report(refusal, rule)
    return played


def reported(check: Check, played: Attempt, knowledge: Knowledge, note: str = "") -> Report:
    """Once the server has a known fault, a check passes only if its rule was seen to hold all the same."""
    own, kept = check.rule.id if check.rule else None, tuple(sorted(played.kept))
    causes = sorted(played.hindered_by) or [lesson.rule for lesson in knowledge.lessons]
    unseen = own not in kept if own and not check.vital else not kept
    if played.objections:
        return Report(replace(unplayed(check, Verdict.BLOCKED), kept=kept), played)
    if causes and (unseen or (not check.vital and (played.abandoned or own in played.hindered_by))):
        result = unplayed(check, Verdict.BLOCKED, own if own in causes else causes[0])
    elif played.undecided and not causes:  # our limit must not become the server's score
        result = unplayed(check, Verdict.ERROR if unseen else Verdict.PASS, note=f"{check.id}: {played.undecided}")
    else:
        result = unplayed(check, Verdict.PASS, note=note or played.note)
    return Report(replace(result, kept=kept))
