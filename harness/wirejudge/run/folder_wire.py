"""The keys of protocol.toml that say how messages are cut, compared and waited for."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from wirejudge.process.clock import DEADLINES
from wirejudge.spec.framing import Framing, JsonStream, LengthPrefix, Lines
from wirejudge.spec.http import Http, HttpPatterns, Requests
from wirejudge.spec.irc import Irc, IrcPatterns
from wirejudge.spec.resp import Resp, RespPatterns
from wirejudge.spec.strict import TextLines
from wirejudge.spec.suite import Suite
from wirejudge.spec.text_pattern import Text
from wirejudge.spec.unasked import Unasked
from wirejudge.toml_file import TomlTable

FORMAT = 2


@dataclass(frozen=True)
class _Wire:
    framing: Callable[[], Framing]
    patterns: type[Text] | None = Text
    """None for JSON."""
    requests: Callable[[], Framing] | None = None
    format: int = 1
    """The first that has it."""


FRAMINGS = {
    "lines": _Wire(Lines),
    "crlf": _Wire(TextLines, format=2),
    "length": _Wire(LengthPrefix),
    "json": _Wire(JsonStream, None),
    "json-lines": _Wire(partial(Lines, 1 << 20), None),
    "json-length": _Wire(LengthPrefix, None),
    "resp": _Wire(Resp, RespPatterns, partial(Resp, requests=True), 2),
    "http": _Wire(Http, HttpPatterns, Requests, 2),
    "irc": _Wire(Irc, IrcPatterns, TextLines, 2),
}


@contextlib.contextmanager
def validating(table: TomlTable, key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise table.error(key, str(error)) from None


def patterns_at(table: TomlTable, key: str, suite: Suite[Any]) -> tuple[str, ...]:
    with validating(table, key):
        for pattern in table.texts(key):
            suite.patterns.validate(pattern)
    return table.texts(key)


def set_wire(suite: Suite[Any], top: TomlTable) -> None:
    name = top.choice("framing", FRAMINGS, "lines")
    wire = FRAMINGS[name]
    suite.format = top.whole("format", wire.format, wire.format, FORMAT)
    suite.framing, suite.json, suite.requests = wire.framing, not wire.patterns, wire.requests
    if suite.format > 1:
        suite.language = wire.patterns(suite.constants) if wire.patterns else None
        suite.framing = partial(TextLines, b"\n") if name == "lines" else wire.framing
    deadlines = top.table("deadlines")
    deadlines.only(DEADLINES)
    suite.deadlines = {key: deadlines.number(key, 0, positive=True, most=600) for key in deadlines}
    if "unasked" in top:
        unasked = top.table("unasked")
        unasked.only(("ignore", "answer"))
        answers = unasked.table("answer")
        for pattern in answers:
            with validating(answers, pattern):
                suite.patterns.validate(pattern)
        replies = {pattern: answers.text(pattern, "") for pattern in answers}
        suite.unasked = Unasked(suite.patterns, patterns_at(unasked, "ignore", suite), replies)
