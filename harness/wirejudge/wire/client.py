"""One connection as a check sees it: sending, awaiting, and the words for what did not come."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from wirejudge.process import platform
from wirejudge.spec import transcript
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.framing import Lines
from wirejudge.spec.strict import Framed, TextLines
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import clip, from_wire, listed, to_wire
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.connection import Connection
from wirejudge.wire.launch import Launch

SKIP_LIMIT = 1000
_GROWTH, _MORE_WAITS = 1000, 6
"""A message that grows by that many bytes during a wait gets another, up to that many."""


class Client:
    """One connection, as a test sees it. Whatever it awaits in vain raises a Breach."""

    def __init__(self, session: Launch, name: str, label: str, connection: Connection) -> None:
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
        self.session.record(Event(kind, self.name, text))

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

    @property
    def unread(self) -> str:
        """All that has come and has not been taken, with an LF after each whole message."""
        return from_wire(b"".join(each + b"\n" for each in self.connection.inbox) + self.connection.framing.pending)

    def take_all(self) -> list[str]:
        """Those messages, without waiting. One that has no end yet is the last."""
        messages = [self._accept() for _ in range(len(self.connection.inbox))]
        if pending := from_wire(self.connection.framing.pending):
            self.connection.framing = self.session.suite.framing()
            self.log(Kind.RECEIVE, pending)
        return messages + [pending] * bool(pending)

    def _next(self, wanted: str, fits: Callable[[str], bool] = lambda m: False, others: Sequence[str] = ()) -> str:
        """An unasked message is passed over unless it `fits`. `others` have come instead of what is wanted."""
        self._passed_over.clear()
        reason = self._wait_for_news(wanted, fits)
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

    def _wait_for_news(self, wanted: str, fits: Callable[[str], bool] = lambda message: False) -> str | None:
        def has_news() -> bool:
            self.drop_unasked(fits)
            return self.connection.has_news

        if has_news() or not (
            reason := self.wait_while_growing(has_news, lambda: len(self.connection.framing.pending), wanted)
        ):
            return None
        self.connection.salvage()
        return None if has_news() else reason

    def wait_while_growing(self, done: Callable[[], object], size: Callable[[], int], wanted: str) -> str | None:
        """A long message may take a slow writer several waits."""
        for _ in range(_MORE_WAITS):
            before = size()
            if (
                not (reason := self.session.wait(done, awaited=f"{self.name} to get {wanted}"))
                or size() < before + _GROWTH
            ):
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
        if reason := self._wait_for_news("disconnected"):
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
