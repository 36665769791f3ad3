"""Generated games for a suite that has a Fuzzer and no model: playing a plan, and naming the rule that it breaks."""

import contextlib
from dataclasses import replace
from functools import partial

from wirejudge.adapter.trial import Halt, Trial
from wirejudge.explore.attempt import RUNS
from wirejudge.explore.shrink import Shrinker
from wirejudge.results import SILENT, Finding
from wirejudge.spec.fuzzer import Fuzzer
from wirejudge.spec.plan import Plan, read_corpus
from wirejudge.spec.suite import Check

_HASTE = 0.1


def _attempt(trial: Trial, fuzzer: Fuzzer, plan: Plan, haste: float = 1) -> tuple[Plan, Finding] | None:
    """Play a plan until its first new fault. `haste` shortens the waits, at the risk of a false alarm."""
    own, taken = Trial(trial.sessions, None, trial.knowledge), 0
    with contextlib.suppress(Halt), own.launch(plan.args) as session:
        session.server.clock.scale *= haste
        perform = fuzzer.performer(trial.suite.driver(own, session))
        for action in plan.actions:
            taken += 1
            perform(action)
            if own.findings:
                break
    return (plan.having(plan.actions[:taken]), own.findings[0]) if own.findings else None


def _shrunk(trial: Trial, fuzzer: Fuzzer, plan: Plan, *, silent: bool, thorough: bool) -> Plan:
    """A fault that shows as silence costs a wait for each launch, so only a thorough search drops its actions."""

    def play(plan: Plan) -> Plan | None:
        failed = _attempt(trial, fuzzer, plan, _HASTE)
        return failed[0] if failed and (SILENT in failed[1].aspects) == silent else None

    shrinker, before = Shrinker(plan, play, 300 if thorough else 120), None
    while before != shrinker.best:
        before = shrinker.best
        for without in fuzzer.without.values():
            shrinker.fails(without(shrinker.best))
        if silent and not thorough:
            break
        shrinker.drop_actions()
        while any(map(shrinker.fails, fuzzer.simpler(shrinker.best))):
            pass
    return shrinker.best


def judge_plan(trial: Trial, fuzzer: Fuzzer, plan: Plan, *, thorough: bool = False) -> Finding | None:
    """The finding of the shortest plan that still fails, with the rule that it breaks. Known faults are left out."""
    for rule, without in fuzzer.without.items():
        plan = without(plan) if trial.knows(rule) else plan
    if not (failed := _attempt(trial, fuzzer, plan)):
        return None
    (plan, finding), silent = failed, SILENT in failed[1].aspects
    again = [bool(_attempt(trial, fuzzer, plan)) for _ in range(1 if silent else 2)]
    if not all(again):  # what does not always recur cannot be shrunk
        again += [bool(_attempt(trial, fuzzer, plan)) for _ in range(RUNS - 1 - len(again))]
        return replace(finding, remark=f"This depends on timing: seen in {1 + sum(again)} of {RUNS} runs.")
    if (short := _shrunk(trial, fuzzer, plan, silent=silent, thorough=thorough)) != plan:
        plan, finding = _attempt(trial, fuzzer, short) or failed  # it was found in haste
    symptom = trial.suite.rule(finding.rule)
    return replace(finding, rule=fuzzer.pin(plan, symptom).id) if symptom else finding


def _replay(fuzzer: Fuzzer, plan: Plan, trial: Trial) -> None:
    if finding := judge_plan(trial, fuzzer, plan):
        rule = trial.suite.rule(finding.rule)
        if not (rule and trial.knows(rule)):
            trial.report(finding, rule)
        raise Halt(finding.rule)


def corpus_checks(fuzzer: Fuzzer, stage: int) -> list[Check]:
    """A check for each committed game. They are scored, since they are the same in every run."""
    runs = [partial(_replay, fuzzer, plan) for plan in read_corpus(fuzzer.corpus)]
    return [
        Check(f"corpus/game-{number}", f"Generated game {number}.", None, run, stage, generated=True)
        for number, run in enumerate(runs, 1)
    ]
