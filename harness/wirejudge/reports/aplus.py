"""What an A+ grading container leaves in its feedback folder: points, an HTML fragment and an error mark."""

import math
from collections.abc import Iterable, Iterator
from html import escape

from wirejudge.reports import failure, terminal
from wirejudge.results import Result, Verdict
from wirejudge.text import clip, printable

FILES = _ERROR, _OUT, _POINTS = "submission-set-error", "out", "points"
LIMIT = 1 << 20
"""Bytes. A+ drops feedback of more than 9 MiB whole."""
_LEFT_OUT = "<p>The rest is left out, as it is too long.</p>\n"


def whole(score: float, full: float) -> int:
    """The nearest integer, except that rounding never gives full marks."""
    nearest = math.floor(score + 0.5)
    return min(nearest, math.ceil(full) - 1) if score < full else nearest


def points(result: Result) -> str:
    """A+ takes only digits, and rescales. So a maximum with a fraction is given in hundredths."""
    scale = 1 if result.max_score % 1 == result.manual_max % 1 == 0 else 100
    full = round(result.max_score * scale)
    earned = 0 if result.exit_status == 2 else whole(round(result.score * scale, 4), full)
    return f"{earned}/{max(1, full + round(result.manual_max * scale))}"


def element(tag: str, text: str) -> str:
    """One line of ASCII that starts with our tag, since A+ obeys lines such as `TotalPoints: 100`."""
    lines = (escape(printable(clip(line, 2000))) for line in clip(text, 20_000).split("\n"))
    return f"<{tag}>{'<br>'.join(lines)}</{tag}>\n".encode("ascii", "xmlcharrefreplace").decode()


def elements(result: Result) -> Iterator[str]:
    """The feedback, with what matters most first."""
    yield element("h4", failure.summary(result))
    if result.exit_status == 2:
        yield element("p", "This is a fault of the grader, not of your submission. Tell the course staff.")
        yield from (element("pre", error) for error in failure.errors(result))
        return
    if result.cut_short:
        yield element("p", "The run was cut short by its deadline. Rules that were not judged earn no points.")
    for text, is_heading in terminal.failures(result):
        yield element("h5" if is_heading else "pre", text.strip("\n"))
    rows = [
        f"{rule.verdict.upper():7} {rule.id} {failure.number(rule.points)}/{failure.number(rule.max_points)}  "
        f"{failure.remark(rule) or rule.title}"
        for rule in result.rules
        if rule.verdict is not Verdict.SKIPPED
    ]
    if rows:
        yield element("pre", "\n".join(rows))
    if untestable := failure.untestable_lines(result):
        yield element("pre", "\n".join(untestable))
    yield from (element("p", f"Note: {note}") for note in result.notes)


def fragment(parts: Iterable[str], limit: int = LIMIT) -> str:
    """As many whole elements as fit."""
    kept: list[str] = []
    room = limit - len(_LEFT_OUT)
    for part in parts:
        room -= len(part)
        if room < 0:
            return "".join([*kept, _LEFT_OUT])
        kept.append(part)
    return "".join(kept)


def render(result: Result) -> dict[str, str | None]:
    """Each file's content, or None if it must not exist. The order is safe to be killed in."""
    parts = list(elements(result))
    if result.manual_max and result.exit_status != 2:
        parts.insert(1, element("p", f"Staff give up to {failure.points(result.manual_max)} more."))
    files: dict[str, str | None] = {_OUT: fragment(parts), _POINTS: points(result)}
    return {_ERROR: "true", **files} if result.exit_status == 2 else {**files, _ERROR: None}
