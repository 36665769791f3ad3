"""Picking a value out of a message: `PATH`, `PATH = PATTERN`, and either with `if PATH = PATTERN`.

A student may write these, so they are no regular expressions: matching takes time in proportion to the text.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

_FORM = re.compile(r"(?P<path>[^\s=]+)(?: *= *(?P<pattern>.*?))?(?: +if +(?P<other>[^\s=]+) *= *(?P<wanted>.*))?")
_LONGEST = 300


def match(pattern: str, text: str) -> str | None:
    """What `{it}` stands for, or else the whole text; None without a match. `*` is any text, and case is free."""
    pieces = re.split(r"(\*|\{it\})", pattern)
    found, at = text, 0
    for place in range(0, len(pieces), 2):
        last = place == len(pieces) - 1
        literal = re.compile(re.escape(pieces[place]) + r"\Z" * last, re.IGNORECASE)
        hit = literal.search(text, at) if place else literal.match(text)
        if not hit:
            return None
        if place and pieces[place - 1] == "{it}":
            found = text[at : hit.start()]
        at = hit.end()
    return found


def _follow(path: str, value: Any) -> Any:
    for key in filter(None, path.split(".")):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value)


@dataclass(frozen=True)
class Selector:
    path: str
    pattern: str | None = None
    condition: "Selector | None" = None

    @classmethod
    def parse(cls, text: str) -> "Selector":
        form = _FORM.fullmatch(text.strip()) if len(text) <= _LONGEST else None
        if not form:
            raise ValueError(
                f"write PATH or PATH = PATTERN, perhaps with 'if PATH = PATTERN', within {_LONGEST} characters"
            )
        return cls(form["path"], form["pattern"], cls(form["other"], form["wanted"]) if form["other"] else None)

    def __str__(self) -> str:
        return self.path + f" = {self.pattern}" * (self.pattern is not None)

    def pick(self, message: Any) -> Any:
        """None if the message does not have it."""
        value = _follow(self.path, message)
        if value is None or (self.condition and self.condition.pick(message) is None):
            return None
        return value if self.pattern is None else match(self.pattern, _text(value))


def first_pick(selectors: Iterable[Selector], message: Any) -> Any:
    """What the first selector that finds something finds, or else None."""
    return next((value for each in selectors if (value := each.pick(message)) is not None), None)
