"""Drawing games from a vocabulary, and playing one on the solution."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st

from wirejudge.explore.generate import examples
from wirejudge.solution.observing import Observer
from wirejudge.spec import transcript
from wirejudge.spec.suite import Suite
from wirejudge.spec.text_pattern import PLACEHOLDER
from wirejudge.spec.transcript import Step, Verb
from wirejudge.spec.vocabulary import JOINED, LEAVE, SPLIT, Shape, Topic, Vocabulary
from wirejudge.text import from_wire, to_wire

TURNS = 60
_CLIENTS = ("Ann", "Bob", "Cat", "Dan")


@dataclass(frozen=True)
class Turn:
    client: str
    rule: str
    """The id of the rule that the shape belongs to."""
    shape: Shape
    values: tuple[str, ...]
    """One for each of the shape's placeholders."""
    delivery: str = ""
    cut: int = 0
    """Where it is split, counted back from its end."""


@dataclass(frozen=True)
class Game:
    topic: Topic
    company: tuple[Topic, ...]
    """The earlier topics that it has too."""
    turns: tuple[Turn, ...]


def _names(shape: Shape) -> list[str]:
    return PLACEHOLDER.findall("\n".join(shape.messages))


def _games(vocabulary: Vocabulary, topic: Topic, *, plain: bool) -> st.SearchStrategy[Game]:
    """Each game keeps to a few of the values and topics, so that its turns meet. A `plain` one has fewest topics."""
    earlier = vocabulary.topics[: vocabulary.topics.index(topic)]

    @st.composite
    def games(draw: st.DrawFn) -> Game:
        chance = draw(st.randoms(use_true_random=True))  # lists that Hypothesis draws repeat themselves too much
        company = [each for each in earlier if each.rule.id in topic.rests_on or (not plain and chance.random() < 0.6)]
        if not any(each.shapes for each in (topic, *company)):
            company = [*earlier[:1], *company]
        for each in reversed(earlier):  # a topic's shapes include commands of those that it rests on
            company += [each] * (each not in company and any(each.rule.id in other.rests_on for other in company))
        company.sort(key=earlier.index)
        topics = [each for each in (*company, *[topic] * max(1, len(company) // 2)) if each.shapes]
        clients = _CLIENTS[: max(each.clients for each in (topic, *company))]
        delivery = ["", "", *(kind for each in (topic, *company) for kind in each.delivery)]
        values = {
            name: chance.sample(list(known), min(len(known), chance.choice([2, 2, 3, len(known)])))
            for name, known in vocabulary.values.items()
        }
        turns = []
        for own in (chance.choice(topics) for _ in range(TURNS)):
            declared = [each for each in own.shapes if each.is_declared]
            names = _names(shape := chance.choice(declared if declared and chance.random() < 0.85 else own.shapes))
            once = {name: chance.choice(known) for name, known in values.items() if f"size:{name}" in names}
            once |= {f"size:{name}": str(len(to_wire(value))) for name, value in once.items()}
            drawn = tuple(once.get(name, chance.choice(values.get(name, [""]))) for name in names)
            cut = chance.choice([1, 2, 3, chance.randrange(1, 1000)])
            turns.append(Turn(chance.choice(clients), own.rule.id, shape, drawn, chance.choice(delivery), cut))
        return Game(topic, tuple(company), tuple(turns))

    return games()


def draw(vocabulary: Vocabulary, topic: Topic, seed: int, *, plain: bool = False) -> Iterator[Game]:
    for batch in itertools.count():
        yield from examples(_games(vocabulary, topic, plain=plain), f"{seed} {topic.rule.id} {batch}")


def _steps(suite: Suite[Any], turn: Turn, client: str) -> list[Step]:
    assert suite.vocabulary
    known, drawn = suite.vocabulary.values, iter(enumerate(turn.values))
    values = {f"drawn{number}": value for number, value in enumerate(turn.values)}

    def numbered(found: re.Match[str]) -> str:
        number, value = next(drawn)
        if found[1].removeprefix("size:") not in known:
            return client.lower() if found[1] == "client" else found[0]
        return value if turn.shape.is_raw else f"{{drawn{number}}}"

    messages = [PLACEHOLDER.sub(numbered, each) for each in turn.shape.messages]
    if turn.shape.is_raw:
        return [Step(Verb.WRITE, (client,), messages[0])]
    messages = [suite.patterns.fill(each, values) if "{drawn" in each else each for each in messages]
    return [transcript.saying(client, message, suite.framing()) for message in messages]


def _as_one_write(suite: Suite[Any], steps: Sequence[Step]) -> bytes | None:
    """None if that would have to wait for the launch, which fills in the port."""
    if any(PLACEHOLDER.search(step.text) for step in steps):
        return None
    encode = suite.framing().encode
    return b"".join(encode(to_wire(each.text)) if each.verb is Verb.SAY else to_wire(each.text) for each in steps)


def play(suite: Suite[Any], turns: Sequence[Turn], observer: Observer) -> None:
    """After a turn that gets no reply, its client also takes the next. Another's could reach the server first."""
    assert suite.vocabulary
    waiting, holder = list(reversed(turns)), ""
    while waiting:
        turn = waiting.pop()
        client = holder or turn.client
        if not observer.is_connected(client):
            observer.take(Step(Verb.CONNECT, (client,)))
            observer.listen()
            for message in suite.vocabulary.opening:
                observer.take(Step(Verb.SAY, (client,), message.replace("{client}", client.lower())))
            observer.listen(patiently=True) if suite.vocabulary.opening else None
        steps = _steps(suite, turn, client)
        steps += _steps(suite, waiting.pop(), client) if turn.delivery == JOINED and waiting else []
        if turn.delivery in (SPLIT, JOINED) and (data := _as_one_write(suite, steps)):
            cut = -turn.cut % len(data) if turn.delivery == SPLIT else 0
            writes = [Step(Verb.WRITE, (client,), from_wire(part)) for part in (data[:cut], data[cut:]) if part]
            steps = [writes[0], Step(Verb.SETTLE), writes[1]] if cut else writes
        for step in steps:
            observer.take(step)
        holder = "" if observer.listen() else client
        if turn.delivery == LEAVE and not holder and observer.is_connected(client):
            observer.take(Step(Verb.LEAVE, (client,)))
            observer.take(Step(Verb.SETTLE))
            observer.listen()
