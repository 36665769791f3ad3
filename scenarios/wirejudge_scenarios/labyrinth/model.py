"""The course of one game. It shares the board with the reference server, and nothing about turns or winning."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wirejudge_reference.labyrinth.board import Board, Coordinate, Tile
from wirejudge_reference.labyrinth.state import Move, State

ROUNDS = 1000


@dataclass
class Standing:
    target: Coordinate
    goals: int = 0
    homeward: bool = False


@dataclass
class Match:
    """Players are known by their homes, which are distinct, and which a server cannot respell as it can a colour."""

    state: State
    queue: list[Coordinate]
    standings: dict[Coordinate, Standing] = field(default_factory=dict)
    ending: str = ""
    """Why the game is over, once it is."""
    at_home: Coordinate | None = None
    rounds: int = 0
    turns: int = 0
    """Taken in this round, by players who are still there."""
    moved: bool = False

    @property
    def current(self) -> Coordinate:
        return self.state.avatars[0].home

    def place(self, home: Coordinate | None) -> Coordinate:
        return next(avatar.current for avatar in self.state.avatars if avatar.home == home)

    def move(self, move: Move) -> bool:
        """Make a legal move. Returns whether the player is to be told a new target."""
        home = self.current
        standing, self.state, self.moved = self.standings[home], self.state.moved(move), True
        if move.to != standing.target:
            return False
        if standing.homeward:
            self.at_home, self.ending = home, "a player has got home"
            return False
        standing.goals += 1
        standing.target = self.queue.pop(0) if self.queue else home
        standing.homeward = standing.target == home and not self.queue
        return True

    def end_turn(self, *, ejected: bool) -> None:
        self.state = replace(self.state, avatars=self.state.avatars[1:]) if ejected else self.state.next_turn()
        self.turns += not ejected
        if self.turns == len(self.state.avatars) and not self.ending:
            self.rounds += 1
            if not self.moved:
                self.ending = "nobody moved in the last round"
            elif self.rounds == ROUNDS:
                self.ending = f"{ROUNDS:,} rounds have been played"
            self.turns, self.moved = 0, False

    def winners(self) -> set[Coordinate]:
        places = {avatar.home: avatar.current for avatar in self.state.avatars if avatar.home in self.standings}
        most = max((self.standings[home].goals for home in places), default=0)
        leaders = [home for home in places if self.standings[home].goals == most]
        if self.at_home and self.at_home in leaders:
            return {self.at_home}
        distances = {home: places[home].distance(self.standings[home].target) for home in leaders}
        return {home for home, distance in distances.items() if distance == min(distances.values())}

    def explain(self) -> str:
        """The standings, in words."""
        parts = []
        for avatar in self.state.avatars:
            standing = self.standings[avatar.home]
            aim = "home" if standing.homeward else "its goal"
            parts.append(f"{tuple(avatar.current)} heading for {aim} at {tuple(standing.target)}")
        return f"{self.ending.capitalize()}. The players are at: {'; '.join(parts)}."


def with_players(state: State, homes: Sequence[Coordinate]) -> State:
    return replace(state, avatars=tuple(avatar for home in homes for avatar in state.avatars if avatar.home == home))


def _shown(tile: Tile) -> str:
    return f"{tile.connector} ({', '.join(sorted(tile.gems))})"


def board_difference(got: Board, expected: Board) -> str | None:
    if (got.rows, got.columns) != (expected.rows, expected.columns):
        return f"expected {expected.rows} rows of {expected.columns} tiles"
    for at, have, want in zip(got.coordinates, got.tiles, expected.tiles, strict=True):
        if have != want and _shown(have) != _shown(want):
            return f"expected {_shown(want)} at {tuple(at)}, got {_shown(have)}"
    return None


def difference(got: State, expected: State) -> str | None:
    """The first way in which a state is not the expected one, in words. Both have the same players."""
    if found := board_difference(got.board, expected.board):
        return found
    if _shown(got.spare) != _shown(expected.spare):
        return f"expected the spare {_shown(expected.spare)}, got {_shown(got.spare)}"
    if got.last != expected.last:
        shown = [f"[{last.index}, {last.direction}]" if last else "null" for last in (expected.last, got.last)]
        return f"expected 'last' to be {shown[0]}, got {shown[1]}"
    for place, (have, want) in enumerate(zip(got.avatars, expected.avatars, strict=False), 1):
        if have.home != want.home:
            return f"expected the player from {tuple(want.home)} in place {place} of 'plmt'"
        if have.current != want.current:
            return f"expected the player from {tuple(want.home)} at {tuple(want.current)}, got {tuple(have.current)}"
    return None
