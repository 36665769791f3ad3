"""Listings as a handout prints them, one for each player with `§` before input, merged into one game.

Nothing here knows a protocol. Of the orders that keep each listing's own, the plainest is taken: the one in which
most lines are shared, an answer follows its input, and nobody who has joined misses much.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from wirejudge.errors import UsageError
from wirejudge.spec.pattern import Patterns
from wirejudge.spec.quoting import quote
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import clip, printable

MOST_LINES, MOST_PLAYERS = 3000, 16
_BEAM, _NEARBY = 60, 20
# What an order costs for each thing that is odd about it.
_SPARE, _RACE, _AGAIN, _UNRELATED, _MISSED, _OUT_OF_TURN, _GONE = 10_000, 900, 500, 400, 300, 100, 1

_CODES = ("cp1252", "cp1251", "cp437", "cp850", "cp874", "mac_roman", "gbk")
_MARKS = {"§", "Ã\u201aÂ§", "ï¿½", "\ufffd", "\ufffd\ufffd", "\x15", "¤", "õ"} | {
    "§".encode().decode(c) for c in _CODES
}
_MARK = "|".join(sorted(_MARKS, key=len, reverse=True))
_FENCE = re.compile(r"(```+|~~~+)[\w-]*")
_NAMED = re.compile(r"\b(?:for|of) (?:the )?(?:user|player|client) [`*\"']*(\w[\w-]*)", re.IGNORECASE)
_HEADING = re.compile(r"[#* ]*(?:(?:user|player|client) )?(\w[\w-]*)[:* ]*", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    verb: Verb
    text: str
    place: str
    """As `file:line`."""

    @cached_property
    def words(self) -> list[str]:
        return re.findall(r"\w+", self.text)


@dataclass(frozen=True)
class Listing:
    label: str
    entries: tuple[Entry, ...]


def _is_caption(line: str, mark: str) -> bool:
    if re.match(mark, line):
        return False
    says_how = bool(re.search(rf"\binput\b.*(?:{mark})", line))
    return says_how or bool(_NAMED.search(line) and (line.endswith(":") or line.startswith("I/O")))


def _parts(lines: Sequence[str], mark: str) -> Iterator[tuple[str, list[int]]]:
    """Each listing's name, if its caption gives one, and the indices of its lines."""
    fenced = any(map(_FENCE.fullmatch, lines))
    inside = not fenced and not any(_is_caption(line, mark) for line in lines[: _first_input(lines, mark)])
    name, part = "", list[int]()
    for index, line in enumerate(lines):
        if _FENCE.fullmatch(line) or _is_caption(line, mark):
            if part:
                yield name, part
                name, part = "", []
            if _FENCE.fullmatch(line):
                inside = not inside
            else:
                name, inside = found[1] if (found := _NAMED.search(line)) else name, inside or not fenced
        elif line and fenced and not inside and not re.match(mark, line):
            name = found[1] if (found := _NAMED.search(line) or _HEADING.fullmatch(line)) else name
        elif line and (inside or fenced):
            if part and not fenced and _starts_another(lines, index, part, mark):
                yield name, part
                name, part = "", []
            part.append(index)
    if part:
        yield name, part


def _first_input(lines: Sequence[str], mark: str) -> int:
    return next((index for index, line in enumerate(lines) if re.match(mark, line)), len(lines))


def _starts_another(lines: Sequence[str], index: int, part: Sequence[int], mark: str) -> bool:
    """With no caption to go by: after a blank line, someone types a name that the lines so far have only heard of."""
    typed = re.fullmatch(rf"(?:{mark}) *(\w\w+)", lines[index])
    if lines[index - 1] or not typed or not typed[1].istitle():
        return False
    naming = [lines[earlier] for earlier in part if typed[1] in lines[earlier].split()]
    return not any(re.match(mark, line) for line in naming) and not set(naming).isdisjoint(lines[index:])


def read(text: str, path: str) -> list[Listing]:
    """The listings in one file, without the prose around them."""
    text = re.sub("[\ufeff\u200b\x1a\x0c]|ï»¿", "", text)
    lines = [re.sub("[\t\xa0]", " ", line).strip(" ") for line in text.split("\n")]
    if len(lines) > 4 * MOST_LINES:
        raise UsageError(f"{path}:{4 * MOST_LINES}: this is too long: listings may have {MOST_LINES:,} lines in all")
    mark = _MARK if _first_input(lines, _MARK) < len(lines) else r"\?\??(?= |$)"  # all that ASCII keeps of it
    parts = list(_parts(lines, mark))
    listings = []
    for name, part in parts:
        entries = [_entry(lines[index], mark, f"{path}:{index + 1}") for index in part]
        first = next((entry.text for entry in entries if entry.verb is Verb.SAY), None)
        if first is not None or name or len(parts) == 1:
            typed = first if first and re.fullmatch(r"[^\W\d][\w-]+", first) else ""
            stem = re.sub(r"\W+", "-", PurePath(path).stem).strip("-")
            listings.append(Listing(name or typed or stem or "Player", tuple(entries)))
    if not listings:
        raise UsageError(f"{path}:1: there is no listing here. A listing has '§' before each line of input.")
    return listings


