"""The states that a player is asked to move in, by name. Each family adds one difficulty to the plain mazes."""

import itertools
from random import Random

from wirejudge import UsageError
from wirejudge_reference.labyrinth import data
from wirejudge_reference.labyrinth.board import SIDES, Board, Coordinate, Direction, Slide, Tile
from wirejudge_reference.labyrinth.state import Avatar, State

HOME = Coordinate(1, 1)
_CENTRE = Coordinate(3, 3)
_RIDERS = ((0, 0), (0, 6), (6, 0), (6, 6), (0, 3), (3, 0), (2, 2), (4, 6), (6, 1), (0, 1), (0, 0), (0, 5))
_WAYS_OUT = (
    {(2, 2): Slide(2, Direction.DOWN), (4, 4): Slide(4, Direction.UP)},
    {(2, 2): Slide(2, Direction.RIGHT), (4, 4): Slide(4, Direction.LEFT)},
    {(4, 2): Slide(2, Direction.UP), (2, 4): Slide(4, Direction.DOWN)},
    {(2, 4): Slide(2, Direction.LEFT), (4, 2): Slide(4, Direction.RIGHT)},
)
RIDES, UNDOS = len(_RIDERS), 2 * len(_WAYS_OUT)


def goal(rows: int, columns: int) -> Coordinate:
    """The last tile that never moves."""
    return Board(rows, columns, ()).fixed[-1]


def scene(name: str, rows: int, columns: int, colors: tuple[str, str]) -> State:
    """A state such as maze-3. Only `undo` has a last slide, and only in `ride` can the avatar be carried."""
    family, _, digits = name.partition("-")
    number = int(digits) if digits.isdecimal() else 0
    if family not in ("maze", "open", "arrived") and (rows, columns) != (7, 7):
        raise UsageError(f"There is no state '{name}' on a board of {rows}x{columns}.")
    empty, target, draw = Board(rows, columns, ()), goal(rows, columns), Random(f"{family} {number}").random
    kinds = [*SIDES, *"┬├┴┤"]
    layout = {at: kinds[int(draw() * len(kinds))] for at in empty.coordinates}
    starts = [at for at in empty.fixed if at != target] or [target]
    here, spare, last = starts[number % len(starts)], "└┬┐│"[number % 4], None
    match family:
        case "maze" | "open":
            layout[here] = "┼"
        case "arrived":
            here, layout[target] = target, "┼"
        case "corner":  # (0,0) can be reached only over the spare, and only if that is turned the right way
            layout = dict.fromkeys(layout, "┼") | {Coordinate(0, 1): "─", Coordinate(0, 2): "│", Coordinate(1, 0): "─"}
            here, spare = HOME, "┘"
        case "ride":
            here = Coordinate(*_RIDERS[number % RIDES])
        case "shut":
            here, layout = _CENTRE, dict.fromkeys(layout, "│") | {_CENTRE: "─"}
        case "undo":  # two slides open a way, and each is barred in turn, so no order of search is lucky twice
            ways = _WAYS_OUT[number // 2 % len(_WAYS_OUT)]
            here, last = _CENTRE, list(ways.values())[number % 2].undo
            wall, way = "─│" if last.direction.of_a_row else "│─"
            layout = dict.fromkeys(layout, wall) | {Coordinate(*at): way for at in (here, *ways)}
        case _:
            raise UsageError(f"There is no state '{name}'. Try maze, open, arrived, corner, ride, shut or undo.")
    if family in ("maze", "corner", "ride") and here != target:
        layout |= _walled_in(target, empty)
    if family == "open":
        layout |= {at: "┼" for at in layout if at.row % 2 or at.column == target.column}
    pairs = itertools.combinations(data.gems(), 2)
    tiles = tuple(Tile(connector, next(pairs)) for connector in layout.values())
    avatars = [Avatar(here, HOME, colors[0]), *(Avatar(at, at, colors[1]) for at in empty.fixed[1:2])]
    return State(Board(rows, columns, tiles), Tile(spare, next(pairs)), tuple(avatars), last)


def _walled_in(target: Coordinate, board: Board) -> dict[Coordinate, str]:
    """Tiles that keep the goal out of reach, as a player that got there would be owed another."""
    around = [Coordinate(target.row + down, target.column + right) for down in (-1, 1) for right in (-1, 0, 1)]
    return {target: "│"} | {at: "─" for at in around if at in board}
