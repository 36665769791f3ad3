"""Which legal move each kind of turn makes.

Most kinds are as plain as can be, so that a fault in turning, riding or repeating costs only `state.follows`.
`near12` goes to a tile 1 row and 2 columns from the target, or 2 and 1. `home12` does so after reaching the goal.
"""

import re
from collections.abc import Callable, Mapping

from wirejudge_reference.labyrinth.board import Coordinate
from wirejudge_reference.labyrinth.state import Move, State
from wirejudge_scenarios.labyrinth import boards
from wirejudge_scenarios.labyrinth.model import Match, Standing

DARING = ("roam", "ride", "fall", "back", "repeat")
_POST = re.compile(r"(near|home)(\d)(\d)")


def _is_away(at: Coordinate, target: Coordinate, post: re.Match[str]) -> bool:
    return sorted((abs(at.row - target.row), abs(at.column - target.column))) == sorted((int(post[2]), int(post[3])))


def are_posted(match: Match, kinds: Mapping[Coordinate, str]) -> bool:
    """Whether each player stands where its kind, such as `near12` or `home12`, wants it. Other kinds want nothing."""
    return all(
        _is_away(avatar.current, standing.target, post) and (post[1] == "near" or standing.homeward)
        for avatar in match.state.avatars
        if (post := _POST.fullmatch(kinds.get(avatar.home, ""))) and (standing := match.standings[avatar.home])
    )


def _daring(kind: str, state: State, seed: int, wanted: Callable[[Coordinate], bool]) -> Move | None:
    here, slides = state.avatars[0].current, None
    if kind in ("ride", "fall", "back"):  # slide one's own line, then wait on an edge for the next such turn
        own = [slide for slide in state.slides if here in state.board.line(slide)]
        if kind == "back" and (found := boards.legal(state, seed, lambda at: at == here and wanted(at), own)):
            return found
        slides = [slide for slide in own if (state.board.line(slide)[-1] == here) == (kind == "fall")] or own
        edge = {state.board.line(slide)[-1] for slide in state.board.slides}
        if found := boards.legal(state, seed, lambda at: at in edge and wanted(at), slides or None):
            return found
    if kind == "repeat" and state.last in state.slides:
        slides = [state.last]
    return boards.legal(state, seed, wanted, slides or None)


def choose(kind: str, state: State, standing: Standing, seed: int) -> Move | None:
    target, post = standing.target, _POST.fullmatch(kind)
    if kind == "pass":
        return None
    if kind in DARING:
        return _daring(kind, state, seed, target.__ne__)
    wishes: list[Callable[[Coordinate], bool]] = []
    if kind == "seek" or (post and post[1] == "home" and not standing.homeward):
        wishes.append(target.__eq__)
    elif post:
        wishes.append(lambda at: _is_away(at, target, post))
    wishes += [lambda at: at != target and at.row % 2 == at.column % 2 == 1, target.__ne__]
    return next(filter(None, (boards.plain(state, seed, wish) for wish in wishes)), None)
