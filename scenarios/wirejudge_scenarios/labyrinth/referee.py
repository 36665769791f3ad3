"""Follows one launch of a Labyrinth server: which call is due, and what is wrong with the one that came."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace

from wirejudge import Action, Event, Expectation, Kind, Setting
from wirejudge_reference.labyrinth import data
from wirejudge_reference.labyrinth.board import Coordinate
from wirejudge_reference.labyrinth.state import State
from wirejudge_scenarios.labyrinth import features, model, rules, wire
from wirejudge_scenarios.labyrinth.lobby import NAME_WAIT, Lobby, Seat, Verdicts

_NAMES = r'\[\s*(?:"[^"\n]*"\s*,?\s*)*\]'
_RESULT = re.compile(rf"\[\s*{_NAMES}\s*,\s*{_NAMES}\s*\]")


class Referee(Lobby):
    features, alternatives = staticmethod(features.of_move), staticmethod(features.stand_ins)

    def __init__(self, settings: Mapping[str, Setting], args: Sequence[str]) -> None:
        self.settings, self._args = settings, args
        self.style, self.join_id, self.turns, self.named = "plain", "1", 0, 0
        self._new_game()

    def _new_game(self) -> None:
        super().__init__(self.settings, self._args)
        self.calls: list[tuple[Seat, wire.Call, float]] = []
        """Those that await our answer, each with the time when it came."""
        self.matches: list[model.Match] = []
        """There are several while it is open whether a move stands whose player then failed."""
        self._unmoved: list[model.Match] = []
        self._arrived: Seat | None = None
        self._joins: dict[str, str] = {}
        self._closed: set[str] = set()
        self._dropped = self._meanwhile = self._printed = ""
        self._cut_short = self._dripping = False
        self._cleared: set[str] = set()

    def act(self, action: Action, now: float) -> None:
        name, verb = action.client, action.verb
        self._dripping = verb == "drip"
        if verb in ("join", "join-taken", "join-meanwhile"):
            self.seats += [Seat(name)] * (verb == "join")
            self._dropped, self._meanwhile = name * (verb == "join-taken"), name * (verb == "join-meanwhile")
            if self.memo:
                self._joins[name] = json.dumps(
                    [f"REPLY.UP.{self.join_id}", "NAME_TAKEN" if self._dropped else "SUCCESS"]
                )
            elif now > 0.8 * self.wait:
                self.tags.add("doubtful")
        elif verb == "stall":  # a server may take sign-ups one at a time
            self.grace += self.timeout if self.memo else NAME_WAIT
            self._dropped = "" if self.memo else name
        elif verb == "connect" and name == "seventh":  # it may be refused
            self._dropped = name
        elif verb == "insist":
            self._meanwhile = ""
        elif verb == "wait-alone":
            self.is_alone = True
        elif verb == "again":
            self._new_game()
        elif self.calls and self.calls[0][0].name == name:
            self._answered(action, now)
        elif verb == "leave":
            self.seats = [seat for seat in self.seats if seat.name != name]

    def _answered(self, action: Action, now: float) -> None:
        seat, call, asked = self.calls.pop(0)
        if now - asked > 0.6 * self.timeout:
            self.tags.add("doubtful")
        if action.verb != "answer":
            seat.ejected_for = action.text if action.verb == "leave" else action.verb
            self.grace += self.timeout  # a server may notice any failure only when its timer runs out
            self._closed |= {seat.name} if action.verb.startswith(("leave", "illegal")) else set()
        if call.method == "turn":
            reply = None if seat.ejected_for else json.loads(action.text)
            if move := reply and data.read_choice(reply[1] if self.memo else reply):
                self._unmoved = deepcopy(self.matches) if "home" in seat.fails else []
                self._arrived = seat if any([match.move(move) for match in self.matches]) else None  # noqa: C419
        if (call.method == "turn" and not self._arrived) or (call.method == "setup" and seat is self._arrived):
            self._end_turn(seat)

    def _end_turn(self, seat: Seat) -> None:
        if self._arrived and seat.ejected_for:  # no source says whether its move stands, or counts as one
            pairs = zip(self.matches, self._unmoved, strict=False)
            self.matches += [*(replace(deepcopy(new), moved=old.moved) for new, old in pairs), *self._unmoved]
        self._arrived = None
        for match in self.matches:
            match.end_turn(ejected=bool(seat.ejected_for))

    def _narrow(self, fits: Callable[[model.Match], object]) -> model.Match:
        self.matches = list(filter(fits, self.matches)) or self.matches
        return self.matches[0]

    def expects(self) -> Expectation | None:
        if name := next((name for name in self._joins if name != self._meanwhile), None):
            return self.due(self._joins[name], rules.SIGNUP_JOIN, [name])
        if self._dropped and self._dropped not in self._closed:
            due = self.due("to be disconnected", rules.SIGNUP_NAMES, [self._dropped], "open")
            return due if self.memo else replace(due, rule=None, idle=0 if self.seats[5:] else NAME_WAIT + 1.5)
        if (
            self.calls
            or self._dripping
            or "all" in self._cleared
            or (len(self.seats) < self.size and not self.is_alone)
        ):
            return None
        if self.is_alone or not self.alive:
            return self._clearing()
        if not (self.matches or self._cut_short) and not any(seat.goal for seat in self.seats):
            return self.start_due()
        if self._arrived:
            return self.call_due("setup", rules.GOAL_HOME, [self._arrived])
        if not (self._cut_short or (self.matches and all(match.ending for match in self.matches))):
            unready = [seat for seat in self.alive if not seat.goal]
            return self.call_due("setup" if unready else "turn", rules.CALL_ORDER, unready or self._to_move())
        untold = [seat.name for seat in self.alive if seat.won is None]
        if untold and "told" not in self._cleared:
            rule = rules.STATE_FOLLOWS if self._cut_short else rules.GAME_WINNERS
            return self.due(f"a call of {self.dialect.spellings['won'][0]}", rule, untold, "goes-on")
        return self._clearing()

    def _to_move(self) -> list[Seat]:
        known = [seat for seat in self.alive if self.matches and seat.home == self.matches[0].current]
        return known or [seat for seat in self.alive if not seat.home or not self.matches]

    def _clearing(self) -> Expectation | None:
        if self.memo:
            left = [seat.name for seat in self.seats if seat.name not in self._closed]
            tags = ["open"] if any(seat.name in left for seat in self.alive) else ["open", "failed-only"]
            return self.due("to be disconnected", rules.END_CLEANUP, left, *tags) if left else None
        if "result" in self._cleared or self._result() == self._right_result():
            return replace(self.due("the server to exit", rules.END_CLEANUP), exits=True)
        what, got = f"the last line {json.dumps(self._right_result())}", self._result()
        if got:
            return self.due(f"{what} in place of {json.dumps(got)}", rules.END_RESULT, (), "result")
        due = self.due(what, rules.END_RESULT)
        return replace(due, idle=due.idle + 2 * self.wait * self.is_alone)

    def _right_result(self) -> list[list[str]]:
        return [sorted(s.name for s in self.alive if s.won), sorted(s.name for s in self.seats if s.ejected_for)]

    def _result(self) -> list[list[str]] | None:
        """The last one in the output. The error stream is mixed into that, so other text may follow."""
        try:
            return list(json.loads(_RESULT.findall(self._printed)[-1]))
        except (IndexError, ValueError):
            return None

    def hear(self, event: Event, now: float) -> Verdicts:
        if event.kind is Kind.RECEIVE:
            yield from self._receive(event.client, event.text, now)
        elif event.kind is Kind.CLOSED:
            self._closed.add(event.client)
            yield from [rules.END_CLEANUP] * all(s.won is not None and s.name in self._closed for s in self.alive)
        elif event.kind is Kind.EXIT:
            self._cleared.add("all")
            yield from [rules.END_CLEANUP, *[rules.END_RESULT] * ("result" not in self._cleared)]
        elif event.kind is Kind.OUTPUT and not self.memo:
            had_result, self._printed = self._result(), (self._printed + event.text)[-4000:]
            if "result" not in self._cleared and self._result() == self._right_result():
                yield rules.END_RESULT
            if self.is_alone and self._result() and not had_result and 0.75 < now / self.wait < 1.9:
                message = f"The server gave up after one wait of {self.wait:g} s, but should wait once more."
                yield self.wrong(rules.SIGNUP_LOBBY, message, "untimely")
        elif event.kind is Kind.SILENCE and (missed := self.expects()):
            self._do_without(missed)

    def _do_without(self, missed: Expectation) -> None:
        if missed.what in self._joins.values():
            self._joins.clear()
        elif self._dropped and self._dropped not in self._closed:
            self._dropped = ""
        elif missed.exits or "open" in missed.tags or (self.proposes_badly and not missed.rule):
            self._cleared.add("all")
        elif not missed.rule:  # in the memo dialect the lobby may now be short of those who have failed
            self.is_overdue, self.size = True, self.size + len(self.seats) - len(self.alive)
        elif "goes-on" in missed.tags or not missed.clients:
            self._cleared.add("told" if missed.clients else "result")
            self.root = self.root or (None if "result" in missed.tags else (missed.rule, {"missing", *missed.tags}))

    def _receive(self, name: str, text: str, now: float) -> Verdicts:
        seat = next((seat for seat in self.seats if seat.name == name), None)
        try:
            value, reply = json.loads(text), self._joins.pop(name, None)
            if reply and value != json.loads(reply):
                is_opposite = ("NAME_TAKEN" in text) != ("NAME_TAKEN" in reply)
                yield self.wrong(rules.SIGNUP_JOIN, f"expected {reply}", "stuck" if is_opposite else "reply")
            elif reply:
                yield rules.SIGNUP_JOIN
            if (reply and "proposeBoard0" not in text) or (not seat and '"setup"' not in text):
                return  # what other clients are told is the server's choice
            call = self.dialect.read(value)
            if not seat:
                yield self.wrong(rules.SIGNUP_NAMES, f"the client '{name}' should not have been given a seat", "stuck")
                return
            reused = self.memo and str(call.id) in seat.ids and f"the id {call.id} has been used before"
            complaint = call.complaint or reused
            seat.ids.add(str(call.id))
            yield self.wrong(rules.CALL_ENVELOPE, complaint, "envelope") if complaint else rules.CALL_ENVELOPE
            yield from self._called(seat, call, now)
            self.calls += [(seat, call, now)] * (not seat.ejected_for and "all" not in self._cleared)
        except (ValueError, RecursionError) as error:
            lead = "this is not JSON: " * isinstance(error, json.JSONDecodeError)
            yield self.wrong(rules.CALL_ENVELOPE, f"{lead}{error}", "envelope", "stuck")

    def _called(self, seat: Seat, call: wire.Call, now: float) -> Verdicts:
        state = None
        if call.method == "turn" or (call.method == "setup" and call.args[0]):
            state, verdict = self.read_state(call.args[0])
            yield verdict
        if self.is_alone:
            yield self.wrong(rules.SIGNUP_LOBBY, "one player is too few for a game", "untimely", "stuck")
        elif seat.ejected_for:
            message = f"{seat.name} should have been ejected ({seat.ejected_for}), and get no further call"
            yield self.wrong(rules.EJECT_ILLEGAL, message, "called", "stuck" if call.method == "turn" else "late")
        elif call.method == "propose":
            yield from self.asked_to_propose(seat, call.args)
        elif self.proposes_badly:
            self._cleared.add("all")
            if state and state.board in self.proposals:
                yield self.wrong(rules.SETUP_BOARD, "this board is smaller than the one asked for", "small")
        elif call.method == "won":
            yield from self._told(seat, call.args[0])
        elif state and call.method == "turn":
            yield from self._turn(seat, state)
        elif not seat.goal:
            yield from self.set_up(seat, state, data.read_coordinate(call.args[1]), now)
        elif seat is self._arrived or (self.matches and not state and seat.home):
            yield from self._new_target(seat, state, data.read_coordinate(call.args[1]))
        else:
            yield self.wrong(rules.CALL_ORDER, f"{seat.name} has been set up already", "twice")

    def _new_target(self, seat: Seat, state: State | None, target: Coordinate) -> Verdicts:
        home = seat.home
        assert home
        match = self._narrow(lambda match: match.standings[home].target == target)
        right = match.standings[home].target
        is_reminder = match.standings[home].homeward and match.place(home) == seat.goal  # which no source forbids
        if target != right or not (seat is self._arrived or is_reminder):
            wanted = (
                f"the next target {tuple(right)}" if self._arrived else "a new target only after a move to the goal"
            )
            yield self.wrong(rules.GOAL_HOME, f"expected {wanted}", "target", is_root=True)
            for match in self.matches:
                match.standings[home] = model.Standing(target, 1, target == home)
        else:
            yield self.wrong(rules.GOAL_HOME, "expected no state with a target", "target") if state else rules.GOAL_HOME

    def _turn(self, seat: Seat, state: State) -> Verdicts:
        listed = [avatar.home for avatar in state.avatars]
        self.matches = self.matches or [self.opening(state)]
        homes = [avatar.home for avatar in self.matches[0].state.avatars]
        if len(listed) < len(self.alive) or not set(homes) <= set(listed) or len(homes) != len(self.alive):
            message = f"expected 'plmt' to have the {len(self.alive)} players who have done nothing wrong"
            yield self.wrong(
                rules.STATE_FOLLOWS, message, "dropped" if len(listed) < len(self.alive) else "listed", "stuck"
            )
            return
        if len(listed) > len(homes):
            last = next((f" ({s.ejected_for})" for s in self.seats if s.ejected_for and s.home in listed), "")
            yield self.wrong(rules.STATE_FOLLOWS, f"an ejected player{last} is still in 'plmt'", "listed", is_root=True)
            state = model.with_players(state, [home for home in listed if home in homes])
        if missed := self._arrived:
            yield self.wrong(rules.GOAL_HOME, f"expected {missed.name} to get a new target", "target", is_root=True)
            self._end_turn(missed)
        self._narrow(lambda match: not match.ending)
        match = self._narrow(lambda match: not model.difference(state, match.state))
        if match.ending or self._cut_short or not seat.goal:
            rule, why = (rules.GAME_END, match.ending or "a result was told") if seat.goal else (rules.CALL_ORDER, "")
            yield self.wrong(rule, f"expected the game to end, as {why}" if why else "expected a setup first", "stuck")
            return
        if seat not in (due := self._to_move()):
            message = f"expected {' or '.join(each.name for each in due)} to have this turn"
            yield self.wrong(rules.CALL_ORDER, message, "order", is_root=True)
            while seat.home and match.current != seat.home:
                match.state = match.state.next_turn()
        seat.home = seat.home or match.current
        for each in self.matches:
            each.standings.setdefault(seat.home, model.Standing(seat.goal))
        if found := model.difference(state, match.state):
            yield self.wrong(rules.STATE_FOLLOWS, found, "state")
            match.state = model.with_players(state, [avatar.home for avatar in match.state.avatars])
            self.matches = [match]
        yield from (rules.CALL_ORDER, rules.STATE_FOLLOWS)
        self.grace = 0.0

    def _told(self, seat: Seat, won: object) -> Verdicts:
        """A game that ends early is charged once everyone is told: until then one may have been ejected by mistake."""
        if seat.won is not None:
            yield self.wrong(rules.GAME_WINNERS, f"{seat.name} has been told its result already", "winners")
        self._arrived, self._cut_short = None, not any(match.ending for match in self.matches)
        seat.won = bool(won)
        if not self._cut_short:
            self._narrow(lambda match: match.ending)
            match = self._narrow(lambda match: won == (seat.home in match.winners()))
            right = seat.home in match.winners()
            seat.won = won if isinstance(won, bool) else right  # any other value is a fault of the envelope
            where = tuple(match.place(seat.home))
            message = f"expected {json.dumps(right)} for the player at {where}. {match.explain()}"
            yield rules.GAME_WINNERS if seat.won == right else self.wrong(rules.GAME_WINNERS, message, "winners")
            yield rules.GAME_END
        elif self.matches and won == (seat.home in self.matches[0].winners()):
            yield rules.GAME_WINNERS
        if self._cut_short and all(each.won is not None for each in self.alive):
            message = "the game is not over: nobody has got home, and the last whole round had a move"
            yield self.wrong(rules.GAME_END, message, "early")
