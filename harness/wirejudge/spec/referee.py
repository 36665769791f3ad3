"""A model for a protocol in which the server leads, draws lots or keeps time. docs/authors.md teaches it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Protocol

from wirejudge.spec.event import Event
from wirejudge.spec.model import Action
from wirejudge.spec.rule import Objection, Rule

Move = tuple[str, ...]
"""The name of a method that is marked with `move`, and its arguments."""


@dataclass(frozen=True)
class Expectation:
    """What the server is to do before any client acts again."""

    what: str
    """In the words of a report, such as "a call of setup"."""
    rule: Rule | None
    """Broken if it does not happen. Without a rule it need not, and the referee only hears of the silence."""
    clients: Collection[str] = ()
    """Those of which one is to get it. With none, it shows in the server's output."""
    tags: Collection[str] = ()
    """Added to the symptom of its not happening."""
    idle: float = 2.0
    """For how many seconds the server may do nothing first. With 0, the wait ends when it comes to rest."""
    cpu: float = 0.0
    """The seconds of CPU time that it may take, if not one and a half times `idle`."""
    exits: bool = False
    """The process is to end, with status 0 unless `any_status`, and to leave no child behind."""
    any_status: bool = False


class Referee(Protocol):
    """Follows one launch, event by event, and does no I/O. `now` is the seconds since the server was started.

    A referee may also have `features` and `alternatives`. RefereeMonitor gives their signatures.
    """

    def act(self, action: Action, now: float) -> None:
        """A client is about to do this."""

    def hear(self, event: Event, now: float) -> Iterable[Objection | Rule]:
        """What is wrong with something that the server did, and the rules that it shows to be kept."""

    def expects(self) -> Expectation | None:
        """None when it is a client's turn."""
