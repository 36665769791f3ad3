"""From a failed game to the one rule that it breaks.

Theory of operation

The monitor says what went wrong, but not why: silence after a client has left is a fault of leaving, and the same
silence in the plainest game is a fault of broadcasting. So the server is its own control. The game is played again
without each of its features in turn, and without runs of its actions, and whatever is not needed for the fault
stays out. The suite's `features` table then names the rule from what is left, the least ordinary first.

With no feature left, one more control replaces the last action by one under another rule. If the fault goes, it is
the first action's rule that is broken. If it stays, it is the rule of the message itself.

A fault that does not show every time cannot be shrunk, since a game that passes proves nothing. Its controls are
played several times each, and it is charged only if it shows again.

The diagnosis ends in a Lesson, by which later games leave the feature out and excuse the symptom.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from wirejudge.explore.arguments import ignored_arguments
from wirejudge.explore.attempt import RUNS, Attempt, Script, attempt
from wirejudge.explore.diagnose_moves import diagnose_moves
from wirejudge.explore.retell import retell
from wirejudge.explore.shrink import Shrinker
from wirejudge.oracle import symptoms
from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.oracle.naming import lesson_from, matching
from wirejudge.oracle.rehearsal import rehearse
from wirejudge.results import Finding
from wirejudge.spec.model import ARGUMENTS, CONCURRENT, GOING, PAUSE, Action
from wirejudge.spec.plan import Plan
from wirejudge.wire.listener import Haste
from wirejudge.wire.play import Play
from wirejudge.wire.sessions import NoStart, Sessions

_LAUNCHES, _CROWD = 80, 16
_PACED = 12
"""The longest game that is played again with a pause after each action."""


def diagnose(
    sessions: Sessions, knowledge: Knowledge, failed: Attempt, args: tuple[str, ...], script: Script
) -> tuple[Finding, Lesson] | Attempt:
    """`script` played the game that failed. If there is no new fault, the result is an attempt without objections."""
    if sessions.suite.referee:
        return diagnose_moves(sessions, knowledge, failed, script)
    suite, controls = sessions.suite, _Controls(sessions, knowledge, failed)
    if cause := _muddled_race(failed, [each for each in knowledge.lessons if each.trigger <= suite.unavoidable]):
        return _put_down_to(cause, failed)
    remark, steady = "", controls.shrink()
    if not steady:
        again = partial(attempt, sessions, knowledge, args, script)
        runs = [failed, *(again() for _ in range(RUNS - 1))]
        seen = [each for each in runs if each.objections]
        if len(seen) == 1 and not _proves_a_race(failed):
            return runs[-1]
        controls = _Controls(sessions, knowledge, min(seen, key=lambda each: len(each.plan.actions)))
        controls.drop_features_by_chance(again)
        remark = f"This depends on timing or chance: seen in {len(seen)} of {RUNS} runs."
    elif CONCURRENT in controls.features:
        remark = f"This depends on timing: seen in {RUNS} of {RUNS} runs."
    best = controls.best
    if cause := _same_symptom(best) or _muddled_race(best, knowledge.lessons):
        return _put_down_to(cause, failed)
    needs_rule = controls.needs_its_rule() if steady else False
    lesson = lesson_from(
        controls.model,
        best.objections,
        controls.features | controls.needed_arguments,
        needs_rule,
        best.plan.actions[-1:],
    )
    if steady and CONCURRENT in suite.features and not controls.unusual and (verbs := controls.needs_haste()):
        symptom = best.objections[0].symptom | {CONCURRENT}
        lesson = Lesson(suite.features[CONCURRENT].id, (symptom,), left_out=CONCURRENT, pause_after=verbs)
        remark = "The same game goes well with a pause after each step, so the server loses a race with the next one."
    assert best.finding
    tags = best.objections[0].symptom | controls.features | {lesson.rule}
    finding = replace(
        best.finding,
        rule=lesson.rule,
        remark=remark,
        hint=next((hint for _, hint in matching(suite.hints, tags)), ""),
        transcript=retell(controls.model, best.plan, best.objections[0]),
    )
    lesson = replace(lesson, slowest=failed.slowest)
    if suite.arguments_rule and lesson.rule == suite.arguments_rule.id and symptoms.WRONG in tags and steady:
        return ignored_arguments(sessions, knowledge, best.plan, finding, lesson)
    return finding, lesson


def _put_down_to(rule: str, failed: Attempt) -> Attempt:
    return replace(failed, objections=(), hindered_by=frozenset({rule}), abandoned=True)


def _same_symptom(shrunk: Attempt) -> str | None:
    """The rule of a known fault that the game cannot do without, and that looks just like its failure.

    A message that was taken for withheld, and came after all, is that fault too. So is anything that a fault which
    garbles or withholds messages may have done to a client's last words.
    """
    symptom = shrunk.objections[0].symptom - {symptoms.OTHER, symptoms.ALTERED}
    late = symptom ^ {symptoms.UNASKED, symptoms.MISSING} if symptoms.UNASKED in symptom else symptom
    muddled = shrunk.has_last_words and symptom & symptoms.CONFUSING
    alike = (
        rule
        for rule, known in shrunk.excused
        if symptom <= known or late <= known or (muddled and known & symptoms.CONFUSING)
    )
    return min(alike, default=None)


def _muddled_race(failed: Attempt, lessons: Iterable[Lesson]) -> str | None:
    """The rule of a known fault that has garbled or withheld messages in a race, whose order then proves nothing."""
    objection = failed.objections[0]
    if CONCURRENT not in objection.features or not objection.symptom & symptoms.CONFUSING:
        return None
    shown = {rule for rule, known in failed.excused if known & symptoms.CONFUSING}
    return next((lesson.rule for lesson in lessons if lesson.rule in shown), None)


def _proves_a_race(failed: Attempt) -> bool:
    objection = failed.objections[0]
    return CONCURRENT in objection.features and not objection.symptom & symptoms.SILENCES


class _Controls:
    """Plays variants of a failed game, and keeps the plainest that still fails."""

    def __init__(self, sessions: Sessions, knowledge: Knowledge, failed: Attempt) -> None:
        self._sessions, self._suite, self._knowledge = sessions, sessions.suite, knowledge
        self.model, self.best, self._first = CheckedModel(sessions.suite), failed, failed
        self._hasty = True
        self._passed: set[object] = set()
        self._needed = frozenset[str]()
        """The ordinary features that the fault has been seen to need. A variant without one is not worth a launch."""
        self._recurrences = Counter[Plan]()

    @property
    def _symptom(self) -> frozenset[str]:
        return self.best.objections[0].symptom

    @property
    def features(self) -> frozenset[str]:
        """Those that the best game had when it failed."""
        return frozenset[str]().union(*self.best.features) & self.best.objections[0].features

    @property
    def unusual(self) -> frozenset[str]:
        return self.features.difference(self._suite.ordinary)

    @property
    def _with_usual_arguments(self) -> Plan:
        return Plan(tuple(self._suite.parameters.values()), self.best.plan.actions)

    @property
    def needed_arguments(self) -> frozenset[str]:
        """ARGUMENTS, if the best game has others than the usual ones, with which it would be the same kind of game."""
        plan, usual = self.best.plan, self._with_usual_arguments
        if plan == usual or self._knowledge.arguments:
            return frozenset()
        ours, theirs = ([step.features for step in rehearse(self.model, each)] for each in (plan, usual))
        return frozenset({ARGUMENTS} if ours == theirs else ())

    def _play(self, plan: Plan, without: frozenset[str] = frozenset(), last: frozenset[str] = frozenset()) -> Attempt:
        """`last` has more tags for the last action to do without."""

        def script(play: Play) -> None:
            play.do(*plan.actions[: -1 if last else None])
            if last:
                play.do(plan.actions[-1], without=last)
            if self._symptom & symptoms.LATE:
                play.listener.linger()

        # Short waits may invent a silence, so they serve only where a silence is the fault.
        haste = Haste(self._first.slowest) if self._hasty and self._symptom & symptoms.SILENCES else None
        try:
            return attempt(self._sessions, self._knowledge, plan.args, script, without=without, haste=haste)
        except NoStart:
            return Attempt(plan)

    def _fails(self, plan: Plan, without: frozenset[str] = frozenset()) -> Plan | None:
        """If this variant fails too, it becomes the best."""
        known = without.union(self._knowledge.left_out)
        had = frozenset(self._suite.ordinary).union(*self.best.features)
        new = frozenset[str]().union(*(step.features - had for step in rehearse(self.model, plan, known)))
        without |= new  # a variant must not bring in a feature, as a changed name may by being another's
        steps = rehearse(self.model, plan, known | new)
        key = plan.having(step.action for step in steps)
        if not key.actions or key in self._passed or self._needed.difference(*(s.features for s in steps)):
            return None
        tried = self._play(plan, without)
        if not tried.objections or not self._is_alike(tried):
            self._passed.add(key)
            return None
        self.best = tried
        return tried.plan

    def _is_alike(self, tried: Attempt) -> bool:
        """A fault may show in another way in a plainer game. But an unasked message is about who got it."""
        return symptoms.UNASKED not in self._symptom or self._symptom <= tried.objections[0].symptom

    def shrink(self) -> bool:
        """Returns whether the fault showed every time that it should have."""
        if not self._recurs():
            return False
        self._drop_features()
        featureless = self.best
        if not self._is_charged_already:
            self._needed = self.features.intersection(self._suite.ordinary)
            self._drop_actions()
            self._needed = frozenset()
        if self.best is not featureless:
            self._drop_features()
        wanted = RUNS - 1 if CONCURRENT in self.features else 2
        steady = all(self._recurs() for _ in range(wanted - self._recurrences[self.best.plan]))
        self._hasty = False
        if steady and self._recurs():
            self._hasty = True  # the one full wait has shown that the short ones tell the truth
            return True
        # Short waits, or a limit that the server hits only some of the time, have taken the shrinking too far.
        for earlier in dict.fromkeys([featureless, self._first]):
            self.best = earlier
            if CONCURRENT not in self.features and all(self._recurs() for _ in range(3)):
                self._passed.clear()
                self._drop_features()
                return True
        return False

    @property
    def _is_charged_already(self) -> bool:
        """Whether the features name a rule that is known to be broken, so that no report will show this game."""
        tags = self._symptom | self.features | {action.verb for action in self.best.plan.actions[-1:]}
        return any(self._knowledge.is_broken(rule.id) for _, rule in islice(matching(self._suite.features, tags), 1))

    def _recurs(self) -> bool:
        """Whether the best game fails again, and at the same action."""
        again, slack = self._play(self.best.plan), bool(self._symptom & symptoms.LATE)
        there = CONCURRENT in self.features or len(again.plan.actions) >= len(self.best.plan.actions) - slack
        self.best = again if again.objections and self._is_alike(again) and there else self.best
        self._recurrences[again.plan] += self.best is again
        return self.best is again

    def _in_order(self, features: frozenset[str]) -> list[str]:
        words = [word for key in self._suite.features for word in key.split()]
        return sorted(features, key=lambda each: (words.index(each) if each in words else len(words), each))

    def _drop_features(self) -> None:
        if self.needed_arguments:
            self._fails(self._with_usual_arguments)
        for feature in self._in_order(self.features):
            if feature in self.features:
                any(self._fails(plan, frozenset({feature})) for plan in self._plainer(feature))

    def _plainer(self, feature: str) -> Iterator[Plan]:
        """An action may lose a feature by coming first, as a late join does. Otherwise it is changed or skipped."""
        plan, pairs = self.best.plan, list(zip(self.best.plan.actions, self.best.features, strict=True))
        first = plan.having(action for action, has in sorted(pairs, key=lambda pair: feature not in pair[1]))
        steps = rehearse(self.model, first)
        if tuple(step.action for step in steps) == first.actions and all(feature not in step.tags for step in steps):
            yield first
        else:
            yield plan

    def _drop_actions(self) -> None:
        plan, firsts = self.best.plan, dict[str, Action]()
        for action in plan.actions[:-1]:
            firsts.setdefault(action.client, action)
        # A fault that needs a crowd is no clearer with a few clients fewer, and such games are costly.
        present = len(firsts) - sum(action.verb in GOING for action in plan.actions)
        shrinker = Shrinker(plan, self._fails, _LAUNCHES if present < _CROWD else 2)
        if len(plan.actions) > len(firsts) + 2:  # most faults need only the last action, once the clients are there
            shrinker.fails(plan.having([*firsts.values(), plan.actions[-1]]))
        shrinker.drop_actions(keep_last=not self._symptom & symptoms.LATE)

    def drop_features_by_chance(self, again: Callable[..., Attempt]) -> None:
        without = frozenset[str]()
        for feature in self._in_order(self.features):
            tries = (again(without=without | {feature}) for _ in range(3 * (feature in self.features)))
            if failed := next((each for each in tries if each.objections), None):
                self.best, without = failed, without | {feature}

    def needs_its_rule(self) -> bool | None:
        """Whether the fault goes when the last action is one under another rule. None if there is no such action."""
        plan, own = self.best.plan, frozenset({self.best.objections[0].rule.id})
        steps = rehearse(self.model, plan)
        if len(steps) < 2 or steps[-1].action.follows or not own <= steps[-1].tags:
            return None
        if not steps[-2].after.steered(steps[-1].action, own.union(self._knowledge.left_out)):
            return None
        tried = self._play(plan, last=own)
        return not any(
            each.symptom - {symptoms.ALTERED} == self._symptom - {symptoms.ALTERED} for each in tried.objections
        )

    def needs_haste(self) -> frozenset[str]:
        """If the fault goes with a pause after each action, the verbs of those actions."""
        plan = self.best.plan
        if len(plan.actions) > _PACED or len({action.client for action in plan.actions}) < 2:
            return frozenset()
        paced = plan.having(each for action in plan.actions for each in (Action("", PAUSE), action))
        return frozenset() if self._play(paced).objections else frozenset(action.verb for action in plan.actions[:-1])
