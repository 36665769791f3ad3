"""Playing a shared game in a worker, and then alone whatever it leaves in doubt."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wirejudge.explore.together import Turnout, play_together
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.naming import matching
from wirejudge.results import Verdict
from wirejudge.run.checking import Report, Task, reported, run_task, unplayed
from wirejudge.spec.suite import Check
from wirejudge.text import printable
from wirejudge.wire.listener import SUSPECTING
from wirejudge.wire.sessions import NoStart, Sessions

_CHANCES = 3
"""How often a check is played alone, if it failed in a shared game and passes alone. The fault may be a race."""


@dataclass(frozen=True)
class SharedTask:
    checks: tuple[Check, ...]
    args: tuple[str, ...]

    def perform(self, sessions: Sessions, knowledge: Knowledge) -> list[Report]:
        """There is a report for at least one check. The first has all the launches."""
        began = time.monotonic()
        reports = _Player(sessions, knowledge, self.args).play(self.checks, _CHANCES)
        results = [replace(each.result, launches=0, seconds=0) for each in reports]
        seconds = round(time.monotonic() - began, 3)
        results[0] = replace(results[0], launches=sessions.launcher.launches, seconds=seconds)
        return [replace(report, result=result) for report, result in zip(reports, results, strict=True)]


class _Player:
    def __init__(self, sessions: Sessions, knowledge: Knowledge, args: tuple[str, ...]) -> None:
        self._sessions, self._knowledge, self._args = sessions, knowledge, args
        self._haste = None if sessions.launcher.habits.slow else SUSPECTING

    def _alone(self, check: Check, refusal: NoStart | None = None) -> Report:
        return run_task(Task(check, haste=self._haste, refusal=refusal), self._sessions, self._knowledge)

    def play(self, checks: Sequence[Check], chances: int = 1) -> list[Report]:
        if len(checks) <= 1:
            return list(map(self._alone, checks))
        try:
            turnout = play_together(self._sessions, self._knowledge, self._args, checks, self._haste)
        except NoStart as refusal:
            first = min(checks, key=lambda check: check.stage)
            if first.vital and first.args == self._args:
                return [self._alone(first, refusal)]
            return list(map(self._alone, checks))
        except Exception:  # a mistake in the suite or in the judge, which the check that has it reports when alone
            return list(map(self._alone, checks))
        reasons = turnout.untestable
        skipped = [
            Report(unplayed(c, Verdict.SKIPPED, note=printable(reasons[c.id]))) for c in checks if c.id in reasons
        ]
        return [*skipped, *self._judged(turnout, [check for check in checks if check.id not in reasons], chances)]

    def _judged(self, turnout: Turnout, checks: Sequence[Check], chances: int) -> list[Report]:
        played = [check for check in checks if check.id in turnout.played]
        alone = {turnout.stopped_at.id: self._alone(turnout.stopped_at)} if turnout.stopped_at else {}
        if turnout.stopped_at and turnout.breach and not self._explains(turnout, checks, alone, chances):
            # The cause lies in an earlier check, or in their being together.
            played = [check for check in played if check.id not in alone]
            half = (len(played) + 1) // 2
            return [*alone.values(), *self.play(played[:half]), *self.play(played[half:])]
        passed = (check for check in played if check.id not in turnout.unended and check.id not in alone)
        return [
            *(self._confirmed(c, reported(c, turnout.played[c.id], self._knowledge)) for c in passed),
            *alone.values(),
        ]

    def _explains(self, turnout: Turnout, checks: Sequence[Check], alone: dict[str, Report], chances: int) -> bool:
        """Whether some check fails alone as well: the one that stopped the game, or one about a feature of it."""
        assert turnout.stopped_at and turnout.breach
        tags = next((objection.tags for objection in turnout.breach.objections), frozenset[str]())
        rules = dict.fromkeys(rule for _, rule in matching(self._sessions.suite.features, tags))
        unproven = [check for check in checks if check.id not in turnout.played or check.id in turnout.unended]
        suspects = [check for rule in rules for check in unproven if check.rule == rule != turnout.stopped_at.rule]
        suspects += [turnout.stopped_at] * (chances - 1)
        while suspects and all(map(_is_clean, alone.values())):
            check = suspects.pop(0)
            alone[check.id] = self._alone(check)
        return not all(map(_is_clean, alone.values()))

    def _confirmed(self, check: Check, report: Report) -> Report:
        """A check that a known fault has blocked here may get further in its own game."""
        is_settled = report.result.verdict is Verdict.PASS or (check.rule and self._knowledge.is_broken(check.rule.id))
        return report if is_settled else self._alone(check)


def _is_clean(report: Report) -> bool:
    return report.result.verdict is Verdict.PASS and not report.result.findings
