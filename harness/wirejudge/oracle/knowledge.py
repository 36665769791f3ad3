"""What earlier games showed of a server, so that later ones neither trip over a fault nor charge it again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from wirejudge.results import Finding
from wirejudge.spec.rule import Objection


@dataclass(frozen=True)
class Lesson:
    """One diagnosed fault, and how to play on in spite of it."""

    rule: str
    excuses: tuple[frozenset[str], ...]
    """An objection with all the tags of one of these is this fault again."""
    trigger: frozenset[str] = frozenset()
    """The features without which the fault did not show."""
    left_out: str | None = None
    """The feature that later games do without."""
    pause_after: frozenset[str] = frozenset()
    """The verbs after which the server needs a rest, or it loses a race with the next action."""
    greeting: bool = False
    """The server sends a message as soon as a client connects."""
    hides_exit: bool = False
    """It leaves connections open in a way that says nothing about whether it would otherwise exit."""
    arguments: tuple[str, ...] = ()
    """What the server plays with, if it ignores its arguments."""
    slowest: float = 0.0
    """The most seconds that it was seen to take over a reply."""
    by_chance: bool = False
    """The fault does not show every time, so a game that it ends is worth playing again."""
    crashes: bool = False
    trace: tuple[str, ...] = ()
    """What it printed as it crashed. Another crash with the same trace is this fault again."""


@dataclass(frozen=True)
class Knowledge:
    lessons: tuple[Lesson, ...] = ()
    examined: frozenset[str] = frozenset()
    """The rules that have had a check of their own."""
    faults: frozenset[tuple[str, str]] = frozenset()
    """Pairs of a broken rule and an aspect of its fault. Each such rule is there with the aspect ''."""

    def with_findings(self, findings: Iterable[Finding]) -> "Knowledge":
        found = {(each.rule, aspect) for each in findings if each.rule for aspect in ("", *each.aspects)}
        return replace(self, faults=self.faults | found)

    def with_lesson(self, lesson: Lesson) -> "Knowledge":
        return replace(self, lessons=(*self.lessons, lesson), faults=self.faults | {(lesson.rule, "")})

    def is_broken(self, rule_id: str | None) -> bool:
        return (rule_id, "") in self.faults

    def excuse(self, tags: frozenset[str]) -> Lesson | None:
        return next((lesson for lesson in self.lessons for each in lesson.excuses if each <= tags), None)

    def accounts_for(self, objection: Objection) -> bool:
        """Whether a game that failed in this way would now be excused, or played differently."""
        return bool(self.excuse(objection.tags)) or not objection.features.isdisjoint(self.left_out)

    def triggered(self, tags: frozenset[str]) -> bool:
        return any(lesson.trigger and lesson.trigger <= tags for lesson in self.lessons)

    @cached_property
    def left_out(self) -> dict[str, str]:
        """Each feature that games do without, and the broken rule that is the reason."""
        return {lesson.left_out: lesson.rule for lesson in self.lessons if lesson.left_out}

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        return next((lesson.arguments for lesson in self.lessons if lesson.arguments), ())
