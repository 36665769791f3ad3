"""Servers with one fault each, which must cost `rule` in each of `dialects`."""

import json
import random
import select
import time
from dataclasses import replace

from wirejudge_reference.labyrinth import data

from .server import Server, unfinished


def fault(rule, *dialects):
    return type("Faulty", (Server,), {"rule": rule, "dialects": dialects or ("memo", "course")})


class NeverListens(fault("start.port")):
    def run(self):
        raise SystemExit("usage: server")


class AnswersWithoutReply(fault("signup.join", "memo")):
    def answer(self, player, request, word):
        self.send(player, [request, word])


class DropsEverybody(fault("signup.join", "course")):
    def sign_up(self, player):
        player.close()


class SharesNames(fault("signup.names", "memo")):
    def taken(self, name):
        return False


class TakesAnyName(fault("signup.names", "course")):
    def good_name(self, name):
        return isinstance(name, str)


class WaitsForEachJoin(fault("signup.names", "memo")):
    def admits(self, player):
        return select.select([player.sock], [], [])[0]


class KeepsTheSeat(fault("signup.lobby", "memo")):
    def sweep(self):
        pass


class WaitsOnce(fault("signup.lobby", "course")):
    def gather(self):
        return super().gather(waits=1)


class SitsOutTheWait(fault("signup.lobby", "course")):
    def gather(self):
        time.sleep(self.wait)
        return super().gather(waits=int(len(self.lobby) < 2))


class OneId(fault("call.envelope", "memo")):
    def next_id(self):
        return "DOWN.1"


class WinsAsText(fault("call.envelope")):
    def tell(self, player, won):
        super().tell(player, str(won))


class AnswersUnderOneId(fault("call.envelope", "memo")):
    def answer(self, player, request, word):
        super().answer(player, "UP.1", word)


class OldestFirst(fault("call.order", "course")):
    def order(self, players):
        return players


class SetsUpTwice(fault("call.order")):
    def first_setup(self, game, player):
        super().first_setup(game, player)
        super().first_setup(game, player)


class CrashesNowAndThen(fault("call.order", "course")):
    def play(self, state, players, queue):
        if random.random() < 0.35:
            raise RuntimeError("the list of players changed while it was read")
        return super().play(state, players, queue)


class IgnoresProposals(fault("setup.board", "memo")):
    def pick(self, boards):
        return self.own_board()


class PlaysASmallBoard(fault("setup.board", "memo")):
    def valid_board(self, value):
        return data.read_board(value)


class CopiesATreasure(fault("setup.board", "memo")):
    def spare(self, board):
        return board.tiles[0]


class TurnsTheSpareFirst(fault("setup.board", "course")):
    def play(self, state, players, queue):
        spare = state.spare._replace(connector="─" if state.spare.connector == "┼" else "┼")
        return super().play(replace(state, spare=spare), players, queue)


class ForgetsTheGivenLast(fault("setup.board", "course")):
    def play(self, state, players, queue):
        return super().play(replace(state, last=None), players, queue)


class CountsRowsForColumns(fault("setup.board", "course")):
    def legal(self, state, move):
        return move.slide.index < state.board.rows and super().legal(state, move)


class TurnsClockwise(fault("state.follows")):
    def legal(self, state, move):
        return super().legal(
            state, replace(move, degrees=360 - move.degrees if move.degrees in (90, 270) else move.degrees)
        )

    def moved(self, state, move):
        return state.moved(replace(move, degrees=-move.degrees % 360))


class PassForgetsLast(fault("state.follows")):
    def passed(self, game, player):
        game.state = replace(game.state, last=None)


class LeavesRidersBehind(fault("state.follows")):
    def moved(self, state, move):
        after = state.moved(move)
        return replace(after, avatars=after.avatars[:1] + state.avatars[1:])


class ForbidsRepeats(fault("state.follows")):
    def legal(self, state, move):
        return move.slide != state.last and super().legal(state, move)


class ForbidsWalkingBack(fault("state.follows")):
    def legal(self, state, move):
        return move.to != state.avatars[0].current and super().legal(state, move)


class ShowsGoals(fault("state.secret")):
    def shown(self, game, state):
        shown = super().shown(game, state)
        goals = {player.home: player.goal for player in game.players}
        for entry, avatar in zip(shown["plmt"], state.avatars, strict=True):
            entry["goto"] = data.write_coordinate(goals[avatar.home])
        return shown


class SendsNobodyHome(fault("goal.home")):
    def next_goal(self, game, player):
        pass


class PassReachesTheGoal(fault("goal.home", "course")):
    def passed(self, game, player):
        if not player.homing:
            self.arrived(game, player)


class PlaysOnFromHome(fault("game.end")):
    def over(self, game):
        return not game.players


