"""One launch of a server with its clients: what was done, what came back, and how to do it again."""

from __future__ import annotations

import contextlib
import shlex
import socket
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wirejudge.errors import UsageError
from wirejudge.oracle import symptoms
from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.oracle.monitor import judge_log
from wirejudge.oracle.naming import rule_of_symptom
from wirejudge.process.clock import MOMENT, REPLY, Patience
from wirejudge.process.ports import Address
from wirejudge.process.server import Server
from wirejudge.spec import transcript
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.referee import Move
from wirejudge.spec.rule import Objection
from wirejudge.spec.suite import Suite
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import count
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.client import Client
from wirejudge.wire.connection import Connection, accept
from wirejudge.wire.launch import Launch
from wirejudge.wire.terminal import Terminal

_OTHER_TEXT_IS_EXCUSED = Knowledge((Lesson("", (frozenset({symptoms.FORM}),)),))
"""A transcript reports such text where it reads it."""


class Session(Launch):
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
        super().__init__(suite, server, args)
        self.is_given, self.address, self._fixed_port = is_given, address, fixed_port
        self.on_move: Callable[[Move, Callable[[Move], object]], bool] = self._note_move
        self._in_move = False
        self.clients: list[Client] = []

    @cached_property
    def terminal(self) -> Terminal:
        """The judged client's, in a suite with `terminal`."""
        if not self.screen or not self.address.door:
            raise UsageError(f"{self.suite.name} judges no client on a terminal.")
        return Terminal(self, self.address.door)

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
        try:
            connection = Connection(self.address, self.server.clock, self.suite, accepted)
        except ConnectionError as error:
            if self.server.attendant and not self.clients:
                where = f"port {self.address.port} of {self.address.hosts[0]}"
                raise UsageError(f"Nothing is listening on {where}: {error}. Start the server first.") from None
            raise
        self.clients.append(Client(self, name, label, connection))
        self._connections += 1
        return self.clients[-1]

    def _accept(self, door: socket.socket) -> socket.socket:
        try:
            return accept(door, self.server)
        except ConnectionError as error:
            why = f": {error}" if str(error) else ""
            raise self.death_or(Symptom.REFUSED, f"The {self.suite.subject} never connected{why}.") from None

    def _skips(self, verb: Verb) -> bool:
        """Note a step about the process, which cannot be taken if that is not ours."""
        self.script.append(Step(verb))
        if self.server.attendant:
            self.server.attendant.tell(f"Skipped '{verb.value}': wirejudge sees only a process that it has started.")
        return self.server.attendant is not None

    def expect_printed_port(self) -> None:
        if self._skips(Verb.PRINTS_PORT):
            return
        # Without this wait it would depend on timing whether a server that dies at once was seen to listen.
        if not self.clients and not self.wait(lambda: self.server.gone, self.server.clock.unhurried(MOMENT)):
            raise self.breach(Symptom.DIED, f"The server {self.server.ending()} before any client had connected.")
        if not self.address.printed:
            message = f"The server listens on port {self.address.port}, but did not print that number."
            raise self.breach(Symptom.HARMLESS, message)

    def expect_exit(self, *, any_status: bool = False, patience: Patience = REPLY) -> None:
        """The server exits by itself, with status 0 unless any will do, and leaves no process behind."""
        if self._skips(Verb.EXIT):
            return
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
            by_code = (
                breach is not error
                or self.suite.terminal
                or (breach.symptom is Symptom.WRONG and self.judged_by_caller == len(self.script))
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

    def close(self) -> None:
        for client in self.clients:
            client.connection.close(reset=True)  # leaves no TIME_WAIT on a port that the next launch needs
