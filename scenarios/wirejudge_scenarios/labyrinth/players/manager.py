"""The manager's moves, which are the steps of a transcript. Each first does whatever has to come before it."""

import json
import re
from typing import Any

from wirejudge import Action, Dialogue, Untestable, UsageError, move
from wirejudge_reference.labyrinth import data
from wirejudge_scenarios.labyrinth import boards, wire
from wirejudge_scenarios.labyrinth.players import scenes
from wirejudge_scenarios.labyrinth.players.referee import MANAGER, PlayerReferee


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([2-9]|1[0-9])x([2-9]|1[0-9])", text)):
        raise UsageError(f"'{text}' is no size of a board from 2x2 to 19x19, such as 7x9.")
    return int(found[1]), int(found[2])


class Manager:
    def __init__(self, play: Dialogue) -> None:
        self.play, self.session = play, play.session
        self._game: PlayerReferee = play.state

    def _send(self, verb: str, *values: Any) -> None:
        """One value in the present style, or several in one write."""
        values, self._game.held = (*self._game.held, *values), []
        writes = [] if values[1:] or self._game.style == "plain" else wire.writes(values[0], self._game.style)
        self.play.do(Action(MANAGER, verb, "\n".join(json.dumps(v, ensure_ascii=False) for v in values)), *writes)

    def _call(self, method: str, *args: Any) -> list[Any]:
        """Ids have gaps, as when a manager has other players."""
        game, spelt = self._game, self._game.dialect.spellings[method][0]
        game.calls += 1
        return [f"DOWN.{3 * game.calls + 4}", spelt, *args] if game.memo else [spelt, list(args)]

    def _opening(self, size: str, colors: tuple[str, str]) -> list[Any]:
        self.sign_up()
        if self._game.memo and not self._game.admitted:
            self.admit()
            self.propose(size)
        self._game.board = board = (*_size(size), colors)
        goal = data.write_coordinate(scenes.goal(*board[:2]))
        return self._call("setup", data.write_state(scenes.scene("maze-0", *board)), goal)

    def _may_answer_join(self) -> bool:
        if not self._game.memo:
            raise Untestable("In the course dialect the manager sends only calls, and each after the last reply.")
        self.sign_up()
        is_first, self._game.admitted = not self._game.admitted, True
        return is_first

    @move
    def accept(self) -> None:
        if not self._game.connections:
            self.play.do(Action(MANAGER, "connect"))

    @move
    def style(self, name: str) -> None:
        """Write in this way from now on."""
        if name not in wire.STYLES:
            raise UsageError(f"There is no style '{name}'. There are: {', '.join(wire.STYLES)}.")
        self._game.style = name

    @move
    def sign_up(self) -> None:
        self.accept()
        self.play.tell(Action(MANAGER, "sign-up"))
        if not self._game.join_id:  # a script may try the port once before it starts the player
            self.play.do(Action(MANAGER, "connect"))
        if door := self.session.address.door:
            door.close()  # one that tries again is refused, rather than left waiting

    @move
    def admit(self, when: str = "now") -> None:
        """Answer the join: now, or `joined` to the next call."""
        if self._may_answer_join():
            self._game.held = [[self._game.join_id, "SUCCESS"]]
            if when != "joined":
                self._send("rest")

    @move
    def refuse(self) -> None:
        if self._may_answer_join():
            self._send("refuse", [self._game.join_id, "NAME_TAKEN"])

    @move
    def propose(self, size: str, heed: str = "judged") -> None:
        """Ask for a board, which is `judged` or `ignored`."""
        self.admit()
        self._send("ignored" if heed == "ignored" else "call", self._call("propose", *_size(size)))

    @move
    def setup(self, size: str = "7x7", color: str = "red", rival: str = "blue") -> None:
        if not self._game.board:
            self._send("call", self._opening(size, (color, rival)))

    @move
    def setup_and_turn(self) -> None:
        """Two calls in one write. No check does this, as a manager waits for each reply."""
        opening, state = self._opening("7x7", ("red", "blue")), scenes.scene("maze-1", 7, 7, ("red", "blue"))
        self._send("call", opening, self._call("turn", data.write_state(state)))

    def _is_set_up(self) -> bool:
        return bool(self._game.board or self.setup("7x7"))

    @move
    def turn(self, scene: str, heed: str = "legal") -> None:
        """The answer must be `legal`, or also the one that the `strategy` gives."""
        if self._is_set_up() and (board := self._game.board):
            state = data.write_state(scenes.scene(scene, *board))
            self._send("strategy" if heed == "strategy" else "call", self._call("turn", state))

    @move
    def send_home(self) -> None:
        if self._is_set_up():
            self._send("call", self._call("setup", self._game.dialect.no_state, data.write_coordinate(scenes.HOME)))

    @move
    def play_on(self) -> None:
        """Twelve rounds against one rival, in which each state follows from the one before."""
        if not (self._is_set_up() and (board := self._game.board)):
            return
        state, target, has_moved = scenes.scene("maze-0", *board), scenes.goal(*board[:2]), False
        for round_number in range(12):
            self._send("call", self._call("turn", data.write_state(state)))
            if choice := self._game.choice:
                state, has_moved = state.moved(choice), True
                if choice.to == target:
                    if target == scenes.HOME or not self.send_home():
                        return
                    target = scenes.HOME
            answer = boards.legal(state := state.next_turn(), round_number, lambda at: True)
            state = (state.moved(answer) if answer else state).next_turn()
        if not has_moved:
            self.play.note = "The player passed whenever it could have moved. That is legal, but wins no game."

    @move
    def won(self, truth: str) -> None:
        if self._is_set_up():
            self._send("rest", self._call("won", truth == "true"))

    @move
    def hang_up(self, status: str = "0") -> None:
        """Close, and see the player end. If it closed first its status must be 0, unless `any` will do."""
        if self._game.admitted or self._is_set_up():
            self.play.do(Action(MANAGER, "leave", status))
