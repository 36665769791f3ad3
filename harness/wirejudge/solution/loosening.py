"""One pattern for the messages that several launches sent at the same point of a game. No I/O.

Each message becomes the pattern that matches just it, and those are compared word by word. A word that differs becomes
a star, or a capture if it comes again. Dates and times become stars even where they agree, as the launches are only
moments apart.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from wirejudge.spec.pattern import Patterns
from wirejudge.spec.text_pattern import agreeing

Column = tuple[str, ...]
"""One word, as each launch had it."""
_WORD = re.compile(r"\\x[0-9a-f]{2}|\\.|\w[\w-]*|.", re.DOTALL)
_CALENDAR = "Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_DATE_PART = rf"(?:(?:{_CALENDAR})[a-z]{{0,6}}|\d{{1,9}}|at|T|Z|[A-Z]{{2,3}}T|UTC|[AP]M)"
_DATE = re.compile(rf"(?<![\w\\]){_DATE_PART}(?:[ ,./:+-]{{0,2}}{_DATE_PART})*+")
_EPOCH = re.compile(r"(?<!\w)\d{10}(?:\d{3})?(?:\.\d+)?(?!\w)")
_LONGEST = 20_000
"""A longer message is taken for the content of a file, whose dates stay as they are."""


def renamings(old: str, new: str) -> dict[str, str]:
    """The ids by which two patterns differ."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return {one: other for one, other in pairs if one != other and len(one) > 3 and one[0] != "\\"}


def renamed(text: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\w[\w-]*", lambda word: names.get(word[0], word[0]), text) if names else text


def undated(pattern: str, year: int, now: float) -> str:
    def date(found: re.Match[str]) -> str:
        has_clock, has_year = re.search(r"\d:\d\d:\d\d", found[0]), str(year) in found[0] and not found[0].isdecimal()
        is_calendar = has_year and re.search(rf"{_CALENDAR}|\d[-/.]\d+[-/.]\d", found[0])
        return re.sub(r"[^ ]+", "*", found[0]) if has_clock or is_calendar else found[0]

    if len(pattern) > _LONGEST:
        return pattern
    return _EPOCH.sub(lambda n: "*" if abs(int(n[0][:10]) - now) < 86400 else n[0], _DATE.sub(date, pattern))


def columns(literals: Sequence[str]) -> list[Column] | None:
    """None if they do not have equally many words."""
    if len(set(literals)) == 1:
        return [tuple(literals)]
    words = [_WORD.findall(each) for each in literals]
    return list(zip(*words, strict=True)) if len(set(map(len, words))) == 1 else None


def _candidates(literals: Sequence[str], names: Mapping[Column, str]) -> Iterator[str]:
    if found := columns(literals):
        yield "".join(each[0] if len(set(each)) == 1 else names.get(each, "*") for each in found)
    words = [_WORD.findall(each) for each in literals]
    head = words[0][: agreeing(words)]
    tail = words[0][len(words[0]) - agreeing([each[len(head) :][::-1] for each in words]) :]
    yield "".join([*head, "*", *tail])
    yield "".join(head).rpartition(" ")[0] + " ..."
    yield from ("".join(head).partition(" ")[0], "...", "*")


def loosest_needed(
    patterns: Patterns, messages: Sequence[str], literals: Sequence[str], names: Mapping[Column, str]
) -> str:
    """The tightest pattern that all the messages match."""

    def fits(pattern: str) -> bool:
        try:
            patterns.validate(pattern)
        except ValueError:
            return False
        return pattern.isprintable() and not any(patterns.compare(pattern, each, {}) for each in messages)

    return next(filter(fits, map(str.strip, _candidates(literals, names))), "...")
