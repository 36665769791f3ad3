"""One launch of a server with its clients: what was done, what came back, and how to do it again."""

from __future__ import annotations

import contextlib
import shlex
import socket
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wirejudge.oracle import symptoms
from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.oracle.monitor import judge_log
from wirejudge.oracle.naming import rule_of_symptom
from wirejudge.process import platform
from wirejudge.process.clock import MOMENT, REPLY, Patience
from wirejudge.process.ports import Address
from wirejudge.process.server import Server
from wirejudge.results import Finding
from wirejudge.spec import transcript
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.framing import Lines
from wirejudge.spec.referee import Move
from wirejudge.spec.rule import Objection
from wirejudge.spec.strict import Framed, TextLines
from wirejudge.spec.suite import Suite
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import clip, count, from_wire, listed, log_lines, printable, to_wire
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.connection import Connection, accept
from wirejudge.wire.evidence import excerpt

SKIP_LIMIT = 1000
_GROWTH, _MORE_WAITS = 1000, 6
"""A message that grows by that many bytes during a wait gets another, up to that many."""
_OUTPUT_IN_PLACE = 16 << 10
_OTHER_TEXT_IS_EXCUSED = Knowledge((Lesson("", (frozenset({symptoms.FORM}),)),))
"""A transcript reports such text where it reads it."""


