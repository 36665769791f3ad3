"""Reading a session's connections for as long as the monitor says that something is due."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NoReturn

from wirejudge.oracle import symptoms
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.monitor import Monitor
from wirejudge.process.clock import MOMENT, REPLY, Patience
from wirejudge.results import SILENT
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.rule import Objection
from wirejudge.text import from_wire, to_wire
from wirejudge.wire.breach import Abandoned, Breach, Symptom
from wirejudge.wire.client import Client
from wirejudge.wire.session import Session

_BRIEF, _UNSAMPLED = 0.15, 0.08
_NO_TIME = Patience(0, 0)
_UNASKED = 300
"""How many messages a client reads in one turn, beyond those that its inputs can explain."""


@dataclass(frozen=True)
class Haste:
    """Waiting only a few times as long as the server has been seen to need. A silence then proves nothing."""

    slowest: float = 0.0
    least: Patience = _NO_TIME


SUSPECTING = Haste(least=Patience(0.5, REPLY.cpu))
"""For games that look for faults: long enough for a JVM, which may rest for 0.3 s before it exits."""


class Listener:
    """A message enters the log when it is read, and clients read oldest first. So one game gives one log."""

    def __init__(self, session: Session, monitor: Monitor, knowledge: Knowledge, haste: Haste | None = None) -> None:
        self._session, self.monitor, self._knowledge = session, monitor, knowledge
        self.slowest = max([haste.slowest if haste else 0.0, *(lesson.slowest for lesson in knowledge.lessons)])
        self._unfinished = knowledge.excuse(frozenset({symptoms.UNFINISHED})) is not None
        self._haste = haste
        self._fed, self._in_vain = 0, Counter[str]()
        self._closed: set[Client] = set()
        self._by_name: dict[str, Client] = {}
        self._left = 0
        self.excused: set[tuple[str, frozenset[str]]] = set()
        """Pairs of a broken rule's id and a symptom of its fault, for what was not waited for."""

    @property
    def _brief(self) -> Patience:
        """For what probably will not come. Nothing is charged for not coming within it."""
        idle, cpu = min(max(_BRIEF, 3 * self.slowest), REPLY.idle), min(0.25 + 3 * self.slowest, REPLY.cpu)
        return self._session.server.clock.unhurried(Patience(idle, cpu, REPLY.renewals))

    @property
    def _patience(self) -> Patience:
        if not self._haste:
            return REPLY
        brief, least = self._brief, self._session.server.clock.unhurried(self._haste.least)
        return Patience(max(brief.idle, least.idle), max(brief.cpu, least.cpu), REPLY.renewals)

    def feed(self, verb: str = "", features: frozenset[str] = frozenset(), upto: int = 0) -> None:
        """Show the monitor what has been logged since the last time."""
        events = self._session.events
        while self._fed < (upto or len(events)):
            self._fed += 1
            event = events[self._fed - 1]
            self.monitor.take(event, verb, features)
            if event.kind is Kind.CLOSED:
                self._closed.update(
                    each for each in self._present() if each.name == event.client and each.connection.ended
                )

    def listen(self, inputs: int = 1, *, ending: bool = False) -> None:
        """Read all that is due after this many inputs. Raises a Breach if the monitor objects."""
        self.feed()
        monitor, self._left = self.monitor, (_UNASKED + 4 * inputs) * max(1, len(self._session.clients))
        reason = self._await(ending, self._patience)
        if not reason and not monitor.objections:
            self._hope(ending)
        if not reason and not monitor.objections and monitor.may_be_over:
            self._read_until_quiet(lambda: not monitor.may_be_over, patient=False)
            monitor.take_as_going_on()
        if reason or monitor.objections:
            self._conclude(reason, ending)
        monitor.move_on()

    def linger(self) -> None:
        """Wait briefly for anything that the server sends unasked."""
        self._left = _UNASKED
        self._read_until_quiet(lambda: bool(self.monitor.objections), patient=False)
        self.listen()

    def await_greeting(self, client: Client) -> None:
        """Let a known early message arrive before the client speaks, so that it is not taken for the reply."""
        self._session.wait(lambda: client.connection.has_news, self._brief)
        self.listen()

    def await_last_words(self) -> None:
        """Wait briefly for the server to play what a client sent as it went, lest that race with the next action."""
        self._read_until_quiet(lambda: self.monitor.is_settled or bool(self.monitor.objections), patient=False)
        self.listen()

    def settle(self) -> None:
        self._session.server.clock.settle()
        self.listen()

    def _await(self, ending: bool, patience: Patience, *, despite_objections: bool = False) -> str | None:
        """Returns why the wait was given up, if it was."""
        monitor = self.monitor
        while (despite_objections or not monitor.objections) and (
            name := monitor.awaited(ending=ending, has_news=self._has_message)
        ):
            client = self._named(name)
            if self._left <= 0:
                return "other messages kept coming"
            if client is None:
                return "its connection was closed"
            if not client.connection.has_news:
                reason = self._wait_for(client, patience)
                if reason and not self._finish_lines(reason):
                    return reason
            if client.connection.has_news:
                self._read(client)
            else:
                self._read_all()
        return None

    def _wait_for(self, client: Client, patience: Patience) -> str | None:
        """The others' messages wait a moment for this one's, as they may show actions that it has yet to."""
        began, connection = time.monotonic(), client.connection

        def stirred() -> bool:
            if connection.has_news or (self._unfinished and connection.framing.pending):
                return True
            return time.monotonic() - began > MOMENT.idle and self._has_news()

        reason = self._session.wait(stirred, patience, self._awaited(client) if patience is REPLY else "")
        if connection.inbox:
            # Time in which the server waited for a core says nothing about it.
            own = _UNSAMPLED + 2 * self._session.server.clock.rested
            self.slowest = max(self.slowest, min(time.monotonic() - began, own))
        elif not reason and connection.framing.pending and self._unfinished:
            self._session.wait(lambda: connection.has_news or self._due_at_start(client), self._brief)
            self._finish_line(client, "nothing more came")
        return None if self._has_news() else reason

    def _awaited(self, client: Client) -> str:
        """In words, which only a user who has started the server is told."""
        due = self.monitor.expected(client.name) if self._session.server.attendant else ()
        return f"{client.name} to get '{due[0]}'" if due else f"{client.name}'s next message, or the close"

    def _hope(self, ending: bool) -> None:
        """What a known fault may withhold is not waited for in full, and not at all once it has stayed away twice."""
        monitor, before = self.monitor, self._left
        self._read_all()
        if ending:
            self._read_until_quiet(lambda: not monitor.owes_a_close, patient=True)
        else:
            left = self._left
            self._hope_for("the first reply", lambda: not monitor.owes_a_first_reply or self._left < left)
            self._hope_for("the other replies", lambda: not monitor.owes_more_replies)
        if not monitor.is_settled:
            self._session.server.clock.settle()
            self._read_all()
        if not monitor.owes_a_first_reply and not monitor.owes_more_replies and self._left < before:
            self._in_vain.clear()
        for symptom, features in monitor.withheld(ending=ending) if self._knowledge.lessons else ():
            self._excuses(symptom, features)

    def _hope_for(self, what: str, has_come: Callable[[], bool]) -> None:
        if not has_come() and self._in_vain[what] < 2:
            self._read_until_quiet(has_come, patient=True)
            self._in_vain[what] = 0 if has_come() else self._in_vain[what] + 1

    def _read_until_quiet(self, enough: Callable[[], bool], *, patient: bool) -> None:
        """With `patient`, bytes that have no end are then read as a message."""
        while self._left > 0 and not enough():
            reason = self._session.wait(self._has_news, self._brief)
            if reason and not (patient and self._finish_lines(reason)):
                break
            self._read_all()

    def _present(self) -> list[Client]:
        return [each for each in self._session.clients if each.connection.open and each not in self._closed]

    def _named(self, name: str) -> Client | None:
        client = self._by_name.get(name)
        if not client or not client.connection.open or client in self._closed:
            self._by_name = {each.name: each for each in reversed(self._present())}
        return self._by_name.get(name)

    def _has_message(self, name: str) -> bool:
        client = self._named(name)
        return bool(client and client.connection.inbox)

    def _has_news(self) -> bool:
        return any(client.connection.has_news for client in self._present())

    def _read_all(self) -> None:
        self._session.server.clock.pump()
        for client in self._present():
            while client.connection.has_news and client not in self._closed and self._left > 0:
                self._read(client)

    def _read(self, client: Client) -> None:
        connection = client.connection
        self._left -= 1
        if connection.inbox:
            client.take()
            self.feed()
        elif connection.garbage:
            self._closed.add(client)
            if client.name not in self.monitor.context.free:
                client.log(Kind.RECEIVE, from_wire(connection.framing.pending[:60]) + "...")
                self._end(client, {symptoms.GARBAGE}, f"expected a message, got {connection.garbage}", logged=True)
        elif not self._finish_line(client, "the connection was closed"):
            client.log(Kind.CLOSED)
            self.feed()

    def _finish_lines(self, reason: str) -> bool:
        finished = [self._finish_line(client, reason) for client in self._present()]
        return any(finished)

    def _due_at_start(self, client: Client) -> int | None:
        """The length of a message that is due, if the bytes that have no end start with one."""
        pending, due = client.connection.framing.pending, map(to_wire, self.monitor.expected(client.name))
        return max((len(message) for message in due if pending.startswith(message)), default=None)

    def _finish_line(self, client: Client, then: str) -> bool:
        """Read bytes that have no end as a message, so that what they say can still be judged."""
        connection = client.connection
        pending = connection.framing.pending
        if not pending or connection.inbox or connection.garbage:
            return False
        length = self._due_at_start(client) if self._unfinished else None
        connection.framing, text = self._session.suite.framing(), from_wire(pending[:length])
        connection.feed(pending[length:] if length else b"")
        client.log(Kind.RECEIVE, text)
        self.feed()
        self._left -= 1
        if client.name not in self.monitor.context.free:
            self.monitor.charge(client.name, {symptoms.UNFINISHED}, client.no_end(then), len(text))
        return True

    def _conclude(self, reason: str | None, ending: bool) -> None:
        """What else comes decides whether a bad message was wrong, or extra and followed by the right one."""
        monitor = self.monitor
        if not reason:
            self._read_until_quiet(lambda: False, patient=True)
            reason = self._await(ending, self._patience, despite_objections=True)
        if reason:
            monitor.give_up(reason, ending=ending)
        if monitor.objections:
            self._object(self._refined(*monitor.objections), *monitor.objections[1:])

    def _refined(self, objection: Objection, *others: Objection) -> Objection:
        """With what only the process, or one more message, can tell."""
        server, symptom = self._session.server, objection.symptom
        instead = [each for each in others if each.client == objection.client and each.event is not None]
        if symptom & {symptoms.CLOSED, symptoms.REFUSED}:
            self._session.wait(lambda: server.gone, MOMENT)  # sockets close just before their process is gone
        if symptom & {symptoms.CLOSED, symptoms.REFUSED, symptoms.MISSING} and server.gone:
            self._session.events.append(Event(Kind.EXIT, text=server.ending()))
            if server.status and symptom & symptoms.FATAL:
                symptom = symptom - symptoms.FATAL | {symptoms.DIED}
            return replace(objection, symptom=symptom, message=f"{objection.message} The server {server.ending()}.")
        if symptoms.MISSING in symptom and instead and not symptom & symptoms.FATAL:
            wanted = objection.message.removeprefix(f"{objection.client} ").partition("', but ")[0]
            return replace(objection, message=f"{wanted}', but only this came", event=instead[0].event)
        if symptoms.OPEN in symptom and self._goes_on():
            text = f"{objection.message} The server answers one more message, as if the game went on."
            return replace(objection, symptom=symptom | {symptoms.GOES_ON}, message=text)
        return objection

    def _goes_on(self) -> bool:
        session = self._session
        last = next((each for each in reversed(session.events) if each.kind is Kind.SEND), None)
        client = next((each for each in self._present() if last and each.name == last.client), None)
        if not last or not client or client.name in self.monitor.context.free:
            return False
        client.connection.write(client.connection.framing.encode(to_wire(last.text)))
        session.wait(self._has_news, self._brief)
        lines = (from_wire(line) for each in self._present() for line in each.connection.inbox)
        return any(map(self.monitor.is_message, lines))

    def refused(self, name: str, reason: str) -> NoReturn:
        self._fed = len(self._session.events)
        self._end(None, {symptoms.REFUSED}, f"{name} could not connect: {reason}.")

    def _end(self, client: Client | None, symptom: Iterable[str], message: str, *, logged: bool = False) -> NoReturn:
        """Bytes that were `logged` are no message, and are taken for the reply to the latest input."""
        world = self.monitor.caught_up if logged else self.monitor.context
        at = len(self._session.events) - 1 if logged else None
        features, name = world.last.tags | world.features, client.name if client else ""
        self._object(self._refined(Objection(world.last.rule, message, at, 0, frozenset(symptom), features, name)))

    def _object(self, objection: Objection, *others: Objection) -> NoReturn:
        # A close can be noticed an action late, so the features of the one before count too.
        tags = objection.tags | self.monitor.latest - {symptoms.FORM}
        if objection.symptom & symptoms.FATAL and (lesson := self._knowledge.excuse(tags)):
            raise Abandoned(lesson)
        breach = self._session.breach(Symptom.WRONG, objection.message, objection.event, objection.column)
        aspects = (SILENT,) if objection.symptom & symptoms.SILENCES and objection.event is None else ()
        raise Breach(breach.symptom, replace(breach.evidence, aspects=aspects), (objection, *others))

    def _excuses(self, symptom: frozenset[str], features: frozenset[str]) -> bool:
        lesson = self._knowledge.excuse(symptom | features)
        self.excused.update([(lesson.rule, symptom)] if lesson else [])
        return lesson is not None

    def end(self) -> None:
        """The closes and the exit, as far as the model wants them and no known fault stands in the way."""
        self.listen(ending=True)
        session, world = self._session, self.monitor.context
        features = world.last.tags | world.features
        if not self.monitor.exit_is_due or self._excuses(frozenset({symptoms.EXIT, symptoms.STAYS}), features):
            return
        if left_open := [client for client in self._present() if client.name in world.owed]:
            if not self._knowledge.lessons or any(lesson.hides_exit for lesson in self._knowledge.lessons):
                return
            for client in left_open:
                client.leave()
        try:
            session.expect_exit(patience=self._patience)
        except Breach as breach:
            how = symptoms.STAYS if session.server.status is None else symptoms.CHILD
            symptom = frozenset({symptoms.EXIT, symptoms.EXIT_STATUS if breach.symptom is Symptom.DIED else how})
            objection = Objection(world.last.rule, breach.evidence.message, None, 0, symptom, features)
            if not self._excuses(symptom, features):
                self._object(objection)
        else:
            self.monitor.evidence.add(features | {symptoms.EXIT})
