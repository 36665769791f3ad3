"""The patterns of `screen shows`: words that must all be there, in any order and case, among any others."""

import re
from collections.abc import Sequence

from wirejudge.spec.text_pattern import choices


def _character(text: str, at: int) -> str:
    if text[at] in "* ":
        return r"\S*" if text[at] == "*" else r"\s+"
    may_be_spaced = text[at + 1 : at + 2] not in ("", "*", " ") and not text[at + 1].isdigit()
    return re.escape(text[at]) + " ?" * may_be_spaced


def _word(text: str) -> re.Pattern[str]:
    """It may be spaced out, as in `- o o -`, but is not a part of a longer word or number."""
    edges = [r"\d" if end.isdigit() else r"[^\W\d_]" if end.isalpha() else "" for end in (text[0], text[-1])]
    middle = "".join(_character(text, at) for at in range(len(text)))
    return re.compile(f"(?<!{edges[0]})" * bool(edges[0]) + middle + f"(?!{edges[1]})" * bool(edges[1]), re.IGNORECASE)


def _words(choice: str) -> list[re.Pattern[str]]:
    return [
        _word(" ".join((quoted or plain).split())) for quoted, plain in re.findall(r'" *([^" ][^"]*)"|(\S+)', choice)
    ]


def validate(pattern: str) -> None:
    if not all(map(_words, choices(pattern))):
        raise ValueError("name the words to look for, as in: screen shows (won|winner) 12")


def is_among(pattern: str, lines: Sequence[str]) -> bool:
    return any(all(any(map(word.search, lines)) for word in _words(choice)) for choice in choices(pattern))
