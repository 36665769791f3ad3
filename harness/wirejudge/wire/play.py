"""Playing actions on a server, while the monitor judges all that comes back."""

import itertools
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from typing import Any

from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.monitor import Monitor
from wirejudge.oracle.rehearsal import Position, Rehearsed, first_half
from wirejudge.spec.framing import Framing
from wirejudge.spec.model import BEGIN, CONCURRENT, CONNECT, CRLF, GOING, JOINED, LEAVE, PAUSE, RESET, SPLIT, Action
from wirejudge.spec.plan import Plan
from wirejudge.text import to_wire
from wirejudge.wire.client import Client
from wirejudge.wire.listener import Haste, Listener
from wirejudge.wire.session import Session


def encoded(framing: Framing, action: Action, begun: bool) -> bytes:
    """The bytes of a message, or of the half of it that this action sends."""
    data = framing.encode(to_wire(action.text))
    if action.verb == BEGIN:
        return first_half(data)
    if begun:
        return data.removeprefix(first_half(data))
    return data[:-1] + b"\r\n" if CRLF in action.features and data.endswith(b"\n") else data


def batches(steps: Iterable[Rehearsed]) -> list[list[Rehearsed]]:
    """Each action, with those that go out with it."""
    found: list[list[Rehearsed]] = []
    for step in steps:
        if step.action.follows and found:
            found[-1].append(step)
        else:
            found.append([step])
    return found


def writes(
    messages: Iterable[Action], framing: Framing, begun: Container[str]
) -> list[tuple[Action, frozenset[str], bytes | None]]:
    """For each write: its first message, its features, and its bytes unless it is just that message, whole."""
    found: list[tuple[Action, frozenset[str], bytes | None]] = []
    for action in messages:
        half = action.client in begun and all(first.client != action.client for first, _, _ in found)
        data = encoded(framing, action, half)
        if JOINED in action.features:
            first, features, earlier = found.pop()
            found.append((first, features | action.features, (earlier or encoded(framing, first, False)) + data))
        else:
            found.append((action, action.features, data if half or action.features & {CRLF, SPLIT} else None))
    return found


