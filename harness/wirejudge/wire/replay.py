"""Playing a transcript against a server."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.monitor import Monitor
from wirejudge.spec.quoting import unquote
from wirejudge.spec.rule import Rule
from wirejudge.spec.strict import SIZE_LIMIT
from wirejudge.spec.text_pattern import filled
from wirejudge.spec.transcript import AT_TERMINAL, Step, Verb
from wirejudge.text import printable, to_wire
from wirejudge.wire import expecting
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.client import Client
from wirejudge.wire.listener import Listener
from wirejudge.wire.moves import performer
from wirejudge.wire.session import Session

_MISMATCHES = 10


class Replay:
    def __init__(
        self, session: Session, path: str, driver: Callable[[], object], on_other_text: Callable[[Breach, Rule], object]
    ) -> None:
        """`on_other_text` is told of a line that is no message of the protocol, and of the rule against that."""
        self._session, self._path, self._driver, self._on_other_text = session, path, driver, on_other_text
        self.clients: dict[str, Client] = {}
        self._is_last = False

    @cached_property
    def _perform(self) -> Callable[[Sequence[str]], None]:
        return performer(self._driver())

    @cached_property
    def _listener(self) -> Listener:
        session, knowledge = self._session, Knowledge()
        return Listener(session, Monitor(CheckedModel(session.suite), session.args, knowledge), knowledge)

    def play(self, steps: Sequence[Step], on_mismatch: Callable[[Breach], None] | None = None) -> None:
        """With `on_mismatch` the game goes on past the first few."""
        left = _MISMATCHES if on_mismatch else 0
        for number, step in enumerate(steps, 1):
            if step.verb is Verb.STOP and any(self._got(name, step.text) for name in step.clients):
                return
            self._is_last = number == len(steps)
            try:
                self.take(step)
            except Breach as breach:
                if not on_mismatch or not (left := left - 1) or breach.symptom not in (Symptom.WRONG, Symptom.SILENCE):
                    raise
                on_mismatch(breach)

    def _got(self, name: str, pattern: str) -> bool:
        session, last = self._session, self.clients[name].last_message if name in self.clients else None
        return last is not None and not session.suite.patterns.compare(pattern, last, {**session.captures})

    def take(self, step: Step) -> None:
        if attendant := self._session.server.attendant:
            attendant.announce(str(step))
        try:
            if step.verb is Verb.PLAYS:
                self._perform(shlex.split(step.text))
            elif step.verb in AT_TERMINAL:
                self._use_terminal(step)
            elif not step.clients:
                self._ask_server(step.verb)
            for name in step.clients:
                if step.verb is Verb.CONNECT or name not in self.clients:
                    self.clients[name] = self._session.connect(name)
                self._act(self.clients[name], step)
            for client in (each for each in self.clients.values() if self._is_last and each.forbidden):
                self._session.settle()
                for _ in range(len(client.connection.inbox)):
                    client.take()
        except Breach as breach:
            breach.evidence = replace(breach.evidence, remark=printable(f"At {self._path}:{step.line}."))
            raise

    def _use_terminal(self, step: Step) -> None:
        terminal, captures = self._session.terminal, self._session.captures
        text = filled(self._filled(step.text), captures.get)
        if step.verb is Verb.CLIENT_EXIT:
            terminal.expect_exit()
        elif step.verb is Verb.TYPE:
            terminal.type(text)
        else:
            (terminal.shows if step.verb is Verb.SHOWS else terminal.lacks)(text)

    def _ask_server(self, verb: Verb) -> None:
        session = self._session
        if verb is Verb.EXIT:
            session.expect_exit()
        elif verb is Verb.SETTLE:
            session.settle()
        elif verb is Verb.PRINTS_PORT:
            if not session.is_given("port"):
                session.expect_printed_port()
        elif verb is Verb.WAITS:
            self._listener.listen(len(session.events))
            if self._is_last:
                self._listener.linger()
                self._listener.end()
        elif objection := session.audit():
            raise session.breach(Symptom.WRONG, objection.message, objection.event, objection.column)

    def _act(self, client: Client, step: Step) -> None:
        extra = partial(self._is_extra_text, client)
        match step.verb:
            case Verb.SAY:
                client.send(self._session.suite.patterns.fill(step.text, self._session.captures))
            case Verb.WRITE:
                client.write(to_wire(self._filled(step.text)))
            case Verb.EXPECT:
                client.expect(step.text, skipping=extra)
            case Verb.SKIP_TO:
                client.skip_to(step.text)
            case Verb.FIND:
                expecting.find(client, step.text)
            case Verb.AWAIT:
                expecting.await_if_sent(client, step.text)
            case Verb.NEVER:
                client.forbidden.append(step.text)
            case Verb.READ:
                self._read(client, step.text)
            case Verb.CLOSED:
                client.expect_closed(skipping=extra)
            case Verb.SKIP_TO_CLOSE:
                client.expect_closed(skipping=lambda message: True)
            case Verb.SILENT:
                client.expect_quiet()
            case Verb.LEAVE:
                client.leave(to_wire(self._filled(step.text)))
            case Verb.RESET:
                client.reset()
            case Verb.HALF_CLOSE:
                client.half_close()

    def _filled(self, text: str) -> str:
        suite, captures = self._session.suite, self._session.captures
        return filled(text, lambda name: captures.get(name, suite.constants(name))) if suite.format > 1 else text

    def _read(self, client: Client, text: str) -> None:
        if not text.endswith(("byte", "bytes")):
            expected = self._filled(unquote(text))
            expecting.read(client, len(to_wire(expected)), expected)
            return
        size = self._filled(text.rpartition(" ")[0]).strip()
        if not re.fullmatch(r"[0-9]{1,7}", size) or int(size) > SIZE_LIMIT:
            message = f"expected a number of bytes up to {SIZE_LIMIT:,} for '{text}', got '{size}'"
            raise self._session.breach(Symptom.GARBAGE, message)
        expecting.read(client, int(size), None)

    def _is_extra_text(self, client: Client, line: str) -> bool:
        """A banner breaks the rule about extra text, and should not cost the transcript's rule too."""
        rule = self._session.suite.extra_text(line)
        if rule:
            breach = client.wrong("this line is not part of the protocol")
            self._on_other_text(breach, rule)
        return rule is not None