class Session:
    """Keeps two records. `events` is what happened; `script` is what was asked, and so what replays it.

    A message becomes an event when a client takes it, not when it arrives, so that the same game always
    gives the same log.
    """

    def __init__(
        self,
        suite: Suite[Any],
        server: Server,
        address: Address,
        args: Sequence[str],
        *,
        fixed_port: bool | None,
        is_given: Callable[[str], bool] = lambda placeholder: False,
    ) -> None:
        """`is_given` says whether the server is told the value of a placeholder, such as port."""
        self.is_given = is_given
        self.suite, self.server, self.address, self.args = suite, server, address, tuple(args)
        self.events: list[Event] = []
        self.script: list[Step] = []
        self.moves: list[Step] = []
        """If a driver notes its moves, they replay the game instead of the script."""
        self.on_move: Callable[[Move, Callable[[Move], object]], bool] = self._note_move
        self._in_move = False
        self.judged_by_caller: int | None = None
        """How long the script was when a message was last handed out unjudged."""
        self.clients: list[Client] = []
        self.captures: dict[str, str] = {}
        self.flaws: dict[str, Breach] = {}
        """The first of each kind that the framing has read past."""
        self._fixed_port = fixed_port
        self._unlogged = b""
        self._log_output(server.output.kept())
        server.output.on_data = self._log_output

    def _note_move(self, move: Move, perform: Callable[[Move], object]) -> bool:
        """One move may be made of others, which need no step of their own."""
        inner, self._in_move = self._in_move, True
        if not inner:
            self.moves.append(Step(Verb.PLAYS, text=shlex.join(move)))
        try:
            perform(move)
        finally:
            self._in_move = inner
        return True

    def _log_output(self, data: bytes) -> None:
        if self.server.output.size <= _OUTPUT_IN_PLACE:
            whole, _, self._unlogged = (self._unlogged + data).rpartition(b"\n")
            self.events += [Event(Kind.OUTPUT, text=line) for line in log_lines(whole)]

    def connect(self, name: str) -> Client:
        """A new connection. `name` labels it in reports, and is not sent."""
        try:
            return self.open(name)
        except ConnectionError as error:
            raise self.death_or(Symptom.REFUSED, f"{name} could not connect: {error}.") from None

    def open(self, name: str) -> Client:
        """The same, but a refusal raises ConnectionError."""
        label = transcript.label(name, {client.label for client in self.clients})
        self.script.append(Step(Verb.CONNECT, (label,)))
        accepted = self._accept(self.address.door) if self.address.door else None
        self.events.append(Event(Kind.CONNECT, name))
        connection = Connection(self.address, self.server.clock, self.suite, accepted)
        self.clients.append(Client(self, name, label, connection))
        return self.clients[-1]

    def _accept(self, door: socket.socket) -> socket.socket:
        try:
            return accept(door, self.server)
        except ConnectionError as error:
            why = f": {error}" if str(error) else ""
            raise self.death_or(Symptom.REFUSED, f"The {self.suite.subject} never connected{why}.") from None

    def wait(self, done: Callable[[], object], patience: Patience = REPLY) -> str | None:
        """Wait until `done()`, and return None; or give up, and return why."""
        patience = self.server.clock.deadlines.get(patience, patience)
        more = len(self.clients) / 4 if patience.renewals else 0  # a slow writer serves them all in turn
        return self.server.clock.until(done, Patience(patience.idle, patience.cpu, patience.renewals + more))

    def pause(self, seconds: float) -> None:
        """Let time pass by the clock, for a timer of the server's. Its output and connections are still drained."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self.server.clock.pump(min(left, 0.05))

    def settle(self) -> None:
        """Give the server the time to deal with what it has been sent."""
        if self.script[-1:] != [Step(Verb.SETTLE)]:
            self.script.append(Step(Verb.SETTLE))
            self.server.clock.settle()

    def expect_printed_port(self) -> None:
        self.script.append(Step(Verb.PRINTS_PORT))
        # Without this wait it would depend on timing whether a server that dies at once was seen to listen.
        if not self.clients and not self.wait(lambda: self.server.gone, self.server.clock.unhurried(MOMENT)):
            raise self.breach(Symptom.DIED, f"The server {self.server.ending()} before any client had connected.")
        if not self.address.printed:
            message = f"The server listens on port {self.address.port}, but did not print that number."
            raise self.breach(Symptom.HARMLESS, message)

    def expect_exit(self, *, any_status: bool = False, patience: Patience = REPLY) -> None:
        """The server exits by itself, with status 0 unless any will do, and leaves no process behind."""
        self.script.append(Step(Verb.EXIT))
        server, subject = self.server, self.suite.subject
        if self._fixed_port is not False:  # if we answer its close with ours, TCP reserves its port for a minute
            self.wait(lambda: server.gone, REPLY.times(0.5) if self._fixed_port else replace(REPLY, idle=0.05))
        for client in self.clients:
            if client.connection.ended and not server.gone:
                client.connection.close(reset=False)  # it may be waiting for that, as any client would do it
        if reason := self.wait(lambda: server.gone, patience):
            if server.status is None:
                raise self.breach(Symptom.LINGERS, f"The {subject} did not exit: {reason}.")
            self.events.append(Event(Kind.EXIT, text=server.ending()))
            left = count(len(server.tree.living()), "child process", "child processes")
            raise self.breach(Symptom.LINGERS, f"The {subject} exited, but left {left} running.")
        server.clock.pump()
        self.events.append(Event(Kind.EXIT, text=server.ending()))
        if server.status and not any_status:
            raise self.breach(Symptom.DIED, f"The {subject} {server.ending()}, but should exit with status 0.")

    def audit(self) -> Objection | None:
        """What the suite's model has against the game so far."""
        self.script.append(Step(Verb.AUDIT))
        if not self.suite.model:
            return self.suite.audit(self.args, self.events) if self.suite.audit else None
        found = judge_log(CheckedModel(self.suite), self.args, self.events, _OTHER_TEXT_IS_EXCUSED)
        return found and replace(found, rule=rule_of_symptom(self.suite, found))

    @contextlib.contextmanager
    def checking(self, check_id: str) -> Iterator[None]:
        """An `assert` that fails in here is a breach. No step can say what a check's own code judged, so the
        transcript of such a breach plays that check."""
        try:
            yield
        except AssertionError as error:
            breach = error if isinstance(error, Breach) else self._failed_assert(error)
            by_code = breach is not error or (
                breach.symptom is Symptom.WRONG and self.judged_by_caller == len(self.script)
            )
            if check_id and by_code and not self.moves and not breach.objections:
                breach.evidence = replace(breach.evidence, transcript=f"{Step(Verb.CHECK, text=check_id)}\n")
            raise breach from None

    def _failed_assert(self, error: AssertionError) -> Breach:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        if Path(frame.filename).is_relative_to(Path(__file__).parents[1]):
            raise error  # one of ours
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        return self.breach(Symptom.WRONG, f"{str(error) or 'This does not hold: ' + (frame.line or '')} ({where})")

    def death_or(self, symptom: Symptom, message: str) -> Breach:
        """A breach that names the server's end, if that is the reason."""
        self.wait(lambda: self.server.gone, MOMENT)  # sockets close just before their process is gone
        if not self.server.gone:
            return self.breach(symptom, message)
        self.events.append(Event(Kind.EXIT, text=self.server.ending()))
        return self.breach(Symptom.DIED, f"{message} The {self.suite.subject} {self.server.ending()}.")

    def breach(self, symptom: Symptom, message: str, event: int | None = None, column: int = 0) -> Breach:
        """The evidence as it stands. With `event`, that is the bad line, and the log is cut after it."""
        self.server.clock.pump()
        events = self.events[: None if event is None else event + 1]
        shown, caret = excerpt(events, self.suite.abridged, None if event is None else column)
        evidence = Finding(
            rule=None,
            message=printable(clip(message, 600)),
            arguments=self.suite.describe(self.args),
            events=shown,
            column=caret,
            output=self.server.output.excerpt(),
            transcript=transcript.write(self.args, self.moves or self.script),
            subject=self.suite.subject,
        )
        return Breach(symptom, evidence)

    def close(self) -> None:
        for client in self.clients:
            client.connection.close(reset=True)  # leaves no TIME_WAIT on a port that the next launch needs


