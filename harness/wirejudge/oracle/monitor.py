"""The monitor judges a log against a model, one event at a time. It does no I/O.

Theory of operation

A server takes its clients' inputs in an order that we cannot see, and a model may leave it choices. So the monitor
keeps every *world* that explains the log so far: a state, the inputs not yet taken, and the messages that each
client is owed. Sending adds an input to every world. When a message arrives, each world takes inputs, in every
order that keeps each sender's own, until that client is owed something, and survives if the message fits. This is
a linearizability check, done lazily.

A message that fits no world still gets explained, in each way that it could be a mistake: a wrong value, an odd
layout, text that was not due, or a sign that an earlier message was lost. Each such world carries an *objection*.
Later events tell them apart, and the cheapest one is what gets reported. The monitor objects once every world does.

A mistake that has been diagnosed before is *excused*: its world carries no objection, and goes on from what the
server showed. That is how the rest of a game is judged as if the mistake were mended.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wirejudge.oracle import symptoms
from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.comparing import Departure, compare
from wirejudge.oracle.explaining import Explainer
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.outlook import Outlook
from wirejudge.oracle.worlds import Cause, Due, Input, TooManyWorlds, World
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.framing import Framing, FramingError
from wirejudge.spec.model import ARGUMENTS, CONNECT, HALF_CLOSE, LEAVE, RESET, SEND, Action
from wirejudge.spec.rule import Objection
from wirejudge.text import from_wire, to_wire

_GUESSES = 32
"""How many worlds are kept beside the best, of those that take something for a mistake."""
_LEAVERS = 3
"""For how many of the latest clients to go their last words may still be played."""
_TURNS_LATE = 3
"""After how many more exchanges a message that a known fault may withhold is taken for withheld."""
_GOING = {Kind.LEAVE: LEAVE, Kind.RESET: RESET, Kind.HALF_CLOSE: HALF_CLOSE}


class Monitor:
    def __init__(self, model: CheckedModel, args: Sequence[str], knowledge: Knowledge) -> None:
        self._model, self._knowledge = model, knowledge
        self._explain = Explainer(model, knowledge)
        self._steps, self._outlook = self._explain.steps, Outlook(self._explain)
        features = frozenset({ARGUMENTS} if tuple(args) != tuple(model.suite.parameters.values()) else ())
        self._worlds = [World(model.start(args), Cause("", model.suite.rules[0], frozenset(), 0), features=features)]
        self._framings: dict[str, Framing] = {}
        self._seen: set[str] = set()
        self._taken = 0
        self._turns = [0]
        self.evidence: set[frozenset[str]] = set()
        """The tags of each message and close that came as it should."""
        self.latest: frozenset[str] = frozenset()
        """Those of the latest."""

    def take(self, event: Event, verb: str = "", features: frozenset[str] = frozenset()) -> None:
        """The next event of the log, with the verb and the features of the action behind it if those are known."""
        tags = features | ({verb} - {""})
        self._explain.event, self._taken = self._taken, self._taken + 1
        if event.kind is Kind.RECEIVE and not features and self._deliver(event.client, event.text):
            return
        client, worlds = event.client, [each._replace(right=None) if each.right else each for each in self._worlds]
        if features:
            self._worlds = worlds = [each._replace(features=each.features | features) for each in worlds]
        if event.kind is Kind.RECEIVE:
            self._keep(self._receive(worlds, client, event.text))
            self._credit(event.text)
        elif event.kind is Kind.CLOSED and client in self._steps.open:
            self._keep(after for each in worlds for after in self._explain.close(each, client))
            del self._steps.open[client]
            self._credit(None)
        elif event.kind in _GOING:
            self._keep(self._go(each, client, _GOING[event.kind], tags) for each in worlds)
        elif inputs := tuple(Input(action, tags | {action.verb}) for action in self._actions(event)):
            self._keep(self._steps.eager(each._replace(inputs=each.inputs + inputs)) for each in worlds)

    def _deliver(self, client: str, line: str) -> bool:
        """The short way, for a line that every world owes: the worlds stay as many, and in their order."""
        words, worlds = tuple(line.split(" ")), []
        for world in self._worlds:
            if self._knowledge.lessons or not (after := self._explain.delivered(world, client, words)):
                return False
            worlds.append(after if after is not world else world._replace(right=None))
        self._worlds = worlds
        self._credit(line)
        return True

    def _actions(self, event: Event) -> Iterator[Action]:
        if event.kind is Kind.CONNECT:
            self._steps.open[event.client], self._framings[event.client] = None, self._model.suite.request_framing()
            yield Action(event.client, CONNECT)
        elif event.kind is Kind.SEND and not self._framings[event.client].pending:
            yield Action(event.client, SEND, event.text)
        elif event.kind in (Kind.SEND, Kind.WRITE):
            framing, data = self._framings[event.client], to_wire(event.text)
            framing.feed(framing.encode(data) if event.kind is Kind.SEND else data)
            try:
                while (message := framing.pop()) is not None:
                    yield Action(event.client, SEND, from_wire(message))
            except FramingError:  # what a server makes of such bytes is its own affair
                self._framings[event.client] = self._model.suite.request_framing()

    def _go(self, world: World, client: str, verb: str, tags: frozenset[str]) -> World:
        """What a client had sent and not had answered may be lost. Many line readers take half a line for a line."""
        if verb != HALF_CLOSE:
            self._steps.open.pop(client, None)
            world = world.owing(client, ())
        for earlier in list(dict.fromkeys(e.action.client for e in world.inputs if e.optional))[: 1 - _LEAVERS]:
            world = self._steps.losing(world, earlier)
        inputs = [entry._replace(optional=True) if entry.action.client == client else entry for entry in world.inputs]
        if half := self._framings[client].pending:
            inputs.append(Input(Action(client, SEND, from_wire(half)), tags, optional=True))
        last_words = [entry for entry in inputs if entry.action.client == client]
        outcomes = self._model.step(world.state, last_words[0].action) if len(last_words) == 1 else ()
        if verb != HALF_CLOSE and outcomes and all(outcome.private for outcome in outcomes):
            inputs.remove(last_words[0])
        inputs.append(Input(Action(client, verb), tags | {verb}))
        return self._steps.eager(world.freeing(client)._replace(inputs=tuple(inputs)))

    def _receive(self, worlds: list[World], client: str, line: str) -> list[World]:
        """The plainest explanations that there are: most lines are just what was due, and need no others."""
        explain = self._explain
        if not self._knowledge.lessons:
            exact = [after for each in worlds for after in explain.exactly(each, client, line)]
            if any(not each.objections for each in exact):
                return exact
        due, unexpected = list[World](), list[World]()
        for world in worlds:
            found = explain.as_due(world, client, line, objecting=False)
            due += found
            if all(each.stretches > world.stretches for each in found):
                unexpected.append(explain.as_unexpected(world, client, line))
        if any(not each.objections for each in due):
            return due + [each for each in unexpected if not each.objections]
        due = [after for each in worlds for after in explain.as_due(each, client, line, objecting=True)]
        return [*due, *unexpected, *(after for each in worlds for after in explain.as_unasked(each, client, line))]

    def _keep(self, worlds: Iterable[World]) -> None:
        ranked = list(worlds)
        if ranked[1:]:
            ranked.sort(key=self._cost)
            unique: dict[object, World] = {}
            ranked = [each for each in ranked if unique.setdefault(each.identity, each) is each]
        if len(ranked) > self._steps.cap:
            raise TooManyWorlds(self._steps.cap)
        lawful = min((each.stretches for each in ranked if not each.objections), default=None)
        self._worlds = [
            w for at, w in enumerate(ranked) if at < _GUESSES or (not w.objections and w.stretches == lawful)
        ]

    def _cost(self, world: World) -> tuple[float, int, bool]:
        """What is still owed counts as more than an objection, since it may turn into one."""
        backlog = self._outlook.backlog(world, excusing=bool(self._knowledge.lessons))
        missing = sum(symptoms.MISSING in each.symptom for each in world.objections)
        return len(world.objections) + missing / 2 + backlog * 1.5, world.stretches, not world.resynced

    def _credit(self, line: str | None) -> None:
        """A faulty server that repeats itself may be right by accident, so only its new messages are evidence."""
        world = next((each for each in self._worlds if not each.objections and each.right is not None), None)
        if world and world.right is not None:
            self.latest = world.right | world.features
            if not (self._knowledge.lessons and line in self._seen):
                self.evidence.add(self.latest)
        if line is not None:
            self._seen.add(line)

    def charge(self, client: str, symptom: Iterable[str], message: str, column: int = 0) -> None:
        """Object, in every world, to something about the latest event that a log does not show."""
        departure = Departure(frozenset(symptom), message, column)
        self._keep(self._explain.charge(each, client, each.last, departure) for each in self._worlds)

    @property
    def _standing(self) -> list[World]:
        """The worlds without an objection or, if there are none, all."""
        return [each for each in self._worlds if not each.objections] or self._worlds

    @property
    def objections(self) -> tuple[Objection, ...]:
        """Those of the cheapest world, the one to report first. There are none while any world has none."""
        return tuple(sorted(self._standing[0].objections, key=lambda each: symptoms.rank(each.symptom)))

    @property
    def state(self) -> Any:
        """The likeliest state once the server has caught up."""
        return self.caught_up.state

    @property
    def caught_up(self) -> World:
        """The likeliest world once the server has taken every input."""
        return self._outlook.caught_up(self._standing[0])

    @property
    def context(self) -> World:
        """The likeliest world."""
        return self._standing[0]

    @property
    def exit_is_due(self) -> bool:
        return all(each.exits for each in self._standing if self._outlook.at_rest(each, ending=True))

    @property
    def may_be_over(self) -> bool:
        """Whether a wrong value has left it unclear if the server is about to close and exit."""
        standing = [each for each in self._standing if not each.inputs]
        return bool(self._knowledge.lessons) and len({each.exits for each in standing}) > 1

    def take_as_going_on(self) -> None:
        if self.may_be_over:
            self._worlds = [each for each in self._worlds if not each.exits]

    def awaited(self, *, ending: bool = False, has_news: Callable[[str], bool] = lambda client: False) -> str | None:
        """The oldest client that must still be sent something. With `ending`, the closes before an exit count.

        If the likeliest world awaits a client that `has_news`, the other worlds are not asked, which saves much work.
        """
        likeliest, *others = self._standing
        if self._outlook.at_rest(likeliest, ending=ending):
            return None
        client = self._outlook.first_awaited(likeliest, ending=ending)
        if others and not has_news(client) and any(self._outlook.at_rest(each, ending=ending) for each in others):
            return None
        return client

    # What the likeliest world is owed, though a known fault may withhold it

    @property
    def owes_a_close(self) -> bool:
        return any(due.message is None for dues in self.context.owed.values() for due in dues)

    @property
    def owes_a_first_reply(self) -> bool:
        world = self.context
        owed = self._outlook.caught_up(world).owed.values() if self._knowledge.lessons else ()
        return any(due.cause.turn > world.last.turn for dues in owed for due in dues)

    @property
    def owes_more_replies(self) -> bool:
        world = self.context
        return any(due.message and due.cause.turn == world.last.turn for dues in world.owed.values() for due in dues)

    @property
    def is_settled(self) -> bool:
        """Whether the likeliest world has no message under way."""
        world = self._standing[0]
        return not world.inputs and all(due.at_exit for dues in world.owed.values() for due in dues)

    def withheld(self, *, ending: bool = False) -> set[tuple[frozenset[str], frozenset[str]]]:
        """The symptoms and features of the objections that there would be, if nothing more came."""
        world = self.caught_up
        dues = ((client, due) for client, dues in world.owed.items() for due in dues[-1:] if ending or not due.at_exit)
        return {(self._explain.absence(world, client, due), due.cause.tags | world.features) for client, due in dues}

    def is_message(self, line: str) -> bool:
        """Whether a line is a message of the protocol, and not some other text."""
        return symptoms.UNASKED in self._explain.unexpected(line).symptom

    def expected(self, client: str) -> list[str]:
        """The messages that a client may get next."""
        return [text for world in self._standing for text in self._explain.next_messages(world, client)]

    def give_up(self, reason: str, *, ending: bool = False) -> None:
        """Nothing more is coming: object to whatever is still owed."""
        self._keep(self._outlook.given_up(each, reason, ending=ending) for each in self._worlds)

    def move_on(self) -> None:
        """Between actions: forget the worlds that this turn has made unlikely."""
        kept, turn = [], self._standing[0].last.turn
        self._turns += [turn] * (turn != self._turns[-1])
        for world in self._standing:
            if self._knowledge.lessons and len(self._turns) > _TURNS_LATE:
                world = self._outlook.expired(world, self._turns[-_TURNS_LATE - 1])
            rested = self._outlook.at_rest(world, ending=False)
            if rested and self._knowledge.lessons and rested.last.turn > world.last.turn and rested.owed:
                world = rested  # its replies may never come, so nothing else will show that the input was taken
                self._credit_greetings(world)
            if rested or not world.stretches or not world.behind:
                kept.append(world._replace(behind=0 if rested else world.behind + 1))
        self._keep(kept or self._worlds)

    def _credit_greetings(self, world: World) -> None:
        early: Iterable[Due] = (due for dues in world.owed.values() for due in dues if due.came_early)
        for due in early:
            found = compare(due.message or "", due.came_early, self._model.suite.patterns)
            if found and not any(symptoms.WRONG in departure.symptom for departure in found.departures):
                self.evidence.add(due.cause.tags | world.features)


def judge_log(
    model: CheckedModel, args: Sequence[str], events: Iterable[Event], knowledge: Knowledge
) -> Objection | None:
    """The first thing in a log that no correct server would have sent. What has yet to come is not missed."""
    monitor, first = Monitor(model, args, knowledge), None
    for place, event in enumerate(events):
        monitor.take(event)
        if first is None and monitor.objections:
            first = place
        if first is not None and (place > first + 20 or event.kind in (Kind.SEND, Kind.WRITE)):
            break
    objection = next(iter(monitor.objections), None)
    return objection and replace(objection, event=first if objection.event is None else objection.event)