def _entry(line: str, mark: str, place: str) -> Entry:
    typed = re.match(mark, line)
    text = line[typed.end() :].strip() if typed else line
    if odd := next((character for character in text if not character.isprintable()), None):
        raise UsageError(f"{place}: this line has the control character {quote(odd)}")
    return Entry(Verb.SAY if typed else Verb.EXPECT, text, place)


@dataclass(frozen=True)
class _Move:
    """One input, or one line and all who get it: for each of those players, the index of the entry."""

    at: dict[int, int]
    before: "_Move | None" = None


_State = tuple[tuple[int, ...], int, frozenset[int]]
"""How far each listing has come, who typed last, and who has had a line since."""


class _Table:
    """The listings side by side."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        self.labels: list[str] = []
        for listing in listings:
            taken = {*self.labels, "server", "model"}
            numbered = (f"{listing.label}{number}" for number in range(2, MOST_PLAYERS + 2))
            self.labels.append(next(label for label in (listing.label, *numbered) if label not in taken))
        self.columns = [
            (Entry(Verb.CONNECT, "", each.entries[0].place),) * (each.entries[0].verb is Verb.EXPECT) + each.entries
            for each in listings
        ]
        self._types = [any(entry.verb is Verb.SAY for entry in column) for column in self.columns]
        self._places: dict[str, list[list[int]]] = {}
        for player, column in enumerate(self.columns):
            for index, entry in enumerate(column):
                if entry.verb is Verb.EXPECT:
                    self._places.setdefault(entry.text, [[] for _ in self.columns])[player].append(index)

    def entry(self, move: _Move) -> Entry:
        player, index = next(iter(move.at.items()))
        return self.columns[player][index]

    def prompted(self, player: int, index: int) -> bool:
        """Whether this is a line that comes right after the player's own input."""
        verbs = [entry.verb is Verb.EXPECT for entry in self.columns[player][max(0, index - 1) : index + 1]]
        return verbs == [False, True] and self._types[player]

    def _mentions(self, line: Entry, player: int, index: int) -> bool:
        """Whether a line has the player's name, or the end of the last input before `index`."""
        column = self.columns[player]
        typed = next((column[at] for at in range(index - 1, -1, -1) if column[at].verb is not Verb.EXPECT), None)
        return not {self.labels[player], *(typed.words[-1:] if typed else ())}.isdisjoint(line.words)

    def _moves(self, state: _State) -> Iterator[tuple[list[int], int]]:
        """Who may take a step together, and what that costs."""
        at, speaker, heard = state
        heads = {player: column[at[player]] for player, column in enumerate(self.columns) if at[player] < len(column)}
        waiting = {player for player in heads if self.prompted(player, at[player])}
        alike: dict[str, list[int]] = {}
        for player, head in heads.items():
            if head.verb is Verb.EXPECT:
                alike.setdefault(head.text, []).append(player)
            else:
                yield [player], _RACE * len(waiting) + _OUT_OF_TURN * (not at[player] and 0 in at[:player])
        for players in alike.values():
            line, asking = heads[players[0]], [player for player in players if player in waiting]
            named = [player for player in asking if self._mentions(line, player, at[player])]
            # A line takes at least as many more steps as any one player has yet to get it.
            left = [len(p) - bisect_left(p, index) for p, index in zip(self._places[line.text], at, strict=True)]
            # Equal answers to several inputs are separate lines, unless they are about just one of those.
            race = len(asking) > 1 and 0 < len(named) < len(asking)
            odd = speaker in named if race else not self._mentions(line, speaker, at[speaker])
            for own in [asking] if race or not asking else [[player] for player in asking]:
                group = [player for player in players if player in own or player not in asking]
                others = [player for player, index in enumerate(at) if index and player not in group]
                missed = sum(_MISSED if player in heads else _GONE for player in others)
                spare = max(left) == max(many - (player in group) for player, many in enumerate(left))
                yield group, _SPARE * spare + _UNRELATED * odd + _AGAIN * len(heard.intersection(group)) + missed

    def order(self) -> list[_Move]:
        """A beam search, in which the orders that have used equally many entries compete."""
        total = sum(map(len, self.columns))
        layers: list[dict[_State, tuple[int, _Move | None]]] = [{} for _ in range(total + 1)]
        layers[0][(0,) * len(self.columns), 0, frozenset()] = 0, None
        for used, layer in enumerate(layers[:-1]):
            for state, (cost, last) in sorted(layer.items(), key=lambda item: item[1][0])[:_BEAM]:
                at, speaker, heard = state
                for group, more in self._moves(state):
                    move = _Move({player: at[player] for player in group}, last)
                    then = tuple(index + (player in group) for player, index in enumerate(at))
                    is_line = self.entry(move).verb is Verb.EXPECT
                    after = (then, speaker, heard.union(group)) if is_line else (then, group[0], frozenset[int]())
                    best = layers[used + len(group)]
                    if after not in best or cost + more < best[after][0]:
                        best[after] = cost + more, move
            layer.clear()
        moves, last = [], min(layers[-1].values(), key=lambda end: end[0])[1]
        while last:
            moves.append(replace(last, before=None))
            last = last.before
        return moves[::-1]

    def unasked(self, move: _Move) -> list[int]:
        """Who gets this line without having just typed."""
        is_line = self.entry(move).verb is Verb.EXPECT
        return [player for player, index in move.at.items() if is_line and not self.prompted(player, index)]


