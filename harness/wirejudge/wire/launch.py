"""What a session and its clients share: the running program, the records of the game, and the waiting."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from wirejudge.process.clock import MOMENT, REPLY, Patience
from wirejudge.process.server import Server
from wirejudge.results import Finding
from wirejudge.spec import transcript
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.suite import Suite
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import clip, log_lines, printable
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.evidence import excerpt

if TYPE_CHECKING:
    from wirejudge.wire.screen import Screen

_OUTPUT_IN_PLACE = 16 << 10
_SCREEN_LINES = 20
_INPUTS = (Kind.TYPE, Kind.SEND, Kind.WRITE)


class Launch:
    """Keeps two records. `events` is what happened; `script` is what was asked, and so what replays it.

    A message becomes an event when a client takes it, not when it arrives, so that the same game always
    gives the same log.
    """

    def __init__(self, suite: Suite[Any], server: Server, args: Sequence[str]) -> None:
        self.suite, self.server, self.args = suite, server, tuple(args)
        self.events: list[Event] = []
        self.script: list[Step] = []
        self.moves: list[Step] = []
        """If a driver notes its moves, they replay the game instead of the script."""
        self.judged_by_caller: int | None = None
        """How long the script was when a message was last handed out unjudged."""
        self.captures: dict[str, str] = {}
        self.flaws: dict[str, Breach] = {}
        """The first of each kind that the framing has read past."""
        self._connections = 0
        self._unlogged = b""
        self.screen: Screen | None = None
        if server.keyboard:
            from wirejudge.wire import screen  # a server's run does without pyte

            self.screen = screen.Screen(server.keyboard.press)
        on_data = self.screen.feed if self.screen else self._log_output
        on_data(server.output.kept())
        server.output.on_data = on_data

    def record(self, event: Event) -> None:
        if self.screen and event.kind in _INPUTS:
            self.server.output.drain()
            self.screen.note_input()
        self.events.append(event)

    def _log_output(self, data: bytes) -> None:
        if self.server.output.size <= _OUTPUT_IN_PLACE:
            whole, _, self._unlogged = (self._unlogged + data).rpartition(b"\n")
            self.events += [Event(Kind.OUTPUT, text=line) for line in log_lines(whole)]

    def wait(self, done: Callable[[], object], patience: Patience = REPLY, awaited: str = "") -> str | None:
        """Wait until `done()`, and return None; or give up, and return why.

        `awaited` names something that must come. A user who started the server decides how long to wait for that.
        """
        clock, attendant = self.server.clock, self.server.attendant
        if attendant and awaited:
            began = time.monotonic()
            while clock.until(done, clock.unhurried(MOMENT)):
                if reason := attendant.gives_up(awaited, began):
                    return reason
            return None
        patience = clock.deadlines.get(patience, patience)
        more = self._connections / 4 if patience.renewals else 0  # a slow writer serves them all in turn
        return clock.until(done, Patience(patience.idle, patience.cpu, patience.renewals + more))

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
            message=printable(clip(message, 600)) + self._terminal_trouble(symptom),
            arguments=self.suite.describe(self.args),
            events=shown,
            column=caret,
            output=self._excerpt(),
            transcript=transcript.write(self.args, self.moves or self.script),
            subject=self.suite.subject,
            screen=self.screen is not None,
        )
        return Breach(symptom, evidence)

    def _excerpt(self) -> tuple[str, ...]:
        if not self.screen:
            return self.server.output.excerpt()
        self.server.output.drain()
        return tuple(map(printable, self.screen.visible[-_SCREEN_LINES:]))

    def _terminal_trouble(self, symptom: Symptom) -> str:
        if self.screen and self.screen.is_flooded:
            return " It floods its terminal, as in an endless loop."
        is_deaf = symptom is not Symptom.WRONG and self.server.keyboard and self.server.keyboard.has_unread_input
        return " It has not read what was typed." if is_deaf and self.server.status is None else ""
