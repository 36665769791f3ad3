"""The referee's first half: from signing up to the last setup."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from wirejudge import Expectation, Objection, Rule, Setting
from wirejudge_reference.labyrinth import data
from wirejudge_reference.labyrinth.board import Board, Coordinate
from wirejudge_reference.labyrinth.state import State
from wirejudge_scenarios.labyrinth import boards, model, rules, wire

SEATS, NAME_WAIT = 6, 2.0
Verdicts = Iterator[Objection | Rule]


@dataclass(eq=False)
class Seat:
    name: str
    fails: dict[str, str] = field(default_factory=dict)
    """For a call (propose, setup, home or won), how this player will fail in it."""
    goal: Coordinate | None = None
    home: Coordinate | None = None
    """Known once we can tell which avatar is this player's."""
    ejected_for: str = ""
    won: bool | None = None
    has_proposed: bool = False
    ids: set[str] = field(default_factory=set)


class Lobby:
    def __init__(self, settings: Mapping[str, Setting], args: Sequence[str]) -> None:
        self.dialect = wire.DIALECTS[str(settings["dialect"])]
        self.memo, self.wait = self.dialect is wire.MEMO, float(settings["wait"])
        self.timeout = float(args[1] if self.memo else settings["timeout"])
        self.deal = None if self.memo else boards.deal(args)
        self.size = int(args[0])
        self.seats: list[Seat] = []
        self.proposals: list[Board] = []
        self.first_state: State | None = None
        self.proposes_badly = self.is_overdue = self.is_late = self.is_alone = False
        self.grace = 0.0
        """For how long the server may rightly be waiting for a client that has failed."""
        self.tags = set() if self.memo or args[1].startswith("7x7") else {"oblong"}
        self.root: tuple[Rule, set[str]] | None = None
        """A fault after which we are unsure what the server believes. Whatever follows is put down to it."""

    @property
    def alive(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.ejected_for]

    def _blamed(self, rule: Rule, tags: Sequence[str]) -> tuple[Rule, set[str]]:
        rule, earlier = self.root if self.root and rule not in (rules.CALL_ENVELOPE, rules.STATE_SECRET) else (rule, ())
        return rule, {*tags, *earlier, *self.tags}

    def wrong(self, rule: Rule, message: str, *tags: str, is_root: bool = False) -> Objection:
        rule, symptom = blamed = self._blamed(rule, tags)
        self.root = self.root or (blamed if is_root else None)
        return Objection(rule, message, symptom=frozenset(symptom))

    def due(self, what: str, rule: Rule, clients: Sequence[str] = (), *tags: str) -> Expectation:
        rule, symptom = self._blamed(rule, tags)
        return Expectation(what, rule, clients, symptom, idle=2 + self.grace)

    def call_due(self, method: str, rule: Rule, seats: Sequence[Seat]) -> Expectation:
        """The others are awaited too: if these were ejected by mistake, the next call shows it."""
        names = list(dict.fromkeys(seat.name for seat in (*seats, *self.alive)))
        return self.due(f"a call of {self.dialect.spellings[method][0]}", rule, names)

    def start_due(self) -> Expectation:
        """A wait without a rule comes first where a silence is allowed, or only makes the start late."""
        due = self.call_due("setup", rules.SIGNUP_JOIN if self.memo or self.size == SEATS else rules.SIGNUP_LOBBY, [])
        if self.memo:
            may_wait = self.proposes_badly or (len(self.alive) < len(self.seats) and not self.is_overdue)
            return replace(due, what="a call of proposeBoard0 or setup", rule=None if may_wait else due.rule)
        if self.is_overdue:
            return replace(due, idle=due.idle + 2 * self.wait)
        return replace(due, rule=None, idle=self.grace + self.wait * (0.4 if self.size == SEATS else 1.5))

    def asked_to_propose(self, seat: Seat, size: Sequence[Any]) -> Verdicts:
        if not all(type(number) is int and 2 <= number <= boards.LARGEST for number in size):
            raise ValueError(f"expected numbers of rows and columns, from 2 to {boards.LARGEST}")
        seat.has_proposed = True
        if self.first_state or (len(self.proposals) > 10 * self.size and not self.proposes_badly):
            yield self.wrong(rules.SIGNUP_JOIN, "expected the game to be played, on a board that was proposed", "stuck")

    def set_up(self, seat: Seat, state: State | None, goal: Coordinate, now: float) -> Verdicts:
        if len(self.seats) < self.size:
            message = f"the game starts with {len(self.seats)} of {self.size} players"
            yield self.wrong(rules.SIGNUP_LOBBY, message, "untimely", is_root=True)
            self.size = len(self.seats)
        if not any(other.goal for other in self.seats):
            self.is_late = self.is_overdue and now > 0.9 * self.wait
        seat.goal, self.is_overdue = goal, False
        if self.deal and all(other.goal for other in self.alive):  # or it may have waited for a name that it misread
            when = "the sixth player signed up" if self.size == SEATS else f"one wait of {self.wait:g} s was over"
            message = f"the game should have started when {when}"
            yield self.wrong(rules.SIGNUP_LOBBY, message, "untimely") if self.is_late else rules.SIGNUP_LOBBY
        yield from self._seat_by_goal(seat, self.deal) if self.deal else ()
        if not state:
            yield self.wrong(rules.CALL_ORDER, "expected the first setup to have the state", "stateless")
        elif len({avatar.home for avatar in state.avatars}) < len(state.avatars):
            yield self.wrong(rules.SETUP_BOARD, "two players have one home", "stuck")
        elif fault := self._given_fault(state, self.deal.state) if self.deal else self._drawn_fault(state, goal):
            yield self.wrong(rules.SETUP_BOARD, fault, "opening")
        yield from (rules.SIGNUP_JOIN, rules.SETUP_BOARD)
        self.first_state = self.first_state or state

    def _seat_by_goal(self, seat: Seat, deal: boards.Deal) -> Verdicts:
        place = rightful = len(self.seats) - 1 - self.seats.index(seat)
        if seat.goal in deal.goals:
            shown = deal.goals.index(seat.goal)
            place = place if any(other.home == deal.state.avatars[shown].home for other in self.seats) else shown
        seat.home = deal.state.avatars[place].home
        if seat.goal != deal.goals[place]:
            yield self.wrong(rules.SETUP_BOARD, f"expected the goal {tuple(deal.goals[place])}", "aim", is_root=True)
        elif place != rightful:
            message = f"{seat.name} should be player {rightful + 1} of the state, but this is player {place + 1}'s goal"
            yield self.wrong(rules.CALL_ORDER, message, "seating")

    def _drawn_fault(self, state: State, goal: Coordinate) -> str | None:
        homes = [avatar.home for avatar in state.avatars]
        if all(model.board_difference(state.board, board) for board in self.proposals):
            return "this board is none of those that were proposed"
        if unasked := [seat.name for seat in self.alive if not seat.has_proposed]:
            return f"{unasked[0]} was not asked to propose a board"
        if self.first_state and (found := model.board_difference(state.board, self.first_state.board)):
            return f"another player was set up with another board: {found}"
        if not len(self.alive) <= len(homes) <= len(self.seats):
            return f"expected {len(self.alive)} players in 'plmt', got {len(homes)}"
        if loose := [place for place in (*homes, goal) if place not in state.board.fixed]:
            return f"{tuple(loose[0])} is a home or goal, but not a tile with two odd indices"
        if any(sorted(tile.gems) == sorted(state.spare.gems) for tile in state.board.tiles):
            return "the spare has a treasure that is on the board too"
        return "expected 'last' to be null before the first move" if state.last else None

    def _given_fault(self, state: State, given: State) -> str | None:
        """Whom a setup lists first, and whether it still lists those who have failed, is the server's choice."""
        homes, listed = {avatar.home for avatar in given.avatars}, [avatar.home for avatar in state.avatars]
        if not homes - {seat.home for seat in self.seats if seat.ejected_for} <= set(listed) <= homes:
            return "expected the players of the given state in 'plmt'"
        return model.difference(state, model.with_players(given, listed))

    def opening(self, shown: State) -> model.Match:
        """From the state that was set up. In the memo dialect the first turn shows the order of the players."""
        first, homes = self.first_state or shown, [avatar.home for avatar in shown.avatars]
        if self.deal:
            homes = [a.home for a in self.deal.state.avatars if any(seat.home == a.home for seat in self.alive)]
        return model.Match(model.with_players(first, homes), list((self.deal and self.deal.queue) or ()))

    def read_state(self, value: Any) -> tuple[State, Objection | Rule]:
        state = data.read_state(value)
        for key, part in (item for holder in (value, *value["plmt"]) for item in holder.items()):
            is_secret = key in ("goto", "goal", "goals", "target")
            if part and key not in wire.PUBLIC_KEYS and (is_secret or "row#" in json.dumps(part)):
                return state, self.wrong(rules.STATE_SECRET, f"the state has '{key}', which gives goals away")
        return state, rules.STATE_SECRET