class Client:
    """One connection, as a test sees it. Whatever it awaits in vain raises a Breach."""

    def __init__(self, session: Session, name: str, label: str, connection: Connection) -> None:
        self.session, self.name, self.connection = session, name, connection
        self.label = label
        """Its name as a transcript can spell it."""
        self._last = self._ignored = 0
        self._passed_over: deque[str] = deque(maxlen=3)
        self.last_message: str | None = None
        self.forbidden: list[str] = []
        """Patterns that none of its messages may match."""

    def log(self, kind: Kind, text: str = "") -> None:
        self._last = len(self.session.events)
        self.session.events.append(Event(kind, self.name, text))

    def note(self, verb: Verb, text: str = "") -> None:
        self.session.script.append(Step(verb, (self.label,), text))

    def send(self, message: str) -> None:
        framing = self.connection.framing
        self.session.script.append(transcript.saying(self.label, message, framing))
        self.log(Kind.SEND, message)
        self.connection.write(framing.encode(to_wire(message)))

    def write(self, data: bytes) -> None:
        """Send exactly these bytes, in one write."""
        self.note(Verb.WRITE, from_wire(data))
        self.log(Kind.WRITE, from_wire(data))
        self.connection.write(data)

    def trickle(self, pieces: Iterable[bytes]) -> None:
        """Write each piece, and let the server read it before anything more is sent."""
        for piece in pieces:
            self.write(piece)
            self.session.settle()

    def leave(self, last_words: bytes = b"") -> None:
        """Close. `last_words` arrive together with the close, so any answer to them meets a dead socket."""
        self.note(Verb.LEAVE, from_wire(last_words))
        if last_words:
            self.log(Kind.WRITE, from_wire(last_words))
            self.connection.write(last_words, platform.HOLD_BACK)
        self.log(Kind.LEAVE)
        self.connection.close(reset=False)

    def reset(self) -> None:
        self.note(Verb.RESET)
        self.log(Kind.RESET)
        self.connection.close(reset=True)

    def half_close(self) -> None:
        self.note(Verb.HALF_CLOSE)
        self.log(Kind.HALF_CLOSE)
        self.connection.half_close()

    def receive(self, wanted: str = "a message") -> str:
        """The next message, for the caller to judge. `wanted` says in a failure what was awaited."""
        self.note(Verb.EXPECT, "*" if self.session.suite.json else "...")
        message = self._next(wanted)
        self.session.judged_by_caller = len(self.session.script)
        return message

    def take(self, wanted: str = "a message") -> str:
        """The same, with no step in the script, and be it one that the protocol ignores."""
        return self._next(wanted, lambda message: True)

    def _next(self, wanted: str, fits: Callable[[str], bool] = lambda m: False, others: Sequence[str] = ()) -> str:
        """An unasked message is passed over unless it `fits`. `others` have come instead of what is wanted."""
        self._passed_over.clear()
        reason = self._wait_for_news(fits)
        if not self.connection.inbox:
            raise self.absence(wanted, reason, others or list(self._passed_over))
        return self._accept()

    def _accept(self, *, shown: bool = True) -> str:
        session, data = self.session, self.connection.take()
        message, flaws = from_wire(data), data.flaws if isinstance(data, Framed) else {}
        self.last_message = message
        barred = [
            each for each in self.forbidden if not session.suite.patterns.compare(each, message, {**session.captures})
        ]
        if shown or barred or flaws.keys() - session.flaws.keys():
            self.log(Kind.RECEIVE, message)
        session.flaws |= {kind: self.wrong(flaw) for kind, flaw in flaws.items() if kind not in session.flaws}
        if barred:
            raise self.wrong(f"{self.name} should not get this, or anything like '{clip(barred[0], 100)}'")
        return message

    def drop_unasked(self, fits: Callable[[str], bool] = lambda message: False) -> None:
        inbox, suite = self.connection.inbox, self.session.suite
        while suite.unasked and inbox and suite.ignores(first := from_wire(inbox[0])) and not fits(first):
            self._ignored += 1
            self._passed_over.append(self._accept(shown=self._ignored < SKIP_LIMIT))

    def _wait_for_news(self, fits: Callable[[str], bool] = lambda message: False) -> str | None:
        def has_news() -> bool:
            self.drop_unasked(fits)
            return self.connection.has_news

        if has_news() or not (
            reason := self.wait_while_growing(has_news, lambda: len(self.connection.framing.pending))
        ):
            return None
        self.connection.salvage()
        return None if has_news() else reason

    def wait_while_growing(self, done: Callable[[], object], size: Callable[[], int]) -> str | None:
        """A long message may take a slow writer several waits."""
        for _ in range(_MORE_WAITS):
            before = size()
            if not (reason := self.session.wait(done)) or size() < before + _GROWTH:
                break
        return reason

    def restate(self, text: str) -> None:
        """Show the last message in other words, where its own are too many to read."""
        events = self.session.events
        events[self._last] = Event(events[self._last].kind, self.name, text)

    def absence(self, wanted: str, reason: str | None, others: Sequence[str] = ()) -> Breach:
        """The breach of a message that has not come, after a wait that was given up for `reason`."""
        connection, session = self.connection, self.session
        if connection.garbage:
            self.log(Kind.RECEIVE, from_wire(connection.framing.pending[:60]) + "...")
            return self.wrong(f"expected {wanted}, got {connection.garbage}", symptom=Symptom.GARBAGE)
        if pending := from_wire(connection.framing.pending):
            self.log(Kind.RECEIVE, pending)
            then = "the connection was closed" if connection.ended else reason
            return self.wrong(self.no_end(then), len(pending), Symptom.UNFINISHED)
        came = listed([f"'{clip(each, 60)}'" for each in others], 4)
        but = f"{self.name} expected {wanted}, but {f'got only {came}, and then ' * bool(others)}"
        if connection.ended:
            self.log(Kind.CLOSED)
            return session.death_or(Symptom.CLOSED, f"{but}was disconnected.")
        return session.breach(Symptom.SILENCE, f"{but}nothing came: {reason}.")

    def no_end(self, then: str | None) -> str:
        end = " (a line needs its LF)" * isinstance(self.connection.framing, Lines | TextLines)
        return f"this came with no end{end}, and then {then}"

    def wrong(self, message: str, column: int = 0, symptom: Symptom = Symptom.WRONG) -> Breach:
        """A breach in the message that was received last."""
        return self.session.breach(symptom, message, self._last, column)

    def expect(self, expected: str, *, skipping: Callable[[str], bool] | None = None) -> str:
        """The next message matches a pattern. `skipping` may let others pass first."""
        self.note(Verb.EXPECT, expected)
        return self._match(expected, skipping or (lambda message: False))

    def skip_to(self, expected: str) -> str:
        """Some later message matches a pattern."""
        self.note(Verb.SKIP_TO, expected)
        return self._match(expected, lambda message: True)

    def awaited(self, expected: str) -> str:
        return f"'{clip(self.session.suite.patterns.fill(expected, self.session.captures), 200)}'"

    def _match(self, expected: str, skipping: Callable[[str], bool]) -> str:
        captures, pattern, others = self.session.captures, self.session.suite.patterns, list[str]()
        wanted = self.awaited(expected)
        for _ in range(SKIP_LIMIT):
            message = self._next(wanted, lambda message: not pattern.compare(expected, message, {**captures}), others)
            difference = pattern.compare(expected, message, captures)
            if not difference:
                return message
            if not skipping(message):
                raise self.wrong(difference.message, difference.column)
            others.append(message)
        raise self.wrong(f"expected '{expected}', but {SKIP_LIMIT:,} other messages came")

    def expect_quiet(self) -> None:
        """Nothing has come by the time that the server has settled."""
        self.note(Verb.SILENT)
        self.session.server.clock.settle()
        self.drop_unasked()
        if self.connection.inbox:
            self.take()
            raise self.wrong("expected nothing, got this")
        if self.session.suite.format > 1 and self.connection.framing.pending:
            # It may be the start of a message that the protocol ignores.
            if self.session.suite.unasked and not self.session.wait(lambda: not self.connection.framing.pending):
                return self.expect_quiet()
            self.log(Kind.RECEIVE, from_wire(self.connection.framing.pending))
            raise self.wrong("expected nothing, got these bytes")
        return None

    def receive_or_close(self) -> str | None:
        """The next message, or None when the server closes the connection instead."""
        connection = self.connection
        if reason := self._wait_for_news():
            if not connection.framing.pending:
                message = f"{self.name}'s connection should now be closed, but is still open: {reason}."
                raise self.session.breach(Symptom.LINGERS, message)
        elif connection.ended and not connection.inbox and not connection.framing.pending:
            self.log(Kind.CLOSED)
            return None
        if not connection.inbox:
            raise self.absence("the connection to close", reason)
        return self.take()

    def expect_closed(self, *, skipping: Callable[[str], bool] | None = None) -> None:
        """The server closes or resets the connection, and sends nothing before that."""
        self.note(Verb.CLOSED)
        for _ in range(SKIP_LIMIT):
            message = self.receive_or_close()
            if message is None:
                return
            if not (skipping and skipping(message)):
                break
        raise self.wrong("expected the connection to close, got this")
