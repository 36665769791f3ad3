"""The monitor for a referee. It calls the author's code, excuses known faults, and collects evidence. No I/O."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from wirejudge.errors import Untestable
from wirejudge.oracle.checked_model import mistake_in
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.oracle.naming import matching
from wirejudge.spec.event import Event
from wirejudge.spec.model import Action
from wirejudge.spec.referee import Expectation, Move
from wirejudge.spec.rule import Objection, Rule
from wirejudge.spec.suite import Suite


def _called(function: Callable[..., Any], *arguments: object, many: bool = False) -> Any:
    try:
        result = function(*arguments)
        return tuple(result or ()) if many else result
    except Untestable:
        raise
    except Exception as error:
        raise mistake_in(function, f"the referee raised {type(error).__name__}: {error}", error) from None


class RefereeMonitor:
    def __init__(self, suite: Suite[Any], args: Sequence[str], knowledge: Knowledge) -> None:
        assert suite.referee
        self._suite, self._knowledge = suite, knowledge
        self.referee: Any = _called(suite.referee, tuple(args))
        self.features = frozenset[str]()
        """Those of the moves so far."""
        self.kept: set[str] = set()
        """The ids of the rules that the server has been seen to keep."""
        self.hindered_by: set[str] = set()
        """The ids of the rules whose known faults have changed this game."""

    def act(self, action: Action, now: float) -> None:
        _called(self.referee.act, action, now)

    def expects(self) -> Expectation | None:
        expectation: Expectation | None = _called(self.referee.expects)
        return expectation

    def hear(self, event: Event, now: float) -> list[Objection]:
        """A step that goes well also speaks for the rules about the game's features."""
        said = _called(self.referee.hear, event, now, many=True)
        if not all(isinstance(each, Objection | Rule) for each in said):
            raise mistake_in(self.referee.hear, "the referee must yield only objections and rules")
        objections = [each for each in said if isinstance(each, Objection)]
        if kept := {each.id for each in said if isinstance(each, Rule)} - {each.rule.id for each in objections}:
            self.kept |= kept | {rule.id for _, rule in matching(self._suite.features, self.features)}
        return [self.placed(each) for each in objections]

    def placed(self, objection: Objection) -> Objection:
        """With the features of the game, and its own rule's id, as tags."""
        return replace(objection, symptom=frozenset(objection.symptom), features=self.features | {objection.rule.id})

    def excuse(self, objection: Objection) -> Lesson | None:
        return self._knowledge.excuse(objection.tags)

    def steered(self, move: Move, without: frozenset[str]) -> tuple[Move, frozenset[str]] | None:
        """The move, or its closest stand-in that has no faulty feature and none of these. None skips it."""
        left_out = self._knowledge.left_out
        for candidate in (move, *self._optional("alternatives", move)):
            features = frozenset(self._optional("features", candidate))
            self.hindered_by.update(left_out[each] for each in features if each in left_out)
            if features.isdisjoint(without.union(left_out)):
                return tuple(candidate), features
        return None

    def _optional(self, name: str, move: Move) -> Iterable[Any]:
        method = getattr(self.referee, name, None)
        return _called(method, move, many=True) if method else ()
