"""The players of one terminal: their connections, the log of their game, and the model's opinion of it."""

import selectors
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from wirejudge.framing import Framing, FramingError
from wirejudge.oracle.live import LiveMonitor
from wirejudge.process.output import Output
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.quoting import quote
from wirejudge.spec.rule import Objection
from wirejudge.text import clip, from_wire, printable
from wirejudge.wire.request import Request
from wirejudge_clients.link import Link
from wirejudge_clients.view import Ending, View

PAUSE = 3.0
"""Seconds of silence after which a missing reply or close is worth a word."""
AUDIT_LIMIT = 2_000
LOG_LIMIT = 50_000
_SHOWN = 2_000


@dataclass(eq=False)
class Seat:
    id: str
    """What the log calls it."""
    name: str
    link: Link
    outgoing: Framing
    open: bool = True
    answered: bool = False
    """Something has come over its present link."""


@dataclass(frozen=True)
class Line:
    """A piece of the scrollback. Its text is safe to show, unless it is a picture."""

    text: str
    style: str = ""
    wire: bool = False
    """It is a message from the server, and no remark of ours."""
    picture: bool = False


class Table:
    def __init__(self, request: Request, view: Callable[["Table"], View], *, piped: bool) -> None:
        self.request, self.piped = request, piped
        self.seats: list[Seat] = []
        self.current: Seat | None = None
        self.events = [Event(Kind.GAP, text="whatever other terminals do")]
        self.objections: list[Objection] = []
        self.unshown: list[Line] = []
        self.selector = selectors.DefaultSelector()
        self._stirred = time.monotonic()
        self._noticed: set[tuple[str, str]] = set()
        self._ending: Ending | None = None
        is_modelled = LiveMonitor.suits(request.suite) and not request.suite.audit
        self._monitor = LiveMonitor(request.suite, request.args) if is_modelled else None
        if request.server:
            output = request.server.output
            self.selector.register(output.descriptor, selectors.EVENT_READ, partial(self._drain, output))
        self.view = view(self)

    @property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.open]

    @property
    def silence(self) -> float:
        """Seconds since anything was sent or received."""
        return time.monotonic() - self._stirred

    def say(self, text: str, style: str = "") -> None:
        """A remark to the person."""
        self.unshown.append(Line(printable(clip(text, _SHOWN)), style))

    def tell(self, text: str, style: str = "") -> None:
        """A view's telling of a message. Left out where the messages themselves are shown."""
        if not self.piped and not self.request.raw:
            self.say(text, style)

    def picture(self, sequence: str) -> None:
        """Write an escape sequence of our own making to the terminal, if there is one."""
        if not self.piped:
            self.unshown.append(Line(sequence, picture=True))

    def connect(self, name: str | None = None) -> Seat:
        """Seat another player. Raises ConnectionError."""
        request, label = self.request, f"Player{len(self.seats) + 1}"
        link = Link(request.hosts, request.port, request.suite.framing())
        seat = self.current = Seat(label, name or label, link, request.suite.request_framing())
        self.seats.append(seat)
        self._attach(seat, link)
        self._log(Kind.CONNECT, seat)
        self.view.connected(seat, name)
        return seat

    def _attach(self, seat: Seat, link: Link) -> None:
        seat.link, seat.answered = link, False
        self.selector.register(link.socket, selectors.EVENT_READ, partial(self._read, seat))
        if self.view.opening:
            link.write(self.view.opening)

    def _detach(self, seat: Seat, *, reset: bool = False) -> None:
        if seat.link.open:
            self.selector.unregister(seat.link.socket)
            seat.link.close(reset=reset)

    def _redial(self, seat: Seat) -> None:
        self._detach(seat)
        try:
            self._attach(seat, Link(self.request.hosts, self.request.port, self.request.suite.framing()))
        except ConnectionError as error:
            self.finish(Ending(str(error), 1))

    def send(self, seat: Seat, message: str) -> None:
        self._write(seat, seat.link.encode(message), Kind.SEND, message)

    def write(self, seat: Seat, data: bytes) -> None:
        """Send exactly these bytes."""
        self._write(seat, data, Kind.WRITE, from_wire(data))

    def _write(self, seat: Seat, data: bytes, kind: Kind, text: str) -> None:
        if seat.open and self.view.each_request and (seat.answered or not seat.link.open):
            self._redial(seat)
        if not seat.open or not seat.link.write(data):
            return
        self._log(kind, seat, text)
        seat.outgoing.feed(data)
        try:
            while (message := seat.outgoing.pop()) is not None:
                self.view.sent(seat, from_wire(message))
        except FramingError:  # which a person in raw mode may well intend
            seat.outgoing = self.request.suite.request_framing()
        if self.request.raw:
            self.say(f"{seat.name} > {quote(from_wire(data))}", "dim")

    def leave(self, seat: Seat, kind: Kind = Kind.LEAVE) -> None:
        if not seat.open:
            return
        seat.open = False
        self._detach(seat, reset=kind is Kind.RESET)
        self._log(kind, seat)
        self.view.closed(seat)
        if self.present and seat is self.current:
            self.current = self.present[0]

    def finish(self, ending: Ending) -> None:
        """End at once."""
        self._ending = self._ending or ending

    def turn(self) -> Ending | None:
        """Deal with whatever has arrived, without waiting. Returns the ending, once it is time to stop."""
        for key, _ in self.selector.select(0):
            key.data()
        self.view.idle()
        if self._ending:
            return self._ending
        if not self.present:
            cut_off = self.events[-1].kind is Kind.CLOSED
            return self.view.ending() or (self.view.cut_off() if cut_off else Ending("You left."))
        if self.silence < PAUSE:
            return None
        for seat in self.present:
            if seat.link.framing.pending:
                self._notice(seat, f"the end of {quote(from_wire(seat.link.framing.pending[:60]))}")
            elif awaited := self.view.awaited(seat):
                self._notice(seat, awaited)
        return self.view.ending()

    def _notice(self, seat: Seat, awaited: str) -> None:
        if (seat.id, awaited) not in self._noticed:
            self._noticed.add((seat.id, awaited))
            self.say(f"{seat.name} is still waiting for {awaited}.", "yellow")

    def _drain(self, output: Output) -> None:
        if not output.drain():
            self.selector.unregister(output.descriptor)

    def _read(self, seat: Seat) -> None:
        if not seat.open:
            return
        data = seat.link.read()
        self._stirred, seat.answered = time.monotonic(), True
        if data and self.request.raw:
            self.unshown.append(Line(printable(seat.name) + " < " + clip(quote(from_wire(data)), _SHOWN), wire=True))
        try:
            for message in seat.link.messages():
                self._receive(seat, message)
        except FramingError as error:
            self.finish(Ending(f"The server sent {error}, so nothing more can be read.", 1))
            self.leave(seat)
        if not data:
            if rest := seat.link.framing.pending:
                self.say(f"This came with no end before the close: {quote(from_wire(rest[:200]))}", "yellow")
            if self.view.each_request:
                self._detach(seat)
                return
            self.leave(seat, Kind.CLOSED)
            if self.present and not self.view.ending():
                self.say(f"The server closed {seat.name}'s connection.", "yellow")

    def _receive(self, seat: Seat, message: str) -> None:
        brief = self.view.abridged(message)
        if self.piped and not self.request.raw:
            whose = f"{seat.name} < " if len(self.seats) > 1 else ""
            self.unshown.append(Line(printable(whose + brief), wire=True))
        self._log(Kind.RECEIVE, seat, brief)
        if (unasked := self.request.suite.unasked) and (answer := unasked.answer(message)) is not None:
            seat.link.write(seat.link.encode(answer))
        objection = self._consult(message)
        self.view.received(seat, message)
        if objection and not self._repeats(objection, seat):
            self.objections.append(objection)
            self._object(objection)

    def _repeats(self, objection: Objection, seat: Seat) -> bool:
        """One bad broadcast reaches each of our players, and is reported once."""
        if not self.objections or (last := self.objections[-1]).event is None:
            return False
        before = self.events[last.event]
        same = (last.rule, last.message, before.text) == (objection.rule, objection.message, self.events[-1].text)
        return same and before.client != seat.id

    def _log(self, kind: Kind, seat: Seat, text: str = "") -> None:
        self._stirred = time.monotonic()
        self.events.append(Event(kind, seat.id, text))
        if self._monitor and kind is not Kind.RECEIVE:
            self._monitor.take(self.events[-1], len(self.events) - 1)
        if len(self.events) == AUDIT_LIMIT and self.request.suite.audit:
            self.say(f"After {AUDIT_LIMIT:,} events, the rules are no longer checked.", "yellow")
        if len(self.events) >= LOG_LIMIT:
            self.finish(Ending(f"The game has reached the limit of {LOG_LIMIT:,} events.", 1))

    def _consult(self, message: str) -> Objection | None:
        """A model knows when other text is allowed, as after invalid input, so it overrules `extra_text`."""
        suite = self.request.suite
        if suite.audit:
            return suite.audit(self.request.args, self.events) if len(self.events) < AUDIT_LIMIT else None
        if self._monitor:
            return self._monitor.take(Event(Kind.RECEIVE, self.events[-1].client, message), len(self.events) - 1)
        rule = suite.extra_text(message)
        return Objection(rule, "this line is not part of the protocol", len(self.events) - 1) if rule else None

    def _object(self, objection: Objection) -> None:
        rule = objection.rule
        first = sum(each.rule == rule for each in self.objections) == 1
        self.say(f"BROKEN {rule.id}  {rule.title if first else ''}".rstrip(), "bold red")
        column = 0
        if objection.event is not None:
            text = self.events[objection.event].text
            self.say(f"  {clip(text, 200)}")
            column = len(printable(text[: min(objection.column, 200)]))
        self.say(f"  {' ' * column}^ {objection.message}", "red")
        if first and rule.hint:
            self.say(f"  Hint: {rule.hint}", "dim")
