"""Messages that a server may send at any time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wirejudge.spec.pattern import Patterns


@dataclass(frozen=True)
class Unasked:
    patterns: Patterns
    ignored: Sequence[str] = ()
    answers: Mapping[str, str] = field(default_factory=dict)
    """For a pattern, what a client sends at once in reply, with the pattern's captures filled in."""

    def covers(self, message: str) -> bool:
        return any(not self.patterns.compare(each, message, {}) for each in (*self.ignored, *self.answers))

    def answer(self, message: str) -> str | None:
        for pattern, answer in self.answers.items():
            captures: dict[str, str] = {}
            if not self.patterns.compare(pattern, message, captures):
                return self.patterns.fill(answer, captures)
        return None
