"""The person at a judged client's terminal, who types and reads."""

import select
import socket
from collections.abc import Callable, Sequence

from wirejudge.process.clock import MOMENT, REPLY, START, Patience
from wirejudge.spec import screen_pattern
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import clip
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.launch import Launch

Test = Callable[[Sequence[str]], object]
"""It is given the lines that have been shown since the latest input."""


class Terminal:
    """Whatever it awaits in vain raises a Breach."""

    def __init__(self, launch: Launch, door: socket.socket) -> None:
        assert launch.screen and launch.server.keyboard
        self._launch, self._door, self._server = launch, door, launch.server
        self._screen, self._keyboard = launch.screen, launch.server.keyboard
        self._has_started = False

    @property
    def lines(self) -> list[str]:
        """What has been shown since the latest input, be that typed or sent."""
        self._server.output.drain()
        return self._screen.shown()

    @property
    def redraws(self) -> bool:
        """The client moves the cursor about, so it may skip a state that is out of date before it is drawn."""
        return self._screen.redraws

    @property
    def is_connecting(self) -> bool:
        """A connection of the client's waits to be accepted."""
        knocks = select.poll()
        knocks.register(self._door, select.POLLIN)
        return bool(knocks.poll(0))

    def settle(self) -> None:
        """Let the client come to rest. At its start, a program may throw away what was typed too early."""
        server, clock = self._server, self._server.clock
        if not self._has_started:
            clock.until(lambda: server.output.size or self.is_connecting or server.gone, Patience(1, START.cpu))
        clock.until(server.tree.rests, Patience(0.05, 0.1 if self._has_started else 1))
        server.output.drain()
        self._has_started = True

    def type(self, text: str, *, seen: bool = True) -> None:
        """Type a line, and press Enter. Unless the screen was `seen`, what it has shown so far still counts."""
        self.settle()
        if not seen:
            self._screen.keep()
        self._launch.script.append(Step(Verb.TYPE, text=text))
        self._launch.record(Event(Kind.TYPE, text=text))
        if text and self._keyboard.reads_keys:
            before, size = self._screen.shown(looking=False), self._server.output.size
            self._keyboard.press(text)
            self._launch.wait(lambda: self._server.output.size > size, Patience(0.05, 0.2))
            self.settle()
            self._screen.note_echo(text.strip() or text, before)
            text = ""
        self._keyboard.press(text + "\r")

    def wait(self, done: Callable[[], object], *, briefly: bool = False) -> bool:
        """Whether something comes true in time. A brief wait is for what need not."""
        self._wait(done, self._server.clock.unhurried(MOMENT) if briefly else REPLY)
        return bool(done())

    def _wait(self, done: Callable[[], object], patience: Patience) -> str | None:
        return self._launch.wait(lambda: done() or self._screen.is_flooded or self._server.gone, patience)

    def expect(self, what: str, test: Test) -> None:
        """The screen comes to pass a test. `what` names the thing that is looked for, as in "the mask -oo-"."""
        reason = self._wait(lambda: test(self.lines), REPLY)
        if not test(self.lines):
            message = f"The screen should now show {what}, but does not{f': {reason}' if reason else ''}."
            raise self._launch.death_or(Symptom.SILENCE, message)
        self._launch.record(Event(Kind.SHOW, text=what))

    def fault(self, message: str) -> Breach:
        """For a check to raise."""
        return self._launch.breach(Symptom.WRONG, message)

    def shows(self, pattern: str) -> None:
        self._launch.script.append(Step(Verb.SHOWS, text=pattern))
        self.expect(f"'{clip(pattern, 200)}'", lambda lines: screen_pattern.is_among(pattern, lines))

    def lacks(self, pattern: str) -> None:
        """It has not been shown by the time that the client rests."""
        self._launch.script.append(Step(Verb.LACKS, text=pattern))
        self.settle()
        if screen_pattern.is_among(pattern, self.lines):
            raise self.fault(f"The screen should not show '{clip(pattern, 200)}', but does.")

    def expect_exit(self) -> None:
        """The client ends by itself, with any status. It may pause for a few seconds, so that the end can be read."""
        launch, server = self._launch, self._server
        launch.script.append(Step(Verb.CLIENT_EXIT))
        reason = self._wait(lambda: server.gone, Patience(3 * REPLY.idle, REPLY.cpu))
        if not server.gone:
            why = "it has left a child process running" if server.status is not None else reason
            raise launch.breach(Symptom.LINGERS, f"The client should now end, but has not{f': {why}' if why else ''}.")
        launch.record(Event(Kind.EXIT, text=server.ending()))
