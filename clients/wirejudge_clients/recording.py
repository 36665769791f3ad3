"""A game as a transcript."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from wirejudge.spec import transcript
from wirejudge.spec.event import Kind
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import clip, from_wire, printable

if TYPE_CHECKING:
    from wirejudge_clients.table import Seat, Table

VERBS = {Kind.CONNECT: Verb.CONNECT, Kind.LEAVE: Verb.LEAVE, Kind.RESET: Verb.RESET, Kind.CLOSED: Verb.CLOSED}


class Labels:
    """Gives each client a label of its own that a transcript can hold."""

    def __init__(self) -> None:
        self._taken = {"server", "model"}

    def new(self, name: str) -> str:
        stem = name if re.fullmatch(r"\w{1,20}", name, re.ASCII) else "Player"
        label = next(each for n in itertools.count(1) if (each := f"{stem}-{n}" if n > 1 else stem) not in self._taken)
        self._taken.add(label)
        return label


def saying(label: str, seat: Seat, message: str) -> Step:
    if message.isprintable() and message == message.strip():
        return Step(Verb.SAY, (label,), message)
    return Step(Verb.WRITE, (label,), from_wire(seat.link.encode(message)))


def objections(table: Table, at: int) -> list[str]:
    """Comments on what the model had against one event."""
    text = clip(table.events[at].text, 200)
    return [
        f"The server sent '{text}', which breaks {each.rule.id}: {each.message}"
        for each in table.objections
        if (len(table.events) - 1 if each.event is None else each.event) == at
    ]


def write(table: Table, args: Sequence[str], script: Iterable[Step | str]) -> str:
    """A string in the script is a comment."""
    parts = [f"# A recorded game of {printable(table.request.suite.name)}\n", transcript.write(args, ())]
    for _, group in itertools.groupby(script, type):
        items = list(group)
        parts += [f"# {printable(item)}\n" for item in items if isinstance(item, str)]
        parts.append(transcript.write((), (item for item in items if isinstance(item, Step))))
    return "".join(parts)


def verbatim(table: Table) -> str:
    """Just what this terminal did and saw. A line that the model objected to is left as a comment."""
    labels = Labels()
    seats = {seat.id: (labels.new(seat.name), seat) for seat in table.seats}
    script: list[Step | str] = []
    for at, event in enumerate(table.events):
        if event.client not in seats:
            continue
        label, seat = seats[event.client]
        if comments := objections(table, at):
            script += comments
            if table.request.suite.extra_text(event.text):
                continue
        if event.kind is Kind.SEND:
            script.append(saying(label, seat, event.text))
        elif event.kind is Kind.WRITE:
            script.append(Step(Verb.WRITE, (label,), event.text))
        elif event.kind is Kind.RECEIVE:
            if table.request.suite.ignores(event.text):
                continue
            patterns = table.request.suite.patterns
            literal = "".join(c if c.isprintable() else "*" for c in patterns.literal(event.text))
            anything = "*" if table.request.suite.json else "..."
            script.append(Step(Verb.EXPECT, (label,), anything if comments else literal.strip()))
        else:
            script.append(Step(VERBS[event.kind], (label,)))
    return write(table, table.request.args, script)
