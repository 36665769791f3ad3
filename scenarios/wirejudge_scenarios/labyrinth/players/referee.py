"""Follows the manager's calls, and judges what the player answers. No I/O."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from wirejudge import Action, Event, Expectation, Kind, Objection, Rule, Setting
from wirejudge_reference.labyrinth import data
from wirejudge_reference.labyrinth.state import Move, State
from wirejudge_reference.labyrinth.strategy import STRATEGIES
from wirejudge_scenarios.labyrinth import wire
from wirejudge_scenarios.labyrinth.players import answers, rules, scenes

MANAGER = "manager"
_LAUNCH_PAUSE = 3.0  # the seconds for which the course tells a client to sleep after it launches a player
_REPLY_RULES = {"propose": rules.PROPOSAL, "setup": rules.ENVELOPE, "turn": rules.LEGAL, "won": rules.WON}
Opinion = Iterator[Objection | Rule]


def _wrong(rule: Rule, message: str, *tags: str) -> Objection:
    return Objection(rule, message, symptom=frozenset(tags or {"wrong"}))


class PlayerReferee:
    """Its public fields are all that the moves of one launch know of each other."""

    def __init__(self, settings: Mapping[str, Setting]) -> None:
        self._settings, self.dialect = settings, wire.DIALECTS[str(settings["dialect"])]
        self.memo, self.style, self.calls = self.dialect is wire.MEMO, "plain", 0
        self.connections, self.join_id, self.admitted, self.closed = 0, "", False, False
        self.held: list[Any] = []  # what goes out in one write with the next call
        self.board: tuple[int, int, tuple[str, str]] | None = None  # rows, columns and colours, once it is set up
        self.choice: Move | None = None  # the latest answer to a turn, if it was a legal move
        self._verb, self._farewell, self._any_status, self._goal = "", rules.HANG_UP, False, scenes.HOME
        self._open, self._answered = list[wire.Call](), list[Any]()

    def act(self, action: Action, now: float) -> None:
        """The verb of calls says how to judge their replies. `rest` lets the player read what it has been sent."""
        self._verb, self._any_status = action.verb, action.text == "any" or not self.closed
        if action.verb == "connect":
            self.connections, self.closed = self.connections + 1, False
        self._farewell = rules.TAKEN if action.verb == "refuse" else self._farewell
        for value in map(json.loads, action.text.split("\n") if action.is_message and action.text else ()):
            if not value[0].startswith("REPLY."):
                self._open.append(self.dialect.read(value))

    def expects(self) -> Expectation | None:
        timeout = float(self._settings["timeout"])
        may_sleep = not self.memo and (self.calls <= 1 or self._verb == "leave")
        idle, cpu = timeout + _LAUNCH_PAUSE * may_sleep, max(10, 2.5 * timeout)
        if self._open:
            what = f"the reply to {self.dialect.spellings[self._open[0].method][0]}"
            return Expectation(what, _REPLY_RULES[self._open[0].method], [MANAGER], idle=idle, cpu=cpu)
        if not self.join_id and (self._verb == "sign-up" or self.connections > 1):
            return Expectation("a sign-up", None if self.connections > 1 else rules.SIGN_UP, [MANAGER], (), idle, cpu)
        if self._verb == "leave":
            return Expectation("the exit", self._farewell, idle=idle, exits=True, any_status=self._any_status)
        return Expectation("a rest", None, [MANAGER], idle=0.05, cpu=0.3) if self._verb == "rest" else None

    def hear(self, event: Event, now: float) -> Opinion:
        if event.kind is Kind.RECEIVE:
            try:
                value = json.loads(event.text.encode())
            except ValueError as error:
                rule = _REPLY_RULES[self._open[0].method] if self._open else rules.SIGN_UP
                yield _wrong(rule, f"this is not JSON in UTF-8: {getattr(error, 'msg', 'a bad byte')}", "garbage")
            else:
                yield from self._reply(value) if self.join_id else self._sign_up(value)
        elif event.kind is Kind.CLOSED:
            self.closed, self._verb = True, ""
        elif event.kind is Kind.SILENCE and self.connections > 1 and not self.join_id:
            self.connections = 1
            yield _wrong(rules.SIGN_UP, "The player closed its connection without signing up.", "closed")
        elif event.kind in (Kind.SILENCE, Kind.EXIT) and self._verb in ("rest", "leave"):
            yield from [self._farewell] if self._verb == "leave" else []
            self._verb = ""

    def _sign_up(self, value: Any) -> Opinion:
        has_id = isinstance(value, list) and value and isinstance(value[0], str)
        self.join_id = f"REPLY.{value[0] if has_id else 'UP.1'}"
        complaint = answers.about_sign_up(value, memo=self.memo)
        yield from (rules.CONNECT, _wrong(rules.SIGN_UP, complaint) if complaint else rules.SIGN_UP)

    def _reply(self, value: Any) -> Opinion:
        """Where there are ids, replies may come in any order. A value is judged even if its envelope is off."""
        if not self._open or value in self._answered:
            self._answered.clear()  # a second repeat is taken for the next reply, under a stale id
            yield _wrong(rules.ENVELOPE, "this answers no call that is open", "envelope")
            return
        tag, inner = value if isinstance(value, list) and len(value) == 2 else (None, value)
        call = next((each for each in self._open if tag == f"REPLY.{each.id}"), self._open[0])
        self._open.remove(call)
        is_free = call.method == "setup" and not (self.memo or self._settings["void"])
        if is_free or tag == (f"REPLY.{call.id}" if self.memo else None):
            self._answered += [value] if self.memo else []
            yield rules.ENVELOPE
        else:
            wanted = f'["REPLY.{call.id}", value]' if self.memo else "the bare value"
            yield _wrong(rules.ENVELOPE, f"expected {wanted}", "envelope")
        if call.method == "turn":
            yield from self._turn(inner, data.read_state(call.args[0]))
        elif call.method == "propose":
            complaint = self._verb != "ignored" and answers.about_board(inner, *call.args)
            yield _wrong(rules.PROPOSAL, complaint) if complaint else rules.PROPOSAL
        elif is_free or inner == self.dialect.no_result:
            yield rules.RESULT
        else:
            yield _wrong(rules.RESULT, f'expected the value "{self.dialect.no_result}"')
        if call.method == "setup":
            self._goal = data.read_coordinate(call.args[1])
        elif call.method == "won":
            self._farewell = rules.WON

    def _turn(self, value: Any, state: State) -> Opinion:
        self.choice = None
        try:
            move = data.read_choice(value)
        except data.ShapeError as error:
            yield _wrong(rules.LEGAL, str(error), "illegal")
            return
        if move and (why := state.objection(move)):
            message = f"this move is illegal: {why}. {answers.picture(state)}"
            yield _wrong(rules.LEGAL, message, *answers.foul(move, state))
            return
        self.choice, name = move, str(self._settings["strategy"])
        yield rules.LEGAL
        if name and self._verb == "strategy":
            best = STRATEGIES[name](state, self._goal)
            message = f"{name.title()} gives {wire.abridged(data.write_choice(best))}. {answers.picture(state)}"
            yield rules.STRATEGY if move == best else _wrong(rules.STRATEGY, message)

    def features(self, move: tuple[str, ...]) -> list[str]:
        match move:
            case ("style" | "admit", how) if how not in ("plain", "now"):
                return [how]
            case ("turn", scene, *_) if (family := scene.partition("-")[0]) in ("ride", "undo", "shut", "arrived"):
                return [family]
            case ("propose" | "setup" as name, size, *rest):
                is_long = name == "setup" and size != "3x3" and self.style in ("pretty", "escaped")  # several reads
                has = {"proposal": name == "propose", "size": size != "7x7", "split": is_long, "hex": len(rest) > 1}
                return [feature for feature in has if has[feature]]
        return {"send-home": ["home"], "setup-and-turn": ["joined"]}.get(move[0], [])

    def alternatives(self, move: tuple[str, ...]) -> list[tuple[str, ...]]:
        plainer = {"admit": ["now"], "propose": ["7x7"], "setup": ["7x7", "3x3"]}
        return [(move[0], each) for each in plainer.get(move[0], ())]
