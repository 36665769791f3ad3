"""The patterns of a protocol in format 2. docs/transcripts.md describes them.

A pattern is first multiplied out into one for each of its choices. Each of those is cut into fields, as the message is,
and the fields are compared in turn, or in any order between `{` and `}`. RESP, HTTP and IRC cut their messages in
their own ways, and share the rest.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from wirejudge.spec.pattern import Difference, fits
from wirejudge.spec.quoting import ESCAPE, QUOTED, escape, meaning
from wirejudge.text import clip, count, from_wire, to_wire

PLACEHOLDER = re.compile(r"\{((?:file|size|filler):[^{}]+|[A-Za-z_]\w*)\}")
CHOICES = 1024
_PIECE = re.compile(rf"{ESCAPE}|(\*)|{PLACEHOLDER.pattern}|([^\\*{{]+|.)", re.DOTALL)
_TOKEN = re.compile(rf"~?{QUOTED}(?![^ ])|(?:\{{(?:file|size):[^{{}}]+\}}|[^ \\]|\\.?)+", re.DOTALL)
_REST = re.compile(r"\.\.\.|\{([A-Za-z_]\w*)\.\.\.\}")
_SPECIAL = re.compile(r"[*|]|\{(?=\w+[}:.])|(?<![^ ])(?:~|\.(?=\.\.)|[{}](?![^ ]))")


class Field(NamedTuple):
    column: int
    text: str


def words(text: str, start: int = 0) -> list[Field]:
    return [Field(start + found.start(), found[0]) for found in re.finditer(r"[^ ]+", text)]


def tokens(pattern: str) -> list[str]:
    return _TOKEN.findall(pattern)


def exactly(text: str) -> str:
    """The part of a pattern that stands for just this text."""
    return _SPECIAL.sub(r"\\\g<0>", escape(text))


@lru_cache(maxsize=512)
def choices(pattern: str) -> tuple[str, ...]:
    """One pattern for each way of choosing in its `(a|b)`. Brackets with no bar between them are ordinary text."""
    groups: list[list[int]] = []
    for mark in re.finditer(r"\\.|[()|]", pattern, re.DOTALL) if "|" in pattern else ():
        if mark[0] == "(":
            groups.append([mark.start()])
        elif mark[0] == "|" and groups:
            groups[-1].append(mark.start())
        elif mark[0] == ")" and groups and len(cuts := groups.pop()) > 1:
            found: dict[str, None] = {}
            for start, end in zip(cuts, [*cuts[1:], mark.start()], strict=True):
                found |= dict.fromkeys(choices(pattern[: cuts[0]] + pattern[start + 1 : end] + pattern[mark.end() :]))
                if len(found) > CHOICES:
                    raise ValueError(f"this has more than {CHOICES:,} ways to choose")
            return tuple(found)
    return (pattern,)


def filled(text: str, values: Callable[[str], str | None], spell: Callable[[str], str] = str) -> str:
    """With each placeholder replaced that has a value. Other braces stay as they are."""
    return PLACEHOLDER.sub(lambda found: found[0] if (value := values(found[1])) is None else spell(value), text)


def agreeing(sequences: Sequence[Sequence[object]]) -> int:
    """For how many items from their start they are all alike."""
    parting = (at for at, items in enumerate(zip(*sequences, strict=False)) if len(set(items)) > 1)
    return next(parting, min(map(len, sequences)))


def unlike(wanted: str, got: str) -> str:
    """How two texts differ. Long ones are shown from where they part."""
    if max(len(wanted), len(got)) <= 100:
        return f"expected '{wanted}', got '{got}'"
    ours, theirs = (to_wire(each[1:-1] if wanted[:1] == got[:1] == '"' else each) for each in (wanted, got))
    same = agreeing([ours, theirs])
    shown = [f'"{escape(from_wire(each[same : same + 20]))}"' if each[same:] else "the end" for each in (ours, theirs)]
    sizes = f"expected {count(len(ours), 'byte')}, got {len(theirs):,}. " * (len(ours) != len(theirs))
    return f"{sizes}After {count(same, 'right byte')}: expected {shown[0]}, got {shown[1]}"


class Text:
    """For lines. `constants` gives what `{file:PATH}` and its like stand for, or raises ValueError."""

    def __init__(self, constants: Callable[[str], str | None] = lambda name: None) -> None:
        self.constants = constants

    def validate(self, pattern: str) -> None:
        for choice in choices(pattern):
            self._split(choice, {})
            wanted = tokens(choice)
            marks = "".join(token.lstrip(":") for token in wanted if token in ("{", ":{", "}"))
            if marks.replace("{}", ""):
                raise ValueError("each { needs its }, with spaces around both, as in: { ann bob }")
            self._validate(choice, wanted)

    def _validate(self, pattern: str, wanted: list[str]) -> None:
        for place, token in enumerate(wanted, 1):
            if token.lstrip("~").startswith('"') and (place < len(wanted) or not re.fullmatch(f"~?{QUOTED}", token)):
                raise ValueError('a text in quotes must be closed, and end the pattern. For a quote itself, write \\"')

    def literal(self, text: str) -> str:
        return exactly(text) if text.isprintable() and text == " ".join(text.split()) else f'"{exactly(text)}"'

    def fill(self, text: str, captures: Mapping[str, str]) -> str:
        return filled(text, lambda name: captures.get(name, self.constants(name)), self._spell)

    def _spell(self, value: str) -> str:
        """A value as it stands in a message that is to be sent."""
        return value

    def compare(self, pattern: str, message: str, captures: dict[str, str], /) -> Difference | None:
        """Where a message departs from the choice that it follows furthest. Only a match adds to `captures`."""
        found = []
        for choice in choices(pattern):
            if not (difference := self._compare(choice, message, taken := dict(captures))):
                captures.update(taken)
                return None
            found.append(difference)
        furthest = [each for each in found if each.column == max(other.column for other in found)]
        if len(set(furthest)) > 1:
            return Difference(furthest[0].column, f"expected this to match: {clip(pattern, 200)}")
        return furthest[0]

    def _compare(self, pattern: str, message: str, captures: dict[str, str]) -> Difference | None:
        wanted, fields = tokens(pattern), words(message)
        if wanted and wanted[-1].lstrip("~").startswith('"'):
            before = sum(token not in ("{", "}") for token in wanted[:-1])
            if before <= len(fields):
                start = fields[before - 1].column + len(fields[before - 1].text) + 1 if before else 0
                fields[before:] = [Field(start, f'"{message[start:]}"')]
        return self._fields(wanted, fields, len(message), captures)

    def _split(self, token: str, captures: Mapping[str, str]) -> tuple[list[str], list[str]]:
        """The fixed texts, and between each two the name of a wildcard: '' for a star."""
        texts, names = [list[str]()], list[str]()
        for code, star, name, plain in _PIECE.findall(token):
            value = captures.get(name, self.constants(name)) if name else None
            if star or (name and value is None):
                names.append(name)
                texts.append([])
            else:
                texts[-1].append(meaning(code) if code.isalnum() else value or code or plain)
        return [from_wire(to_wire("".join(parts))) for parts in texts], names

    def _field(self, token: str, field: Field, captures: dict[str, str]) -> Difference | None:
        texts, names = self._split(token.removeprefix("~"), captures)
        fold = str.lower if token.startswith("~") else str
        if fits([fold(text) for text in texts], names, fold(field.text), captures):
            return None
        if names:
            return Difference(field.column, f"expected '{clip(token, 100)}', got '{clip(field.text, 100)}'")
        return Difference(field.column, unlike(texts[0], field.text))

    def _fields(self, wanted: list[str], fields: list[Field], end: int, captures: dict[str, str]) -> Difference | None:
        """`end` is the column after the last field."""
        at = place = 0
        while place < len(wanted):
            token, column = wanted[place], fields[at].column if at < len(fields) else end
            if place == len(wanted) - 1 and (rest := _REST.fullmatch(token)):
                text = " ".join(field.text for field in fields[at:])
                is_other = rest[1] and captures.setdefault(rest[1], text) != text
                return Difference(column, unlike(captures[rest[1]], text)) if is_other else None
            if token == "{" and "}" in wanted[place:]:
                close = wanted.index("}", place)
                members, after = wanted[place + 1 : close], sum(t not in ("{", "}", "...") for t in wanted[close:])
                size = len(members) if "..." in wanted[close:] and "..." not in members else len(fields) - at - after
                difference = self._in_any_order(members, fields[at : at + max(0, size)], column, captures)
                at, place = at + max(0, size), close + 1
            elif at < len(fields):
                difference, at, place = self._field(token, fields[at], captures), at + 1, place + 1
            else:
                return Difference(end, f"expected '{clip(' '.join(wanted[place:]), 100)}' to follow")
            if difference:
                return difference
        surplus = clip(" ".join(field.text for field in fields[at:]), 100)
        return Difference(fields[at].column, f"expected nothing more, got '{surplus}'") if fields[at:] else None

    def _in_any_order(
        self, members: Sequence[str], fields: Sequence[Field], column: int, captures: dict[str, str]
    ) -> Difference | None:
        """Gives each member a field of its own, moving earlier members to other fields where that helps."""
        named = [member for member in members if member != "..."]
        able = [[at for at, f in enumerate(fields) if not self._field(each, f, dict(captures))] for each in named]
        holder: dict[int, int] = {}

        def seat(member: int, tried: set[int]) -> bool:
            for at in (at for at in able[member] if at not in tried):
                tried.add(at)
                if at not in holder or seat(holder[at], tried):
                    holder[at] = member
                    return True
            return False

        for member in (member for member in range(len(named)) if not seat(member, set())):
            return Difference(column, f"expected '{clip(named[member], 100)}' among these")
        for field in (field for at, field in enumerate(fields) if at not in holder and "..." not in members):
            return Difference(field.column, f"did not expect '{clip(field.text, 100)}' among these")
        return next(filter(None, (self._field(named[holder[at]], fields[at], captures) for at in holder)), None)
