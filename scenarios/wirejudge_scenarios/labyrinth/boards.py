"""The boards that the judge proposes or hands over, and the moves that it picks on them."""

import itertools
import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from wirejudge import UsageError
from wirejudge_reference.labyrinth import data
from wirejudge_reference.labyrinth.board import DEGREES, Board, Coordinate, Direction, Slide, Tile
from wirejudge_reference.labyrinth.state import Avatar, Move, State

ILLEGAL: tuple[str, ...] = ("unreachable", "undo", "odd-row", "odd-column", "off-board")
ILLEGAL += ("stay", "no-such-row", "negative-row", "odd-degree")
LARGEST = 50


def board(rows: int, columns: int, number: int) -> Board:
    """Open inside, so that a player can get anywhere, with lopsided tiles on the edge and one that is shut in.

    Boards of different numbers have different treasures, which shows whose board is played and how it slides.
    """

    def connector(at: Coordinate) -> str:
        top, bottom, left, right = at.row == 0, at.row == rows - 1, at.column == 0, at.column == columns - 1
        if (top or bottom) and (left or right):
            return "┘" if top and left else "┐" if top else "└" if left else "┘"
        return "┬" if top else "┴" if bottom else "├" if left else "┤" if right else "┼"

    pairs = itertools.islice(itertools.combinations(data.gems(), 2), 1 + 11 * number, None)
    places = Board(rows, columns, ()).coordinates
    return Board(rows, columns, tuple(Tile(connector(at), pair) for at, pair in zip(places, pairs, strict=False)))


@dataclass(frozen=True)
class Deal:
    """What a server of the course dialect is started with."""

    state: State
    goals: tuple[Coordinate, ...]
    """Of each avatar."""
    queue: tuple[Coordinate, ...] | None

    def to_json(self) -> bytes:
        value = data.write_state(self.state)
        for player, goal in zip(value["plmt"], self.goals, strict=True):
            player["goto"] = data.write_coordinate(goal)
        if self.queue is not None:
            value["goals"] = list(map(data.write_coordinate, self.queue))
        return json.dumps(value, ensure_ascii=False).encode() + b"\n"


def deal(args: Sequence[str]) -> Deal:
    """From the number of players, and a size such as 7x7, or 7x7+2 for that many more goals.

    With `-resumed` after that, the state has a last slide.

    Goals are distinct, so a goal tells who was set up as whom. The second player's is its home, where it starts.
    """
    try:
        size, _, more = args[1].removesuffix("-resumed").partition("+")
        players, (rows, columns), extra = int(args[0]), map(int, size.split("x")), int(more or 0)
    except ValueError:
        raise UsageError(f"'{' '.join(args)}' is no number of players and size of board, such as: 6 7x7") from None
    tiles = board(rows, columns, 0) if 2 <= min(rows, columns) <= max(rows, columns) <= LARGEST else None
    if not tiles or not 0 < players <= min(len(tiles.fixed), len(data.COLORS)):
        raise UsageError(f"A board of {size} cannot seat {players} players.")
    homes, goals = tiles.fixed[:players], tiles.fixed[::-1][:players]
    if players > 1:
        goals = [goals[0], homes[1], *(goals[1] if goal == homes[1] else goal for goal in goals[2:])]
    avatars = tuple(Avatar(home, home, color) for home, color in zip(homes, data.COLORS, strict=False))
    last = Slide(0, Direction.LEFT) if args[1].endswith("-resumed") else None
    state = State(tiles, Tile("└", (data.gems()[0], data.gems()[1])), avatars, last)
    return Deal(state, tuple(goals), tuple(tiles.fixed[::2][:extra]) if more else None)


def _in_turn(state: State, seed: int, slides: Sequence[Slide] | None) -> list[Slide]:
    """These slides, or else the legal ones, starting with each in turn as the seed counts up."""
    ring = list(state.board.slides if slides is None else slides)
    stride = next(step for step in itertools.count(5) if math.gcd(step, len(ring) or 1) == 1)
    first = seed * stride % (len(ring) or 1)
    return [slide for slide in ring[first:] + ring[:first] if slides is not None or slide in state.slides]


def _options(state: State, seed: int, slides: Sequence[Slide] | None) -> Iterator[tuple[Slide, int, State]]:
    """Slides and turns, in an order that goes through them all as the seed counts up."""
    laps = seed // len(state.board.slides)
    for step, slide in itertools.product(range(len(DEGREES)), _in_turn(state, seed, slides)):
        degrees = DEGREES[(seed + laps + 1 + step) % len(DEGREES)]
        yield slide, degrees, state.slid(slide, degrees)


def _plainest_first(
    state: State, seed: int, slides: Sequence[Slide] | None = None
) -> Iterator[tuple[Slide, int, State]]:
    """The same, but first those that turn nothing, repeat nothing and carry nobody."""
    slides, places = _in_turn(state, seed, slides), {avatar.current for avatar in state.avatars}
    slides.sort(key=lambda slide: (slide == state.last, not places.isdisjoint(state.board.line(slide))))
    for degrees, slide in itertools.product((0, 180, 90, 270), slides):
        yield slide, degrees, state.slid(slide, degrees)


def _first(options: Iterator[tuple[Slide, int, State]], seed: int, wanted: Callable[[Coordinate], bool]) -> Move | None:
    for slide, degrees, after in options:
        if places := sorted(filter(wanted, after.destinations())):
            return Move(slide, degrees, places[seed * 11 % len(places)])
    return None


def plain(state: State, seed: int, wanted: Callable[[Coordinate], bool]) -> Move | None:
    """The legal move to a wanted tile that asks least of a server."""
    return _first(_plainest_first(state, seed), seed, wanted)


def legal(
    state: State, seed: int, wanted: Callable[[Coordinate], bool], slides: Sequence[Slide] | None = None
) -> Move | None:
    """A legal move to a wanted tile, if there is one."""
    return _first(_options(state, seed, slides), seed, wanted)


def illegal(state: State, kind: str, seed: int) -> Move | None:
    """A move that is illegal for that reason alone, if there is one."""
    tiles = state.board
    forbidden = {
        "undo": [state.last.undo] if state.last and state.last.undo in tiles.slides else [],
        "odd-row": [Slide(1, Direction.LEFT)],
        "odd-column": [Slide(1, Direction.DOWN)],
    }
    if kind in forbidden:
        # Legal both if the line moves and if it does not, so that only the slide itself is at fault.
        return _first(_plainest_first(state, seed, forbidden[kind]), seed, state.destinations().__contains__)
    for slide, degrees, after in _plainest_first(state, seed):
        here, open_to = after.avatars[0].current, sorted(after.destinations())
        shut = sorted(set(tiles.coordinates) - {here, *open_to})
        inner = sorted(open_to, key=lambda at: at not in tiles.fixed)  # within reach whatever the slide does
        places = {"unreachable": shut, "stay": [here], "off-board": [Coordinate(tiles.rows, 0)]}.get(kind, inner)
        if places:
            move = Move(slide, degrees + 45 * (kind == "odd-degree"), places[0])
            row = {"no-such-row": tiles.rows + tiles.rows % 2, "negative-row": -2}.get(kind)
            return replace(move, slide=Slide(row, Direction.RIGHT)) if row else move
    return None