class Play:
    """What a check of a suite with a model is handed. It says what the clients do, and the engine does the rest.

    An action with a feature that this server is known to get wrong is made plainer, or skipped.
    """

    def __init__(
        self,
        session: Session,
        knowledge: Knowledge | None = None,
        *,
        without: frozenset[str] = frozenset(),
        haste: Haste | None = None,
        told: Sequence[str] | None = None,
    ) -> None:
        """`without` has more tags to leave out. `told` is what the model gets, if not the server's arguments."""
        self.session, self._knowledge = session, knowledge or Knowledge()
        self._model, args = CheckedModel(session.suite), session.args if told is None else told
        self._monitor = Monitor(self._model, args, self._knowledge)
        self.listener = Listener(session, self._monitor, self._knowledge, haste)
        self._position = Position(self._model, self._monitor.state)
        self._without = without.union(self._knowledge.left_out)
        self._clients: dict[str, Client] = {}
        self._left_out: set[str] = set()
        self.played: list[Rehearsed] = []

    @property
    def state(self) -> Any:
        """The model's state, as the server has shown it."""
        return self._position.state

    @property
    def clients(self) -> set[str]:
        """All that have connected. In a shared game, a check finds those of the checks before it."""
        return set(self._clients)

    @property
    def plan(self) -> Plan:
        return Plan(self.session.args, tuple(step.action for step in self.played))

    @property
    def hindered_by(self) -> frozenset[str]:
        """The ids of the rules whose known faults have changed this game."""
        return frozenset(self._left_out.union(rule for rule, _ in self.excused))

    @property
    def excused(self) -> frozenset[tuple[str, frozenset[str]]]:
        """Pairs of a broken rule's id and a symptom of its fault that has shown in this game."""
        return self._monitor.context.excused | self.listener.excused

    def send(self, client: str, text: str) -> None:
        """Send one message. A client connects at its first action."""
        self.do(Action(client, "send", text))

    def do(self, *actions: Action, without: frozenset[str] = frozenset()) -> bool:
        """Take actions, each after the replies to the one before unless it is joined or concurrent.

        Returns whether any was taken.
        """
        before = len(self.played)
        starts = [place for place, action in enumerate(actions) if not place or not action.follows]
        for start, end in itertools.pairwise([*starts, len(actions)]):
            position = replace(self._position, batch=())
            steps = list(position.steering(actions[start:end], self._without | without))
            if left_out := self._knowledge.left_out:
                tags = {tag for step in position.steering(actions[start:end]) for tag in step.tags}
                self._left_out.update(rule for feature, rule in left_out.items() if feature in tags)
            if batches(steps)[1:]:  # they cannot go out together after all, so each is steered on its own
                for batch in batches(steps):
                    self.do(*(step.action for step in batch), without=without)
            elif steps:
                self._take(steps)
        return len(self.played) > before

    def safest(self, choices: Iterable[Sequence[Action]]) -> Sequence[Action]:
        """The first of several ways to go on that meets no known fault, or else the first. Nothing is played."""
        first: Sequence[Action] = ()
        for choice in choices:
            first, steps = first or choice, list(self._position.steering(choice))
            if len(steps) == len(choice) and not any(
                self._knowledge.triggered(step.tags) or step.tags & self._without for step in steps
            ):
                return choice
        return first

    def pause(self) -> None:
        """Give the server a moment in which to send what it should not."""
        self.do(Action("", PAUSE))

    def finish(self, ending: Callable[[], object]) -> None:
        """Bring the game to its end by calling `ending`. Of the checks that share a game, only the last does."""
        ending()

    def end(self) -> None:
        """Require the closes and the exit that are due. The engine does this after every check."""
        self.listener.end()

    def _take(self, steps: list[Rehearsed]) -> None:
        self.played += steps
        first = steps[0].action
        for step in steps:
            if step.action.verb != PAUSE and step.action.client not in self._clients:
                self._connect(step.action)
        if first.verb == PAUSE:
            self.listener.linger()
        elif first.is_message:
            self._send(steps)
            self.listener.listen(len(steps))
        else:
            self._act(first)
        if not any(outcome.sends for step in steps for outcome in step.outcomes) and first.verb != PAUSE:
            self.listener.settle()  # no reply shows when the server has got this far
        if first.verb == LEAVE and first.text:
            self.listener.await_last_words()
        racy = CONCURRENT in self._knowledge.left_out and not steps[0].certain
        if racy or any(first.verb in lesson.pause_after for lesson in self._knowledge.lessons):
            self.listener.linger()
        self._position = replace(steps[-1].after, state=self._monitor.state)

    def _connect(self, action: Action) -> None:
        try:
            self._clients[action.client] = self.session.open(action.client)
        except ConnectionError as error:
            self.listener.refused(action.client, str(error))
        self.listener.feed(CONNECT, frozenset() if action.is_message else action.features)
        if any(lesson.greeting for lesson in self._knowledge.lessons):
            self.listener.await_greeting(self._clients[action.client])
        elif action.verb in GOING:  # a connection that ends before it is accepted arrives in ways that depend on timing
            self.listener.settle()

    def _act(self, action: Action) -> None:
        client = self._clients[action.client]
        if action.verb == BEGIN:
            client.write(encoded(client.connection.framing, action, begun=False))
        elif action.verb == LEAVE:
            client.leave(to_wire(action.text))
        elif action.verb == RESET:
            client.reset()
        elif action.verb != CONNECT:
            client.half_close()
        self.listener.feed(action.verb, action.features)
        self.listener.listen()

    def _send(self, steps: list[Rehearsed]) -> None:
        """All the writes come first, so that the monitor's work does not spread out a race."""
        sendings, marks = (
            writes([step.action for step in steps], self.session.suite.framing(), self._position.begun),
            [],
        )
        if sendings[1:]:
            self.session.server.clock.settle()
        for first, features, data in sendings:
            client = self._clients[first.client]
            if data is None:
                client.send(first.text)
            else:
                whole = len(data) - 1 if SPLIT in features else 0
                client.trickle(data[at : at + 1] for at in range(whole))
                client.write(data[whole:])
            marks.append((len(self.session.events), first.verb, features))
        for upto, verb, features in marks:
            self.listener.feed(verb, features, upto)
