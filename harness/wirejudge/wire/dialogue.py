"""Playing moves on a server, while a referee judges all that comes back."""

import shlex
from collections.abc import Callable, Iterable
from typing import Any

from wirejudge.errors import Untestable
from wirejudge.oracle import symptoms
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.refereeing import RefereeMonitor
from wirejudge.spec.model import CONNECT, HALF_CLOSE, LEAVE, RESET, Action
from wirejudge.spec.plan import Plan
from wirejudge.spec.referee import Move
from wirejudge.spec.rule import Objection
from wirejudge.spec.transcript import Step, Verb
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.hearing import Hearing
from wirejudge.wire.moves import performer
from wirejudge.wire.session import Session
from wirejudge.wire.sessions import NoStart


class Dialogue:
    """What the game of a suite with a referee is handed. Its moves say what the clients do, through `do`.

    A move with a feature that this server is known to get wrong is replaced by a stand-in, or skipped.
    """

    def __init__(
        self,
        session: Session,
        knowledge: Knowledge | None = None,
        *,
        without: frozenset[str] = frozenset(),
        relaunch: Callable[[], Session] | None = None,
    ) -> None:
        """`without` has more features to leave out."""
        self._without, self._relaunch, self._began = without, relaunch, session.server.began
        self.monitor = RefereeMonitor(session.suite, session.args, knowledge or Knowledge())
        self._moves: list[Move] = []
        self._depth = 0
        self.actions = 0
        """How many the clients have taken."""
        self.note = ""
        """A remark for the report, if the check passes."""
        self._attach(session)

    def _attach(self, session: Session) -> None:
        self.session, self._hearing = session, Hearing(session, self.monitor, self._began)
        session.on_move = self._make

    @property
    def state(self) -> Any:
        """The referee."""
        return self.monitor.referee

    @property
    def now(self) -> float:
        """The seconds since the server was started."""
        return self._hearing.now

    @property
    def plan(self) -> Plan:
        return Plan(self.session.args, tuple(self._moves))

    def _make(self, move: Move, perform: Callable[[Move], object]) -> bool:
        """One move may be made of others, which need no step of their own in a transcript."""
        if not (steered := self.monitor.steered(move, self._without)):
            return False
        move, features = steered
        before, actions = self.monitor.features, self.actions
        self.monitor.features |= features
        if not self._depth:
            self._moves.append(move)
            self.session.moves.append(Step(Verb.PLAYS, text=shlex.join(move)))
        self._depth += 1
        try:
            perform(move)
        except Untestable:
            if actions == self.actions:  # the game is as it was, and may go on without this move
                self.monitor.features = before
                if self._depth == 1:
                    del self._moves[-1], self.session.moves[-1]
            raise
        finally:
            self._depth -= 1
        return True

    def replay(self, moves: Iterable[Move]) -> None:
        """Make moves on the suite's game. One that is untestable from its start is left out."""
        perform = performer(self.session.suite.game(self))
        for move in moves:
            actions = self.actions
            try:
                perform(move)
            except Untestable:
                if actions != self.actions:
                    raise

    def do(self, action: Action, *writes: bytes, anew: bytes | None = None) -> None:
        """Take an action, and hear the server until the referee expects nothing more.

        `writes` are sent in place of the framed text, or first thing on a new connection. The server can read each
        before the next is sent. With `anew`, a message goes over a new connection, which opens with those bytes.
        """
        hearing, name = self._hearing, action.client
        hearing.hear_output()
        self.actions += 1
        self.monitor.act(action, hearing.now)
        if action.verb == CONNECT or anew is not None:
            self._connect(name)
        if client := hearing.clients.get(name):
            if anew:
                client.connection.write(anew)
            if writes:
                client.trickle(writes[:-1])
                client.write(writes[-1])
            if action.verb in (LEAVE, RESET, HALF_CLOSE):
                {LEAVE: client.leave, RESET: client.reset, HALF_CLOSE: client.half_close}[action.verb]()
            elif action.is_message and not writes:
                client.send(action.text)
        hearing.listen()

    def tell(self, action: Action) -> None:
        """Tell the referee of something that is not sent, and hear the server if the referee then expects anything."""
        self.monitor.act(action, self._hearing.now)
        self._hearing.listen()

    def _connect(self, name: str) -> None:
        """A client that connects again closes its last connection."""
        if earlier := self._hearing.clients.pop(name, None):
            earlier.connection.close(reset=False)
        try:
            self._hearing.clients[name] = self.session.connect(name)
        except Breach as breach:
            if self.session.suite.judges_client and not self.session.clients:  # as a server that never listens
                raise NoStart(breach.symptom, breach.evidence) from None
            expected = self.monitor.expects()
            rule = expected.rule if expected and expected.rule else self.session.suite.rules[0]
            crashed = breach.symptom is Symptom.DIED and self.session.server.status
            symptom = frozenset({symptoms.DIED if crashed else symptoms.REFUSED})
            if not expected or expected.rule:
                self._hearing.raise_for(Objection(rule, breach.evidence.message, symptom=symptom))

    def pause(self, seconds: float = 0.0) -> None:
        """Let that time pass by the clock and the server come to rest, and then hear what it has done."""
        self.session.pause(seconds)
        self.session.server.clock.settle()
        self.drain()

    def drain(self) -> None:
        """Hear what the server has done unasked, without waiting."""
        self._hearing.drain()
        self._hearing.listen()

    def restart(self) -> None:
        """Stop the server politely, and start it again with the files that it has written. The referee stays."""
        if not self._relaunch:
            raise Untestable("A server can be restarted only in a check that has a launch of its own.")
        earlier = self.session
        earlier.close()
        earlier.server.tree.stop(grace=1)
        self._attach(self._relaunch())
        self.session.events[:0], self.session.moves = earlier.events, earlier.moves

    def needs_room(self, has_room: bool) -> None:
        """Without room, a check that follows others in a shared game is given a new one."""

    def finish(self, ending: Callable[[], object]) -> None:
        """Bring the game to its end by calling `ending`. Of the checks that share a game, only the last does."""
        ending()

    def end(self) -> None:
        """Hear what is still expected. The engine does this after every check."""
        self._hearing.listen()
