"""Passing on to a referee all that the server does, for as long as the referee expects something."""

import time
from dataclasses import replace

from wirejudge.errors import Untestable
from wirejudge.oracle import symptoms
from wirejudge.oracle.checked_model import mistake_in
from wirejudge.oracle.refereeing import RefereeMonitor
from wirejudge.process.clock import MOMENT, REPLY, Patience
from wirejudge.results import SILENT
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.referee import Expectation
from wirejudge.spec.rule import Objection
from wirejudge.text import from_wire, without_terminal_codes
from wirejudge.wire.breach import Abandoned, Breach, Symptom
from wirejudge.wire.client import Client
from wirejudge.wire.session import Session

_MOST_EVENTS = 1000
"""How many messages and closes are heard between two actions."""
_ABSENCES = {
    Symptom.GARBAGE: symptoms.GARBAGE,
    Symptom.UNFINISHED: symptoms.UNFINISHED,
    Symptom.CLOSED: symptoms.CLOSED,
    Symptom.DIED: symptoms.DIED,
}


class Hearing:
    """Output comes before messages, an expected client before the others, and a close after all messages."""

    def __init__(self, session: Session, monitor: RefereeMonitor, began: float) -> None:
        self._session, self._monitor, self._began = session, monitor, began
        self.clients: dict[str, Client] = {}
        self._closed: set[Client] = set()
        self._printed, self._half_line = 0, b""
        self._in_vain: set[frozenset[str]] = set()
        """The symptoms of what a known fault has withheld in this game. It is not waited for in full again."""

    @property
    def now(self) -> float:
        return time.monotonic() - self._began

    def listen(self) -> None:
        """Until the referee expects nothing. Raises a Breach if it objects."""
        for _ in range(_MOST_EVENTS):
            self.hear_output()
            if not (expected := self._monitor.expects()):
                return
            if expected.exits:
                self._await_exit(expected)
            else:
                self._await(expected)
        assert expected
        rule = expected.rule or self._session.suite.rules[0]
        message = f"Expected {expected.what}, but other messages kept coming."
        self.raise_for(Objection(rule, message, symptom=frozenset({symptoms.GARBAGE})))

    def drain(self) -> None:
        """Hear what has come, without waiting."""
        self._session.server.clock.pump()
        self.hear_output()
        for _ in range(_MOST_EVENTS):
            if not (client := self._with_news(None)):
                return
            self._read(client)

    def hear_output(self, *, to_the_end: bool = False) -> None:
        output = self._session.server.output
        fresh, self._printed = self._half_line + output.since(self._printed), output.size
        cut = len(fresh) if to_the_end else fresh.rfind(b"\n") + 1
        self._half_line = fresh[cut:][-(1 << 16) :]
        if cut:
            self._tell(Event(Kind.OUTPUT, text=without_terminal_codes(from_wire(fresh[:cut]))))

    def _with_news(self, expected: Expectation | None) -> Client | None:
        present = [each for each in self.clients.values() if each.connection.open and each not in self._closed]
        present.sort(key=lambda each: not expected or each.name not in expected.clients)
        ended = (each for each in present if each.connection.ended and not each.connection.framing.pending)
        return next((each for each in present if each.connection.inbox), None) or next(ended, None)

    def _read(self, client: Client) -> None:
        if client.connection.inbox:
            text = client.take()
            self._tell(Event(Kind.RECEIVE, client.name, text), at=len(self._session.events) - 1)
        else:
            self._closed.add(client)
            client.log(Kind.CLOSED)
            self._tell(Event(Kind.CLOSED, client.name))

    def _patience(self, expected: Expectation) -> Patience:
        if frozenset(expected.tags) | {expected.what} in self._in_vain:
            return self._session.server.clock.unhurried(MOMENT)
        renewals = min(REPLY.renewals, REPLY.renewals * REPLY.idle / expected.idle)
        return Patience(expected.idle, expected.cpu or 1.5 * expected.idle, renewals)

    def _await(self, expected: Expectation) -> None:
        """One message or close, or the output that meets the expectation, or else its silence."""
        session, reason = self._session, None
        awaited = [self.clients[name] for name in expected.clients if name in self.clients]

        def stirred() -> object:
            self.hear_output()
            if self._with_news(expected) or self._monitor.expects() != expected:
                return True
            hopeless = [each.connection.ended or not each.connection.open for each in awaited]
            return any(each.connection.garbage for each in awaited) or (
                all(hopeless) if awaited else session.server.gone
            )

        if session.server.attendant and expected.rule and not expected.clients:
            raise Untestable(f"From here on the game needs {expected.what}, which only --server-cmd lets us see.")
        if not expected.idle:
            session.server.clock.settle()
            stirred()
        else:
            reason = session.wait(stirred, self._patience(expected), expected.what if expected.rule else "")
        if client := self._with_news(expected):
            self.hear_output()
            self._read(client)
            return
        self.hear_output(to_the_end=True)
        if self._monitor.expects() == expected:
            self._miss(expected, self._absence(expected, awaited, reason) if expected.rule else None)

    def _miss(self, expected: Expectation, objection: Objection | None) -> None:
        """The game can go on if the silence makes the referee expect something else."""
        others = self._monitor.hear(Event(Kind.SILENCE), self.now)
        if self._monitor.expects() == expected:
            if not objection:
                message = f"after a silence the referee still expects {expected.what}, which no rule demands"
                raise mistake_in(self._monitor.referee.hear, message)
            if not objection.symptom & symptoms.FATAL:
                objection = replace(objection, symptom=objection.symptom | {symptoms.STUCK})
        if objection:
            self.raise_for(objection)
            self._in_vain.add(frozenset(expected.tags) | {expected.what})
        for each in others:
            self.raise_for(each)

    def _absence(self, expected: Expectation, awaited: list[Client], reason: str | None) -> Objection:
        assert expected.rule
        session, at = self._session, None
        troubled = (each for each in awaited if each.connection.garbage or each.connection.framing.pending)
        if client := next(troubled, awaited[0] if awaited else None):
            if client in self._closed:
                breach = session.death_or(
                    Symptom.CLOSED, f"{client.name} expected {expected.what}, but was disconnected."
                )
            else:
                breach = client.absence(expected.what, reason)
            at = None if breach.evidence.column is None else len(session.events) - 1
        elif session.server.gone:
            breach = session.death_or(Symptom.SILENCE, f"Expected {expected.what}.")
        else:
            breach = session.breach(Symptom.SILENCE, f"Expected {expected.what}, but {reason or 'it did not come'}.")
        tag = _ABSENCES.get(breach.symptom, symptoms.MISSING)
        if tag == symptoms.DIED and not session.server.status:  # an orderly end is no crash
            tag = symptoms.CLOSED if awaited else symptoms.MISSING
        if tag == symptoms.CLOSED and symptoms.GOES_ON in expected.tags:
            tag = symptoms.MISSING
        symptom = frozenset({tag, *expected.tags})
        return Objection(expected.rule, breach.evidence.message, at, breach.evidence.column or 0, symptom)

    def _await_exit(self, expected: Expectation) -> None:
        session = self._session
        try:
            session.expect_exit(any_status=expected.any_status, patience=self._patience(expected))
        except Breach as breach:
            how = symptoms.STAYS if session.server.status is None else symptoms.CHILD
            symptom = {symptoms.EXIT, symptoms.EXIT_STATUS if breach.symptom is Symptom.DIED else how, *expected.tags}
            rule, message = expected.rule, breach.evidence.message
            self._miss(expected, Objection(rule, message, symptom=frozenset(symptom)) if rule else None)
        else:
            self.hear_output(to_the_end=True)
            self._tell(Event(Kind.EXIT, text=session.server.ending()))

    def _tell(self, event: Event, at: int | None = None) -> None:
        for objection in self._monitor.hear(event, self.now):
            self.raise_for(objection if objection.event is not None else replace(objection, event=at))

    def raise_for(self, objection: Objection) -> None:
        """Returns only if a known fault explains the objection, and the game can go on."""
        objection = self._monitor.placed(objection)
        if lesson := self._monitor.excuse(objection):
            self._monitor.hindered_by.add(lesson.rule)
            if objection.symptom & symptoms.FATAL:
                raise Abandoned(lesson)
            return
        breach = self._session.breach(Symptom.WRONG, objection.message, objection.event, objection.column)
        aspects = (SILENT,) if objection.symptom & symptoms.SILENCES else ()
        raise Breach(breach.symptom, replace(breach.evidence, aspects=aspects), (objection,))
