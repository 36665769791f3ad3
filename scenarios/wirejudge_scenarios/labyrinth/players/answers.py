"""What is wrong with a player's answers, if anything. No I/O."""

from collections import Counter
from typing import Any

from wirejudge_reference.labyrinth import data
from wirejudge_reference.labyrinth.state import Move, State


def about_sign_up(value: Any, *, memo: bool) -> str | None:
    if memo:
        match value:
            case [str(), "join", {"name": name}]:
                value = name
            case _:
                return 'expected ["UP.1", "join", {"name": NAME}]'
    return None if data.is_name(value) else "expected a name: a JSON string of 1 to 20 of a-zA-Z0-9"


def about_board(value: Any, rows: int, columns: int) -> str | None:
    try:
        board = data.read_board(value)
    except data.ShapeError as error:
        return str(error)
    if board.rows < rows or board.columns < columns:
        return f"expected {rows} rows and {columns} columns, got {board.rows} and {board.columns}"
    if unknown := {gem for tile in board.tiles for gem in tile.gems} - set(data.gems()):
        return f"there is no gem '{min(unknown)}'"
    pair, times = Counter(tuple(sorted(tile.gems)) for tile in board.tiles).most_common(1)[0]
    return f"{times} tiles have the treasure {' and '.join(pair)}" if times > 1 else None


def foul(move: Move, state: State) -> set[str]:
    """The tags for the way in which an illegal move is illegal."""
    if move.slide not in state.slides:
        return {"undoes" if move.slide in state.board.slides else "illegal"}
    stays = move.to == state.board.carried(move.slide, state.avatars[0].current)
    return {"illegal", "stays-put"} if stays else {"illegal"}


def picture(state: State) -> str:
    """The tiles on one line, as the log leaves them out."""
    rows = " ".join(map("".join, data.write_board(state.board)["connectors"]))
    return f"Before the slide, the rows were {rows} and the spare was {state.spare.connector}."
