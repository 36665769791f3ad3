"""The moves of the judge's players. Each works out what to send from what the server has shown so far."""

import json
from typing import Any

from wirejudge import Action, Dialogue, move
from wirejudge_reference.labyrinth import data
from wirejudge_scenarios.labyrinth import boards, tactics, wire
from wirejudge_scenarios.labyrinth.lobby import NAME_WAIT, Seat
from wirejudge_scenarios.labyrinth.referee import Referee

NAMES = ("Zoe", "ann", "Bob", "x9", "Cat", "D" * 20)
"""Their order by code point is neither that of signing up nor that of the alphabet."""
_BAD_NAMES: dict[str, Any] = {"spaced": "a b", "long": "x" * 21, "empty": "", "number": [7], "silent": "Late"}
_ROUNDS_TO_STAND = 8


class Game:
    def __init__(self, play: Dialogue) -> None:
        self.play, self.session = play, play.session
        self.referee: Referee = play.state
        self.memo, self.size = self.referee.memo, int(play.session.args[0])

    @property
    def to_move(self) -> Seat | None:
        return next((seat for seat, call, _ in self.referee.calls[:1] if call.method == "turn"), None)

    @property
    def is_open(self) -> bool:
        return len(self.referee.seats) < self.referee.size and not self.referee.is_alone

    def _send(self, client: str, verb: str, value: Any) -> None:
        writes = [] if self.referee.style == "plain" else wire.writes(value, self.referee.style)
        self.play.do(Action(client, verb, json.dumps(value, ensure_ascii=False)), *writes)

    def _sign_up(self, client: str, verb: str, name: Any) -> None:
        self.play.do(Action(client, "connect"))
        self._send(client, verb, self.referee.dialect.sign_up(name, int(self.referee.join_id)))

    def _answer(self, value: Any, how: str = "") -> None:
        """Give a value as the reply to the oldest call, or fail in the way that `how` names."""
        (seat, call, _), dialect = self.referee.calls[0], self.referee.dialect
        any_will_do = not (self.memo or call.method == "turn" or self.referee.settings["void"])
        if how in ("hang-up", "quit") or (how == "wrong-type" and any_will_do):
            self.play.do(Action(seat.name, "leave", "hang-up"))
        elif how == "hang":
            self.play.tell(Action(seat.name, how))
        elif how == "drip":  # white space until the server moves on, or else the answer after three timeouts
            for _ in range(15):
                self.play.do(Action(seat.name, how), b" ")
                self.play.pause(self.referee.timeout / 5)
                if self.referee.calls:
                    break
            self._send(seat.name, "late", dialect.reply(call, value))
        elif how == "bad-json":
            self.play.do(Action(seat.name, how), b'["REPLY", }{ ]\n')
        elif how == "wrong-id" and self.memo:
            self._send(seat.name, how, ["REPLY.DOWN.0.other", value])
        else:
            value = {"this": ["is", "no", "answer"]} if how in wire.FAILURES else value
            self._send(seat.name, how or "answer", dialect.reply(call, value))

    def _serve(self) -> None:
        """Answer every call up to the next turn."""
        referee = self.referee
        for _ in range(20 * self.size):
            if not referee.calls or self.to_move:
                return
            seat, call, _ = referee.calls[0]
            how = seat.fails.pop("home" if call.method == "setup" and referee.matches else call.method, "")
            if call.method == "propose":
                rows = call.args[0] - referee.proposes_badly
                board = boards.board(rows, call.args[1], referee.named + len(referee.proposals))
                referee.proposals += [] if how else [board]
            self._answer(data.write_board(board) if call.method == "propose" else referee.dialect.no_result, how)

    @move
    def style(self, style: str) -> None:
        """How all players write from now on."""
        self.referee.style = style if style in wire.STYLES else "plain"

    @move
    def join_id(self, number: str) -> None:
        """The number in the id of each join from now on."""
        self.referee.join_id = number

    @move
    def join(self, name: str = "", manner: str = "") -> None:
        """No two players get one name. `manner` is in stored transcripts, and has no effect."""
        if self.is_open:
            lap, place = divmod(self.referee.named, len(NAMES))
            self.referee.named += 1
            if not name or any(seat.name == name for seat in self.referee.seats):
                name = f"{NAMES[place][:18]}{lap}" if lap else NAMES[place]
            self._sign_up(name, "join", name)
            if not self.memo and self.is_open:  # nothing answers, and the order of signing up decides the turns
                self.play.pause(0.03)

    @move
    def join_taken(self) -> None:
        if self.memo and self.is_open and self.referee.seats:
            self._sign_up("Namesake", "join-taken", self.referee.seats[0].name)

    @move
    def join_meanwhile(self) -> None:
        """A server that looks for joins only between turns has two rounds in which to answer."""
        self.start()
        self._sign_up("Next", "join-meanwhile", "Next")
        self.rounds("2")
        self.play.tell(Action("Next", "insist"))

    @move
    def intrude(self, kind: str) -> None:
        """A client that does not sign up properly. In the course dialect, a silent one sends its name too late."""
        is_slow = kind in ("silent", "garbage")
        if is_slow and not self.memo and self.referee.wait < 6 * NAME_WAIT:
            return  # a server may take sign-ups one at a time, and these would use up a wait that short
        self.play.do(Action(kind, "connect"), *[b"}{ no json\n"] * (kind == "garbage"))
        if is_slow:
            self.play.tell(Action(kind, "stall"))
        if kind == "vanishing":
            self.play.pause()
            self.play.do(Action(kind, "leave"))
        elif kind != "garbage" and not (is_slow and self.memo):
            self._send(kind, "intrude", self.referee.dialect.sign_up(_BAD_NAMES.get(kind, "Seventh"), 1))
        self.play.pause()

    @move
    def leave_lobby(self) -> None:
        if self.is_open and self.referee.seats:
            self.play.do(Action(self.referee.seats[-1].name, "leave"))
            self.play.pause(0.2)

    @move
    def fail(self, place: str, call: str, how: str) -> None:
        """The player who signs up in that place will fail in a call: propose, setup, home or won."""
        while self.is_open and len(self.referee.seats) <= int(place):
            self.join()
        for seat in self.referee.seats[int(place) :][:1]:
            seat.fails[call] = how

    @move
    def fail_next(self, call: str, how: str) -> None:
        """The player whose turn is next will fail in a call: home or won."""
        if self.to_move:
            self.to_move.fails[call] = how

    @move
    def fail_winner(self, how: str) -> None:
        """A player who would win now will fail in won."""
        winners = self.referee.matches[0].winners() if self.to_move else set()
        for seat in [seat for seat in self.referee.alive if seat.home in winners][:1]:
            seat.fails["won"] = how

    @move
    def start(self) -> None:
        """Fill the lobby, and answer all up to the first turn."""
        self._serve()
        while self.is_open:
            self.join()
            self._serve()

    @move
    def propose_badly(self) -> None:
        """Every board is too small. None may be played; all else is the server's choice, if it survives."""
        self.referee.proposes_badly = True
        self.start()
        self.play.do(Action("Next", "connect"))

    @move
    def wait_alone(self) -> None:
        self.join()
        self.play.tell(Action("", "wait-alone"))

    @move
    def turn(self, *kinds: str) -> None:
        """The next players each take a turn of its kind: one that `tactics` knows, an illegal one, or a failure."""
        self.start()
        if len(kinds) != 1:
            for kind in kinds:
                self.turn(kind)
        elif self.to_move:
            self.referee.turns += 1
            kind, match, seed = kinds[0], self.referee.matches[0], self.referee.turns
            kind = "unreachable" if kind == "cheat" else kind
            if kind == "slow":
                self.session.pause(self.referee.timeout / 3)
            if kind in boards.ILLEGAL and (bad := boards.illegal(match.state, kind, seed)):
                self._answer(data.write_choice(bad), f"illegal move: {match.state.objection(bad)}")
            else:
                choice = tactics.choose(kind, match.state, match.standings[match.current], seed)
                self._answer(data.write_choice(choice), kind if kind in (*wire.FAILURES, "quit", "drip") else "")
            self._serve()

    @move
    def stand(self, *kinds: str) -> None:
        """Play rounds until each player, from the next one on, stands as its kind says. The last kind repeats.

        One turn may not be enough: a player may start on its goal, or be carried off by another's slide.
        """
        self.start()
        posts: dict[Any, str] = {}
        for _ in range(_ROUNDS_TO_STAND if kinds else 0):
            for place in range(len(self.referee.alive)):
                if self.to_move:
                    self.turn(posts.setdefault(self.to_move.home, kinds[min(place, len(kinds) - 1)]))
            if not self.to_move or tactics.are_posted(self.referee.matches[0], posts):
                return

    @move
    def rounds(self, number: str, kind: str = "wander") -> None:
        self.start()
        for _ in range(int(number) * len(self.referee.alive)):
            if self.to_move:
                self.turn(kind)

    @move
    def finish(self, kind: str = "pass") -> None:
        """Everyone passes, or seeks, until the game is over. Then the winners are told, and all is cleared away."""
        self.rounds("40", kind)
        self.rounds("2", "pass")

    @move
    def again(self) -> None:
        """On to a new game on the same server, if this one is over."""
        if self.memo and not (self.is_open or self.to_move):
            self.play.tell(Action("", "again"))
