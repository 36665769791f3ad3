"""Taking steps on a correct server, and noting what comes back after each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from wirejudge.process.clock import REPLY, Patience
from wirejudge.solution.loosening import renamed, renamings
from wirejudge.spec.strict import Framed, TextLines
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import from_wire, to_wire
from wirejudge.wire import expecting
from wirejudge.wire.client import Client
from wirejudge.wire.replay import Replay
from wirejudge.wire.session import Session

_LULL = Patience(idle=0.1, cpu=REPLY.cpu)
_MESSAGES = 20_000


@dataclass
class Observation:
    """Steps as a transcript has them, except that each `<` and `reads` holds just what came."""

    steps: list[Step] = field(default_factory=list)
    chosen: Mapping[str, str] = field(default_factory=dict)
    """What we chose for this launch, such as the port, by its placeholder."""


class Observer:
    def __init__(self, session: Session, recorded: Sequence[Step] = ()) -> None:
        """Where an id comes in place of one that `recorded` expects, later steps send the new one."""
        self._session = session
        self._replay = Replay(session, "", object, lambda breach, rule: None)
        self.seen = Observation(chosen={"port": str(session.address.port), **session.captures})
        self._recorded: dict[str, list[str]] = {}
        for step in (step for step in recorded if step.verb is Verb.EXPECT):
            for name in step.clients:
                self._recorded.setdefault(name, []).append(step.text)
        self._renamings: dict[str, str] = {}
        self._gone: set[str] = set()

    def is_connected(self, name: str) -> bool:
        return name in self._replay.clients and name not in self._gone

    @property
    def _present(self) -> list[Client]:
        return [client for name, client in self._replay.clients.items() if name not in self._gone]

    def take(self, step: Step) -> None:
        if step.verb in (Verb.SAY, Verb.WRITE):
            step = replace(step, text=renamed(step.text, self._renamings))
        self._gone -= set(step.clients)
        self._gone |= set(step.clients) if step.verb in (Verb.LEAVE, Verb.RESET) else set()
        self._replay.take(step)
        self.seen.steps.append(step)

    def listen(self, *, patiently: bool = False) -> bool:
        """Note what comes until the server rests, and say whether anything did. What is late goes to a later step."""
        before, session = len(self.seen.steps), self._session
        while len(self.seen.steps) < _MESSAGES and self._present:
            count = len(self.seen.steps)
            if patiently or count == before or any(each.connection.framing.pending for each in self._present):
                session.wait(lambda: any(map(self._has_news, self._present)), _LULL)
                is_late = not any(map(self._has_news, self._present))
            else:
                is_late = False
            session.server.clock.settle()
            for client in self._present:
                while self._has_news(client) and client.name not in self._gone:
                    self._hear(client)
                if is_late and client.connection.framing.pending and type(client.connection.framing) is TextLines:
                    self._read(client, len(client.connection.framing.pending))
            if len(self.seen.steps) == count and (
                is_late or not any(c.connection.framing.pending for c in self._present)
            ):
                break
        if len(self.seen.steps) >= _MESSAGES:
            raise self._present[0].wrong(f"more than {_MESSAGES:,} messages have come in this game")
        return len(self.seen.steps) > before

    def follow(self, guide: Observation) -> None:
        """Take the steps of an earlier launch, and wait for as many messages after each as came then."""
        for step in guide.steps:
            client = self._replay.clients.get(step.clients[0]) if step.clients else None
            if client and step.verb is Verb.READ:
                self._read(client, len(to_wire(step.text)))
            elif client and step.verb in (Verb.EXPECT, Verb.CLOSED):
                self._hear(client)
            else:
                self.take(step)

    def hear(self, name: str) -> None:
        """Give a message that is likely to come the time to do so."""
        if self.is_connected(name):
            client = self._replay.clients[name]
            if not self._session.wait(lambda: self._has_news(client)):
                self._hear(client)

    def _has_news(self, client: Client) -> bool:
        client.drop_unasked()
        return client.connection.has_news

    def _hear(self, client: Client) -> None:
        connection = client.connection
        self._session.wait(lambda: self._has_news(client))
        first = connection.inbox[0] if connection.inbox else None
        if type(connection.framing) is TextLines and isinstance(first, Framed) and first.flaws:
            self._read(client, len(first.wire))  # data with a line feed in it
        elif first is None and connection.ended and not connection.framing.pending:
            self._gone.add(client.name)
            self.seen.steps.append(Step(Verb.CLOSED, (client.name,)))
        elif first is None and connection.ended and type(connection.framing) is TextLines:
            self._read(client, len(connection.framing.pending))
        else:
            message = client.receive()
            self.seen.steps.append(Step(Verb.EXPECT, (client.name,), message))
            if earlier := self._recorded.get(client.name):
                self._renamings |= renamings(earlier.pop(0), self._session.suite.patterns.literal(message))

    def _read(self, client: Client, size: int) -> None:
        self.seen.steps.append(Step(Verb.READ, (client.name,), from_wire(expecting.read(client, size, None))))