class StopsAtOneSurvivor(fault("game.end")):
    def over(self, game):
        return super().over(game) or (len(game.players) == 1 and bool(game.ejected))


class EndsAtTheFirstGoal(fault("game.end")):
    def next_goal(self, game, player):
        super().next_goal(game, player)
        game.finisher = player


class EjectionIsAMove(fault("game.end")):
    def ejection_is_a_move(self):
        return True


class OneRoundTooMany(fault("game.end")):
    rounds = 1001


class Manhattan(fault("game.winners")):
    def distance(self, game, player):
        return sum(abs(a - b) for a, b in zip(game.place(player), player.goal, strict=True))


class BreaksTies(fault("game.winners")):
    def winners(self, game):
        return super().winners(game)[:1]


class ForgetsWhoHeadsHome(fault("game.winners")):
    def contenders(self, game):
        return game.players


class TellsOnlyWinners(fault("game.winners")):
    def tell(self, player, won):
        if won:
            super().tell(player, won)


class ListsTheEjected(fault("eject.illegal")):
    def eject(self, game, player):
        game.gone = (*getattr(game, "gone", ()), game.state.avatars[game.players.index(player)])
        super().eject(game, player)

    def shown(self, game, state):
        return super().shown(game, replace(state, avatars=state.avatars + getattr(game, "gone", ())))


class AllowsUndo(fault("eject.illegal")):
    def legal(self, state, move):
        return super().legal(replace(state, last=None), move)


class _Excuses(fault("eject.illegal")):
    def legal(self, state, move):
        return self.excused in (state.objection(move) or self.excused)


class AllowsNegativeRows(fault("eject.illegal")):
    def legal(self, state, move):
        return move.slide.index < 0 or super().legal(state, move)

    def moved(self, state, move):
        return state if move.slide.index < 0 else state.moved(move)


class AllowsStaying(_Excuses):
    excused = "must leave"


class WalksThroughWalls(_Excuses):
    excused = "no path"


class TakesAnyId(fault("eject.failure", "memo")):
    def wrong_id(self):
        return True


class TakesAnyAcknowledgement(fault("eject.failure", "memo")):
    def void(self, value):
        pass


class WaitsForSetup(fault("eject.timeout")):
    def deadline(self, method):
        return None if method == "setup" else super().deadline(method)


class WaitsForTheOneSentHome(fault("eject.timeout")):
    def next_goal(self, game, player):
        usual, self.timeout = self.timeout, 600
        try:
            super().next_goal(game, player)
        finally:
            self.timeout = usual


class SkipsAfterOneFailsToGoHome(fault("eject.failure")):
    skips = False

    def next_goal(self, game, player):
        self.skips = True
        super().next_goal(game, player)
        self.skips = False

    def eject(self, game, player):
        super().eject(game, player)
        if self.skips:
            game.state, self.skips = game.state.next_turn(), False


class TimesEachRead(fault("eject.timeout", "memo")):
    def receive(self, player, deadline):
        while unfinished(player.text.lstrip()):
            player.text += player.read(deadline and time.monotonic() + self.timeout)
        return super().receive(player, deadline)


class Impatient(fault("eject.timeout")):
    def deadline(self, method):
        return super().deadline(method) if method != "takeTurn" else time.monotonic() + self.timeout / 5


class OneReadOneMessage(fault("stream.framing")):
    def receive(self, player, deadline):
        return json.loads(player.read(deadline))


class OneLineOneMessage(fault("stream.framing")):
    def receive(self, player, deadline):
        while "\n" not in player.text:
            player.text += player.read(deadline)
        line, player.text = player.text.split("\n", 1)
        return json.loads(line)


class KeepsSurvivors(fault("end.cleanup", "memo")):
    def dismiss(self, player):
        player.closed = True


class NeverExits(fault("end.cleanup", "course")):
    def report(self, winners, ejected):
        super().report(winners, ejected)
        time.sleep(600)


class OneGameOnly(fault("game.next", "memo")):
    played = False

    def memo_game(self, players):
        if not self.played:
            self.played = True
            super().memo_game(players)


class DeafDuringAGame(fault("game.next", "memo")):
    def memo_game(self, players):
        with self.lock:
            super().memo_game(players)


class Unsorted(fault("end.result", "course")):
    def report(self, winners, ejected):
        names = [sorted((p.name for p in players), reverse=True) for players in (winners, ejected)]
        print(json.dumps(names), flush=True)


class KeepsAFailedWinner(fault("end.result", "course")):
    def winners(self, game):
        self.chosen = super().winners(game)
        return self.chosen

    def report(self, winners, ejected):
        super().report(getattr(self, "chosen", winners), ejected)


class ListsNobodyEjected(fault("end.result", "course")):
    def report(self, winners, ejected):
        super().report(winners, [])
