"""What a suite says may happen. docs/authors.md teaches it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from wirejudge.spec.form import Message
from wirejudge.spec.rule import Rule

State = TypeVar("State")

SEND, CONNECT, BEGIN, PAUSE = "send", "connect", "begin", "pause"
LEAVE, RESET, HALF_CLOSE = "leave", "reset", "half-close"
GOING = (LEAVE, RESET, HALF_CLOSE)
SPLIT, CRLF, JOINED, CONCURRENT = "split", "crlf", "joined", "concurrent"
ARGUMENTS = "arguments"
"""The feature of a game whose server was not given the usual arguments."""
DELIVERY = frozenset({SPLIT, CRLF, JOINED, CONCURRENT})
"""The features that change how a message is sent, and not what it says."""


@dataclass(frozen=True)
class Action:
    """One thing that a client does. Checks, corpora and the shrinker all deal in these.

    The verbs connect, leave, reset, half-close and pause do what they say, and begin sends the first half of
    `text`. Any other verb sends `text` as a message, and is the suite's own word for it.
    """

    client: str
    verb: str
    text: str = ""
    features: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", frozenset(self.features))

    @property
    def is_message(self) -> bool:
        return self.verb not in (CONNECT, BEGIN, PAUSE, *GOING)

    @property
    def follows(self) -> bool:
        """Whether it goes out with the action before it, without waiting for that one's replies."""
        return JOINED in self.features or CONCURRENT in self.features


@dataclass(frozen=True)
class Outcome(Generic[State]):
    """One thing that a correct server may do about an action."""

    state: State
    rule: Rule
    sends: Mapping[str, Sequence[str | Message]] = field(default_factory=dict)
    """For each client, its messages in order: transcript patterns, or messages of a Form."""
    closes: Collection[str] = ()
    exits: bool = False
    features: Collection[str] = ()
    """What is unusual about the action in this state."""
    frees: Collection[str] = ()
    """Clients that the server may from now on send anything, or nothing, or disconnect."""
    commutes: bool = False
    """Other clients cannot tell when the server got round to the action, so no other orders need be tried."""
    private: bool = False
    """Once its sender has gone, nobody can tell whether the server took the action at all."""


class Model(Protocol[State]):
    """A protocol as a pure function. A state is any hashable value.

    A model may also have `verbs`, `allows`, `alternatives`, `resync`, `unasked`, `unseen` and `role`. CheckedModel
    gives their signatures, and what holds without them.
    """

    def start(self, args: Sequence[str]) -> State: ...

    def step(self, state: State, action: Action) -> Iterable[Outcome[State]]:
        """Several outcomes, where the server may choose. A message always comes with the verb "send"."""