def _conflicts(table: _Table, moves: Sequence[_Move]) -> Iterator[str]:
    """Where two players got one line, it seems, but in another order or in other words."""
    texts = [[entry.text for entry in column if entry.verb is Verb.EXPECT] for column in table.columns]
    names = {name.lower() for name in (*table.labels, "you")}
    for here, move in enumerate(moves):
        for there in range(max(0, here - _NEARBY), min(len(moves), here + _NEARBY)) if table.unasked(move) else ():
            if table.entry(moves[there]).verb is not Verb.EXPECT or move.at.keys() & moves[there].at.keys():
                continue
            between = moves[min(here, there) + 1 : max(here, there)]
            for one, other in ((one, other) for one in table.unasked(move) for other in moves[there].at):
                ours, theirs = table.columns[one][move.at[one]], table.columns[other][moves[there].at[other]]
                both = next((each for each in between if one in each.at and other in each.at), None)
                who, whom = table.labels[one], table.labels[other]
                if ours.text == theirs.text:
                    if all(column.count(ours.text) <= 1 for column in texts):
                        crossed = f"'{clip(table.entry(both).text, 80)}'" if both else "what the others share"
                        first, second = ("before", "after") if here < there else ("after", "before")
                        yield (
                            f"{ours.place}: {who} gets '{clip(ours.text, 80)}' {first} {crossed},\n"
                            f"{theirs.place}: but {whom} gets it {second} that."
                        )
                elif not both and ours.text not in texts[other] and theirs.text not in texts[one]:
                    left, right = ours.text.lower().split(), theirs.text.lower().split()
                    apart = [pair for pair in zip(left, right, strict=False) if pair[0] != pair[1]]
                    if len(left) == len(right) > 2 and len(apart) <= 1 and not (apart and names & {*apart[0]}):
                        yield (
                            f"{ours.place}: {who} gets '{clip(ours.text, 200)}',\n"
                            f"{theirs.place}: but at that point {whom} gets '{clip(theirs.text, 200)}'."
                        )


def _steps(table: _Table, moves: Sequence[_Move]) -> Iterator[Step]:
    finished: list[int] = []
    for here, move in enumerate(moves):
        entry = table.entry(move)
        is_input = entry.verb is not Verb.EXPECT
        if is_input and here and table.entry(moves[here - 1]).verb is not Verb.EXPECT:
            yield Step(Verb.SETTLE)  # no answer shows that the last input has been taken
        if any(map(table.unasked, moves[here : here + 1 + is_input])):  # news that reaches them no more
            yield from (Step(Verb.LEAVE, (table.labels[player],)) for player in finished)
            finished = []
        yield Step(entry.verb, tuple(table.labels[player] for player in move.at), entry.text)
        finished += [player for player, index in move.at.items() if index + 1 == len(table.columns[player])]


def _as_pattern(entry: Entry, patterns: Patterns) -> Entry:
    if entry.verb is not Verb.EXPECT:
        return entry
    pattern = patterns.literal(entry.text)
    if difference := patterns.compare(pattern, entry.text, {}):
        raise UsageError(printable(f"{entry.place}: {difference.message}"))
    is_text = patterns.compare(pattern, entry.text.replace(" ", "  "), {}) is None
    return replace(entry, text=" ".join(pattern.split()) if is_text else pattern)


def merge(listings: Sequence[Listing], patterns: Patterns, *, private: bool = False) -> list[Step]:
    """The steps of one game. With `private`, lines that look like a contradiction are each player's own."""
    entries = [entry for listing in listings for entry in listing.entries]
    if len(entries) > MOST_LINES or len(listings) > MOST_PLAYERS:
        raise UsageError(f"At most {MOST_PLAYERS} listings can be merged, with {MOST_LINES:,} lines in all.")
    if all(entry.verb is Verb.EXPECT for entry in entries):
        raise UsageError(f"{entries[0].place}: no line is input. A listing has '§' before each line of input.")
    table = _Table([Listing(one.label, tuple(_as_pattern(e, patterns) for e in one.entries)) for one in listings])
    moves = table.order()
    if not private and (conflict := next(_conflicts(table, moves), None)):
        advice = "If the server does tell each player something else there, add --private."
        raise UsageError(f"the listings contradict each other.\n{conflict}\n{advice}")
    return list(_steps(table, moves))
