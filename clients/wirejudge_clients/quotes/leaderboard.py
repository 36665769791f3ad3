"""A leaderboard of any shape, as entries, totals and lines to show."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

_SHOWN = 20
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def _entries(board: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each name with its points, or each line of a text with None."""
    if isinstance(board, str) and board.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            board = json.loads(board)
    if not isinstance(board, dict | list) or depth > 5:
        yield from ((line, None) for line in str(board).strip().splitlines())
        return
    fields: dict[Any, Any] = board if isinstance(board, dict) else dict(enumerate(board))
    plain = {str(key).lower(): value for key, value in fields.items() if not isinstance(value, dict | list)}
    texts = {key: value for key, value in plain.items() if isinstance(value, str) and not _NUMBER.fullmatch(value)}
    numbers = {key: value for key, value in plain.items() if key not in texts}
    if texts and numbers and (len(texts) == 1 or isinstance(board, dict)):  # one entry, in named or placed fields
        yield _likeliest(texts, "name|player|user"), _likeliest(numbers, "point|score|total")
        return
    for key, value in fields.items():
        inner = [*value.values()] if isinstance(value, dict) else value if isinstance(value, list) else [value]
        if isinstance(board, dict) and inner and all(_NUMBER.fullmatch(str(each)) for each in inner):
            yield key, _likeliest(value, "point|score|total") if isinstance(value, dict) else inner[-1]
        elif isinstance(board, dict) and isinstance(value, str) and len(texts) > 1 and not key.isdecimal():
            yield f"{key} {value}", None
        else:
            yield from _entries(value, depth + 1)


def _likeliest(fields: dict[str, Any], keys: str) -> Any:
    return next((value for key, value in fields.items() if re.search(keys, key.lower())), [*fields.values()][-1])


def total(boards: Sequence[Any], name: str) -> int | None:
    """A name's points: the first number after it, in the first entry that has one."""
    text = "\n".join(f"{who} {'' if points is None else points}" for each in boards for who, points in _entries(each))
    text += "\n" + json.dumps(boards)  # for a shape that has been misread
    found = re.search(rf"{re.escape(name)}(?![A-Za-z])[^\d\n]{{0,40}}?(-?\d{{1,9}})", text, re.IGNORECASE)
    return int(found[1]) if found else None


def lines(board: Any, own: str) -> list[str]:
    """The best, and the player's own entry wherever it is. They are not yet safe to show."""
    entries = list(_entries(board))
    if isinstance(board, str) and all(points is None for _, points in entries):
        return [line for line, _ in entries[: 5 * _SHOWN]]
    if all(isinstance(points, int | float) for _, points in entries):
        entries.sort(key=lambda entry: -entry[1])
    kept = [(at, *entry) for at, entry in enumerate(entries, 1) if at <= _SHOWN or entry[0] == own][: _SHOWN + 1]
    width = min(24, max((len(name) for _, name, _ in kept), default=0))
    shown = [f"{at:3}. {name:{width}} {'' if points is None else points!s:>5}".rstrip() for at, name, points in kept]
    return shown + [f"     and {len(entries) - len(kept):,} more"] * (len(entries) > len(kept))
