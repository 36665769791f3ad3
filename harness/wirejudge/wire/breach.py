"""What a server did wrong, before anyone has decided which rule that breaks."""

from dataclasses import replace
from enum import Enum, auto

from wirejudge.oracle.knowledge import Lesson
from wirejudge.results import Finding
from wirejudge.spec.rule import Objection


class Symptom(Enum):
    WRONG = auto()  # a message came, but not the right one
    HARMLESS = auto()  # a fault that keeps no other check from being played
    SILENCE = auto()
    UNFINISHED = auto()  # bytes came, but no whole message
    GARBAGE = auto()  # bytes came that cannot become a message
    CLOSED = auto()
    DIED = auto()
    REFUSED = auto()
    LINGERS = auto()  # a connection or a process that should have ended has not


class Breach(AssertionError):
    """Carries the evidence as it stood, so that a check can go on probing before it names the rule."""

    def __init__(self, symptom: Symptom, evidence: Finding, objections: tuple[Objection, ...] = ()) -> None:
        super().__init__(evidence.message)
        self.symptom = symptom
        self.evidence = evidence
        self.objections = objections
        """The monitor's, if it was the monitor that objected. The evidence is for the first."""

    def saying(self, more: str) -> "Breach":
        return Breach(self.symptom, replace(self.evidence, message=f"{self.evidence.message} {more}"))


class Abandoned(Exception):
    """The game has met a known fault after which it cannot go on."""

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson.rule)
        self.rule, self.by_chance = lesson.rule, lesson.by_chance
