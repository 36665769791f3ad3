"""What a transcript expects of a line, in the built-in protocols and those of format 1.

Fields are compared one by one, so the number of spaces between them does not matter. `*` stands for any
text within a field, a last `...` for any further fields, and `{name}` for a text that must be the same
wherever that name is used. `{name...}` does the same for the rest of the line. A backslash makes the
next character literal.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

_PIECE = re.compile(r"\\(.)|(\*)|\{([A-Za-z_]\w*)\}|(.)", re.DOTALL)
_REST = re.compile(r"\.\.\.|\{([A-Za-z_]\w*)\.\.\.\}")
_FIELD = re.compile(r"[^ ]+")


@dataclass(frozen=True)
class Difference:
    column: int
    message: str


class Patterns(Protocol):
    """This module, `json_pattern`, or a `text_pattern.Text`."""

    def validate(self, pattern: str) -> None: ...
    def literal(self, text: str) -> str: ...
    def fill(self, text: str, captures: Mapping[str, str]) -> str: ...
    def compare(self, pattern: str, message: str, captures: dict[str, str], /) -> Difference | None: ...


def literal(text: str) -> str:
    """The pattern that matches just this text."""
    return re.sub(r"[\\*]|\{(?=[A-Za-z_]\w*(\.\.\.)?\})|(?<![^ ])\.(?=\.\.)", r"\\\g<0>", text)


def fill(text: str, captures: Mapping[str, str]) -> str:
    """Put captured texts into a line that is to be sent. Other braces stay as they are."""
    return re.sub(r"\{([A-Za-z_]\w*)\}", lambda found: captures.get(found[1], found[0]), text)


def validate(pattern: str) -> None:
    """Any text is a pattern."""


def _split(pattern: str, captures: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The fixed texts, and between each two the name of a wildcard: '' for a star."""
    texts, names = [""], list[str]()
    for escaped, star, name, plain in _PIECE.findall(pattern):
        if star or (name and name not in captures):
            names.append(name)
            texts.append("")
        else:
            texts[-1] += captures[name] if name else escaped or plain
    return texts, names


def _spans(texts: list[str], names: list[str], field: str) -> list[str] | None:
    """What each wildcard stands for, the earlier ones taking as much as they can.

    Placing each fixed text as far right as it goes needs no second try, where a regular expression would backtrack.
    """
    if not names:
        return [] if field == texts[0] else None
    if not field.startswith(texts[0]) or not field.endswith(texts[-1]):
        return None
    end, spans = len(field) - len(texts[-1]), list[str]()
    for place in reversed(range(len(names))):
        text, limit = texts[place], end - bool(names[place])
        start = field.rfind(text, len(texts[0]), limit) if place else 0
        if start < 0 or start + len(text) > limit:
            return None
        spans.append(field[start + len(text) : end])
        end = start
    return spans[::-1]


def matches(pattern: str, field: str, captures: dict[str, str]) -> bool:
    """Whether one piece of text matches, spaces and all. If so, that adds to `captures`."""
    return fits(*_split(pattern, captures), field, captures)


def fits(texts: list[str], names: list[str], field: str, captures: dict[str, str]) -> bool:
    """The same, for fixed texts with the name of a wildcard between each two: '' for a star."""
    if (spans := _spans(texts, names, field)) is None:
        return False
    found = {name: span for name, span in zip(names, spans, strict=True) if name}
    if any(found.get(name, span) != span for name, span in zip(names, spans, strict=True)):
        # A new name that comes twice in one field does need other tries.
        wild = (f"(?P={n})" if n in names[:at] else f"(?P<{n}>.+)" for at, n in enumerate(names))
        parts = (
            (part if name else ".*") + re.escape(text) for part, name, text in zip(wild, names, texts[1:], strict=True)
        )
        if not (tried := re.fullmatch(re.escape(texts[0]) + "".join(parts), field, re.DOTALL)):
            return False
        found = tried.groupdict()
    captures.update(found)
    return True


def compare(pattern: str, line: str, captures: dict[str, str]) -> Difference | None:
    """Where `line` first departs from `pattern`. Only a match adds to `captures`."""
    line = line.rstrip("\r")
    wanted, fields, taken = _FIELD.findall(pattern), list(_FIELD.finditer(line)), dict(captures)
    rest = _REST.fullmatch(wanted[-1]) if wanted else None
    if rest:
        wanted.pop()
    for want, field in zip(wanted, fields, strict=False):
        if not matches(want, field[0], taken):
            return Difference(field.start(), f"expected '{fill(want, taken)}', got '{field[0]}'")
    if len(fields) < len(wanted):
        return Difference(len(line), f"expected '{fill(' '.join(wanted[len(fields) :]), taken)}' to follow")
    surplus = fields[len(wanted) :]
    column, text = surplus[0].start() if surplus else len(line), " ".join(field[0] for field in surplus)
    if not rest and surplus:
        return Difference(column, f"expected the line to end, got '{text}'")
    if rest and rest[1] and taken.setdefault(rest[1], text) != text:
        return Difference(column, f"expected '{taken[rest[1]]}', got '{text}'")
    captures.update(taken)
    return None
