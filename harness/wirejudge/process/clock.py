"""Waiting for a server by its own time, so that a loaded machine changes no verdict.

A deadline counts the time in which none of the server's threads could run: then it is not slow, it is
doing nothing. A server that never rests is bounded by the CPU time that it gets instead.
"""

import selectors
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from wirejudge.process import platform
from wirejudge.process.output import Output
from wirejudge.process.tree import Tree

_SAMPLE = 0.025
_LONGEST_GAP = 1.0
"""A longer time between two samples is a pause of the machine."""
_FLOOD = 512 << 20
_FULL_TERMINAL = 4000


@dataclass(frozen=True)
class Patience:
    idle: float
    cpu: float
    """For any one thread. All threads together may take four times as much."""
    renewals: float = 0
    """How many more idle periods are granted while bytes keep arriving."""

    def times(self, scale: float) -> "Patience":
        return replace(self, idle=self.idle * scale, cpu=self.cpu * scale)


START = Patience(idle=10, cpu=20)
REPLY = Patience(idle=2, cpu=3, renewals=4)
MOMENT = Patience(idle=0.25, cpu=0.25)
DEADLINES = {"start": START, "reply": REPLY}


def own_deadlines(seconds: Mapping[str, float]) -> dict[Patience, Patience]:
    """A shorter wait for an idle server leaves it the usual CPU time."""
    usual = {DEADLINES[name]: idle for name, idle in seconds.items()}
    return {each: replace(each.times(max(1, idle / each.idle)), idle=idle) for each, idle in usual.items()}


class _Stopwatch:
    """The server's idle and CPU time during one wait."""

    def __init__(self, tree: Tree, output: Output, patience: Patience) -> None:
        self._tree, self._output, self._patience = tree, output, patience
        self._sampled = time.monotonic()
        self._first_sample = self._sampled + min(patience.idle / 10, 0.5)  # most waits are over by then
        self._printed = self._printed_before = output.size
        self._first_cpu: dict[int, float] = {}
        self._used: dict[int, float] = {}
        self._idle = self.all_idle = self._waited = 0.0

    def renew(self) -> None:
        if self._patience.renewals:
            self._idle = 0.0

    def expired(self) -> str | None:
        now = time.monotonic()
        if now < self._first_sample or now - self._sampled < _SAMPLE:
            return None
        threads, used_before = self._tree.threads(), sum(self._used.values())
        for thread in threads:
            self._used[thread.id] = thread.cpu - self._first_cpu.setdefault(thread.id, thread.cpu)
        # If we were kept waiting ourselves, we do not know what the server did meanwhile.
        span = min(now - self._sampled, 4 * _SAMPLE)
        self._waited += min(now - self._sampled, _LONGEST_GAP)
        waits_for_us = self._output.size - self._printed >= _FULL_TERMINAL
        if not waits_for_us and not any(thread.runnable for thread in threads):
            rest = span if platform.PROC or sum(self._used.values()) - used_before < span / 100 else 0
            self._idle += rest
            self.all_idle += rest
        self._sampled, self._printed = now, self._output.size
        return self._reason()

    def _reason(self) -> str | None:
        idle, cpu = self._patience.idle, self._patience.cpu
        if self._idle >= idle:
            return f"sat idle for {idle:g} s"
        if self.all_idle >= idle * (1 + self._patience.renewals):
            return f"dawdled for {self.all_idle:.0f} s"
        if max(self._used.values(), default=0) >= cpu or sum(self._used.values()) >= 4 * cpu:
            return f"spun for {cpu:g} s of CPU time, as in an endless loop"
        if self._printed - self._printed_before >= _FLOOD:
            return f"printed more than {_FLOOD >> 20} MiB instead, as in an endless loop"
        if self._waited >= 60 * idle:
            return f"stayed busy for {60 * idle:g} s, as in an endless loop"
        return None


class Clock:
    """The event loop of one launch: it drains the server's output and its connections while we wait."""

    def __init__(self, tree: Tree, output: Output, scale: float, on_turn: Callable[[], None], subject: str) -> None:
        self._on_turn, self._subject = on_turn, subject
        self._tree, self._output, self.scale = tree, output, scale
        self._selector = selectors.DefaultSelector()
        self._selector.register(output.descriptor, selectors.EVENT_READ, self._drain)
        self._arrivals = 0
        self.deadlines: Mapping[Patience, Patience] = {}
        """The protocol's own, in place of START and REPLY."""
        self._stopwatch: _Stopwatch | None = None

    def _drain(self) -> None:
        if not self._output.drain():
            self.forget(self._output.descriptor)

    def watch(self, descriptor: int, on_readable: Callable[[], None]) -> None:
        self._selector.register(descriptor, selectors.EVENT_READ, on_readable)

    def forget(self, descriptor: int) -> None:
        if descriptor in self._selector.get_map():
            self._selector.unregister(descriptor)

    def pump(self, timeout: float = 0.0) -> bool:
        """Handle whatever has arrived, and say whether anything had."""
        self._on_turn()
        ready = self._selector.select(timeout)
        for key, _ in ready:
            self._arrivals += key.fd != self._output.descriptor
            key.data()
        return bool(ready)

    def until(self, done: Callable[[], object], patience: Patience = REPLY) -> str | None:
        """Wait until `done()`. Returns None then, or else why the wait was given up."""
        patience = self.deadlines.get(patience, patience)
        stopwatch = self._stopwatch = _Stopwatch(self._tree, self._output, patience.times(self.scale))
        pause = 0.002
        while not done():
            arrivals = self._arrivals
            pause = 0.002 if self.pump(pause) else min(pause * 1.5, _SAMPLE)
            if self._arrivals != arrivals:
                stopwatch.renew()
            if reason := stopwatch.expired():
                self.pump()
                return None if done() else f"the {self._subject} {reason}"
        return None

    @property
    def rested(self) -> float:
        """For how many seconds the server was seen idle in the latest wait. A short wait takes no samples."""
        return self._stopwatch.all_idle if self._stopwatch else 0.0

    def unhurried(self, patience: Patience) -> Patience:
        """For a wait that usually runs out: a large timeout scale at most doubles it."""
        return patience.times(min(1, 2 / self.scale))

    def settle(self) -> None:
        """Let the server deal with what it has been sent, where no reply can tell us that it has.

        This makes faults show. No verdict on a correct server may rest on it, as one that polls never
        settles, and one that naps seems settled too early.
        """
        self.until(self._tree.rests, Patience(idle=0.05, cpu=0.02))
        self.pump()

    def close(self) -> None:
        self._selector.close()
