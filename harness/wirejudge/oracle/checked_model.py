"""Calling an author's model. Its mistakes become errors with a file and a line, and never a student's score."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from wirejudge.errors import UsageError
from wirejudge.spec.form import Message
from wirejudge.spec.model import SEND, Action, Outcome
from wirejudge.spec.suite import Suite
from wirejudge.text import clip

Value = TypeVar("Value")
_REMEMBERED = 5000


def mistake_in(function: Callable[..., object], message: str, error: Exception | None = None) -> UsageError:
    """The place is where the author's code raised `error`, or else where `function` begins."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    file, line = (code.co_filename, code.co_firstlineno) if code else (repr(function), 1)
    frames = traceback.extract_tb(error.__traceback__) if error else []
    own = [f"{at.filename}:{at.lineno}" for at in frames if Path(at.filename).parent == Path(file).parent]
    where = own[-1] if own else f"{file}:{line}"
    return UsageError(f"{where}: {message}. This is a mistake in the suite, not in the server.")


def guarded(function: Callable[..., Any], collect: Callable[[Any], Value], *arguments: object) -> Value:
    try:
        return collect(function(*arguments))
    except Exception as error:
        about = "".join(f" on {_described(each)}" for each in arguments if isinstance(each, Action))
        raise mistake_in(function, f"the model raised {type(error).__name__}{about}: {error}", error) from None


def _described(action: Action) -> str:
    return f"{action.client}'s {clip(repr(action.text), 80) if action.is_message else action.verb}"


class CheckedModel:
    """A suite's model with every optional method filled in."""

    def __init__(self, suite: Suite[Any]) -> None:
        assert suite.model
        self.suite = suite
        self._model: Any = suite.model
        self.verbs = frozenset({SEND, *getattr(suite.model, "verbs", ())})
        """What `step` is told of: messages, and any of connect, leave, reset and half-close that it names."""
        self._rule_ids = {rule.id for rule in suite.rules}
        self.can_resync = hasattr(suite.model, "resync")
        self._steps: dict[tuple[int, Action], tuple[object, tuple[Outcome[Any], ...]]] = {}

    def start(self, args: Iterable[str]) -> Any:
        state = guarded(self._model.start, lambda state: state, tuple(args))
        self._require_hashable(self._model.start, state)
        return state

    def step(self, state: Any, action: Action) -> tuple[Outcome[Any], ...]:
        if action.verb not in self.verbs:
            return (Outcome(state, self.suite.rules[0], commutes=True),)
        key = id(state), action  # by identity, as states that are equal may yet differ in what features they give
        if key not in self._steps:
            if len(self._steps) > _REMEMBERED:
                self._steps.clear()
            self._steps[key] = state, self._outcomes(self._model.step, state, action)
        return self._steps[key][1]

    def resync(self, state: Any, shown: Mapping[str, str]) -> tuple[Outcome[Any], ...]:
        """The state after a step, had it sent these fields, with the closes and the exit that then follow."""
        return self._outcomes(self._model.resync, state, shown) if self.can_resync else ()

    def allows(self, state: Any, action: Action) -> bool:
        """Whether an action makes sense now, and every correct server can be judged on it."""
        return self._optional("allows", bool, True, state, action)

    def alternatives(self, state: Any, action: Action) -> tuple[Action, ...]:
        """Actions that could stand in for one that is not allowed or has a faulty feature, the closest first."""
        return self._optional("alternatives", tuple, (), state, action)

    def unasked(self, state: Any, client: str, text: str) -> tuple[Any, ...]:
        """The states that may follow, if a correct server can send this message without being due to."""
        return (state,) if self.suite.ignores(text) else self._optional("unasked", tuple, (), state, client, text)

    def unseen(self, state: Any, client: str, text: str, unanswered: list[Action]) -> tuple[Any, ...]:
        """In live play: pairs of a state and the actions of strangers, after which the client may get this text."""
        return self._optional("unseen", tuple, (), state, client, text, unanswered) or ((state, ()),)

    def role(self, state: Any, client: str) -> frozenset[str]:
        """Tags that set a client apart, for naming the rule that a fault towards it breaks."""
        return self._optional("role", frozenset, frozenset(), state, client)

    def _optional(self, name: str, collect: Callable[[Any], Value], usual: Value, *arguments: object) -> Value:
        method = getattr(self._model, name, None)
        return guarded(method, collect, *arguments) if method else usual

    def _outcomes(self, method: Callable[..., Any], state: Any, cause: object) -> tuple[Outcome[Any], ...]:
        outcomes = guarded(
            method, lambda given: (given,) if isinstance(given, Outcome) else tuple(given or ()), state, cause
        )
        if not outcomes:
            about = _described(cause) if isinstance(cause, Action) else cause
            raise mistake_in(method, f"the model yields no outcome for {about}")
        for outcome in outcomes:
            if not isinstance(outcome, Outcome) or getattr(outcome.rule, "id", None) not in self._rule_ids:
                raise mistake_in(method, "the model must yield an Outcome with one of the suite's rules")
            for messages in outcome.sends.values():
                if isinstance(messages, str | Message) or not all(isinstance(m, str | Message) for m in messages):
                    raise mistake_in(method, "'sends' must give each client a list of patterns or messages")
            self._require_hashable(method, outcome.state)
        return outcomes

    @staticmethod
    def _require_hashable(method: Callable[..., Any], state: object) -> None:
        try:
            hash(state)
        except TypeError as error:
            advice = "Use tuples, frozensets and frozen dataclasses"
            raise mistake_in(method, f"the model's state cannot be hashed ({error}). {advice}") from None
