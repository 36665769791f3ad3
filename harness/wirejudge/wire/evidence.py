"""The log of a game as a report may show it: short, and safe on any terminal."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from wirejudge.spec.event import Event, Kind
from wirejudge.text import clip, count, printable

_EVENT_TEXT = 400
_FIRST_EVENTS, _LAST_EVENTS = 8, 72
_TALK = (Kind.SEND, Kind.WRITE, Kind.RECEIVE)


def excerpt(
    events: Sequence[Event], abridged: Callable[[str], str], column: int | None
) -> tuple[tuple[Event, ...], int | None]:
    """`column` is a place in the last event. It is returned as the place in what is shown of that."""
    if (hidden := len(events) - _FIRST_EVENTS - _LAST_EVENTS) > 1:
        events = [*events[:_FIRST_EVENTS], Event(Kind.GAP, text=count(hidden, "more event")), *events[-_LAST_EVENTS:]]
    events = [replace(each, text=abridged(each.text)) if each.kind in _TALK else each for each in events]
    shown = [replace(each, text=printable(clip(each.text, _EVENT_TEXT))) for each in events]
    if column is None:
        return tuple(shown), None
    text, start = events[-1].text, max(0, column - _EVENT_TEXT // 2)
    lead = "..." if start else ""
    shown[-1] = replace(events[-1], text=lead + printable(clip(text[start:], _EVENT_TEXT)))
    return tuple(shown), len(lead + printable(text[start:column]))
