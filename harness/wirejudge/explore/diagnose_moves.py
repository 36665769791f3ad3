"""From a failed game of a suite with a referee to the one rule that it breaks.

The steps are those of `diagnose`: confirm, use the server as its own control, name the rule by the suite's table. But
a referee's game cannot be rehearsed without a server, and may sit out that server's timers. So launches are spent only
on what can change the rule, and moves are dropped, for a shorter report, only from games that are quick.
"""

import time
from dataclasses import replace

from wirejudge.explore.attempt import RUNS, Attempt, Script, attempt
from wirejudge.explore.shrink import Shrinker
from wirejudge.oracle import symptoms
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.oracle.naming import matching
from wirejudge.results import Finding
from wirejudge.spec.plan import Plan
from wirejudge.spec.rule import Objection
from wirejudge.wire.sessions import NoStart, Sessions

_QUICK, _SHRINKING = 1.5, 6
"""The seconds within which a game counts as quick, and how many launches may go into making it shorter."""
_TRACE_LINES, _RECHECKS = 4, 3
_VANISHING = frozenset({symptoms.DIED, symptoms.CLOSED, symptoms.REFUSED, symptoms.MISSING, symptoms.STUCK})


def diagnose_moves(
    sessions: Sessions, knowledge: Knowledge, failed: Attempt, script: Script
) -> tuple[Finding, Lesson] | Attempt:
    """`script` played the game that failed. If there is no new fault, the result is an attempt without objections."""
    for _ in range(RUNS):
        controls = _Controls(sessions, knowledge, failed)
        if controls.confirm():
            return controls.conclude()
        failed = attempt(sessions, knowledge, failed.plan.args, script)
        if not failed.objections:
            return failed
    return replace(failed, objections=())


def _is_alike(one: Objection, other: Objection) -> bool:
    """A crash shows wherever the game had got to."""
    if symptoms.DIED in one.symptom & other.symptom:
        return True
    return one.rule == other.rule and one.symptom - _VANISHING == other.symptom - _VANISHING


class _Controls:
    def __init__(self, sessions: Sessions, knowledge: Knowledge, failed: Attempt) -> None:
        self._sessions, self._suite, self._knowledge = sessions, sessions.suite, knowledge
        self._best, self._without = failed, frozenset[str]()
        self._seen = self._runs = 1
        self._seconds = 0.0

    @property
    def _objection(self) -> Objection:
        return self._best.objections[0]

    @property
    def _features(self) -> frozenset[str]:
        return self._objection.features - {self._objection.rule.id}

    @property
    def _by_chance(self) -> bool:
        return self._seen < self._runs

    def _play(self, plan: Plan, without: frozenset[str] = frozenset()) -> Attempt:
        began, without = time.monotonic(), without | self._without
        try:
            return attempt(
                self._sessions, self._knowledge, plan.args, lambda p: p.replay(plan.actions), without=without
            )
        except NoStart:
            return Attempt(plan)
        finally:
            self._seconds = time.monotonic() - began

    def confirm(self) -> bool:
        """Whether the fault shows again. A crash must do so twice in a row to count as steady."""
        steady = 3 if symptoms.DIED in self._objection.symptom else 2
        while self._runs < (RUNS if self._by_chance else steady):
            again = self._play(self._best.plan).objections
            self._seen, self._runs = (
                self._seen + any(_is_alike(each, self._objection) for each in again),
                self._runs + 1,
            )
        return self._seen > 1

    def _fails_without(self, features: frozenset[str]) -> bool:
        """If so, that plainer game is the one to explain, even if it fails in another way."""
        for _ in range(RUNS - 1 if self._by_chance else 1):
            if (tried := self._play(self._best.plan, features)).objections:
                self._best, self._without = tried, self._without | features
                return True
        return False

    def _named_by_symptom(self) -> list[str]:
        """The key of the table that decides the rule, if no feature has a say in it."""
        words, _ = next(matching(self._suite.features, self._objection.tags), ([], None))
        return words if self._features.isdisjoint(words) else []

    def _drop_features(self) -> None:
        """The first control has no feature at all, which settles most faults."""
        order = [word for key in self._suite.features for word in key.split()]
        while self._features and not self._is_settled and self._fails_without(self._features):
            pass  # the stand-ins may have brought features of their own
        needed = self._features if len(self._features) == 1 else frozenset()
        while (untried := self._features - needed) and not self._is_settled:
            feature = min(untried, key=lambda each: (order.index(each) if each in order else len(order), each))
            if not self._fails_without(frozenset({feature})):
                needed |= {feature}

    @property
    def _is_settled(self) -> bool:
        """A game that cannot go on is worth its controls, as they say what later games must leave out."""
        return bool(self._named_by_symptom()) and not self._objection.symptom & symptoms.FATAL

    def _drop_moves(self) -> None:
        def fails(plan: Plan) -> Plan | None:
            tried = self._play(plan)
            if not any(_is_alike(each, self._objection) for each in tried.objections):
                return None
            self._best = tried
            return tried.plan

        whole = self._best
        Shrinker(whole.plan, fails, _SHRINKING).drop_actions()
        # The moves that were dropped may have been those that left nothing to the server's chance.
        if self._best is not whole and not all(fails(self._best.plan) for _ in range(_RECHECKS)):
            self._best = whole

    @property
    def _trace(self) -> tuple[str, ...]:
        output = self._best.finding.output if self._best.finding else ()
        return output if len(output) >= _TRACE_LINES else ()

    def _is_same_crash(self, lesson: Lesson) -> bool:
        return lesson.crashes and ((lesson.by_chance and self._by_chance) or () != self._trace == lesson.trace)

    def conclude(self) -> tuple[Finding, Lesson] | Attempt:
        known = next(filter(self._is_same_crash, self._knowledge.lessons), None)
        if known and symptoms.DIED in self._objection.symptom:
            return replace(self._best, objections=(), hindered_by=frozenset({known.rule}), abandoned=True)
        is_quick = self._seconds < _QUICK and not self._by_chance
        self._drop_features()
        lesson = self._lesson()
        tags = self._objection.tags | {lesson.rule}
        if is_quick and not self._knowledge.is_broken(lesson.rule):
            self._drop_moves()
        assert self._best.finding
        remark = f"This depends on timing or chance: seen in {self._seen} of {self._runs} runs."
        hint = next((hint for _, hint in matching(self._suite.hints, tags)), "")
        return replace(self._best.finding, rule=lesson.rule, hint=hint, remark=remark * self._by_chance), lesson

    def _lesson(self) -> Lesson:
        objection = self._objection
        crash = objection.symptom & {symptoms.DIED}
        tags = objection.tags | ({symptoms.CHANCE} if self._by_chance else set())
        words, rule = next(matching(self._suite.features, tags), ([], objection.rule))
        if self._is_settled:
            return Lesson(rule.id, (frozenset(self._named_by_symptom()),), by_chance=self._by_chance)
        trigger = self._features
        unusual = trigger.difference(self._suite.ordinary)
        left_out = next((word for word in words if word in unusual), None)
        if not left_out and objection.symptom & symptoms.FATAL and not self._by_chance:
            left_out = min(unusual, default=None)
        excuse = crash | trigger if crash and self._by_chance else objection.tags
        lesson = Lesson(rule.id, (excuse,), trigger, left_out, by_chance=self._by_chance)
        return replace(lesson, crashes=True, trace=self._trace) if crash else lesson
