"""Correct servers: the other readings of what no source settles, and the habits of real implementations."""

import json
import random
import select
import threading

from wirejudge_reference.labyrinth import data

from .referee import Failure
from .server import Server


class _Memo(Server):
    dialects = ("memo",)


class StartsAnywhere(_Memo):
    def start(self, board, home):
        return random.choice(board.coordinates)


class ShufflesTurns(_Memo):
    def order(self, players):
        return random.sample(players, len(players))


class OneJoinAtATime(_Memo):
    def admits(self, player):
        return select.select([player.sock], [], [], self.timeout)[0]


class OneGameAtATime(_Memo):
    table = threading.Lock()

    def memo_game(self, players):
        with self.table:
            super().memo_game(players)


class WrongIdEjects(_Memo):
    def wrong_id(self):
        raise ValueError


class NamesForGood(_Memo):
    def taken(self, name):
        return any(player.name == name for player in self.named)


class ForgivesProposals(_Memo):
    """A bad board is left out of the draw, and its player stays."""

    def valid_board(self, value):
        data.read_board(value)
        try:
            return super().valid_board(value)
        except ValueError:
            return None


class AsksForAnotherBoard(ForgivesProposals):
    def proposal(self, player):
        return super().proposal(player) or super().proposal(player)


class RefillsAfterProposals(_Memo):
    """A bad board calls the game off for now: the others go back to the lobby."""

    def memo_game(self, players):
        boards = {}
        for player in players:
            try:
                boards[player] = self.proposal(player)
            except Failure:
                with self.lock:
                    self.lobby[:0] = [other for other in players if other is not player]
                return
        self.play(*self.deal(self.pick(list(boards.values())), self.order(players)))


class HyphenatesTurns(_Memo):
    turn_method = "take-turn"


class WideBoard(_Memo):
    size = (6, 9)


class _Course(Server):
    dialects = ("course",)


class RefusesNamesakes(_Course):
    def good_name(self, name):
        return super().good_name(name) and all(player.name != name for player in self.lobby or ())


class ForgetsWhatFollowsTheName(_Course):
    def sign_up(self, player):
        super().sign_up(player)
        player.text = ""


class TakesAnyReplyToSetup(_Course):
    def void(self, value):
        pass


class RemindsOfHome(Server):
    """Each time that a player ends a move on its first goal."""

    def arrived(self, game, player):
        first = vars(player).setdefault("first_goal", player.goal)
        if player.homing and game.place(player) == first != player.home:
            self.next_goal(game, player)
        else:
            super().arrived(game, player)


class TakesBackTheMove(Server):
    """The move of a player who then fails in the call that sends it home."""

    def moved(self, state, move):
        self.before = state
        return super().moved(state, move)

    def next_goal(self, game, player):
        before = self.before
        try:
            super().next_goal(game, player)
        except Failure:
            game.state = before
            raise


class SetupInTurnOrder(Server):
    def first_state(self, game, player):
        return game.state


class NoDelimiter(Server):
    def encode(self, value):
        return super().encode(value).rstrip()


class Escapes(Server):
    def send(self, player, value):
        text = self.encode(value)
        player.sock.settimeout(30)
        player.sock.sendall("".join(c if c.isascii() else json.dumps(c)[1:-1] for c in text).encode())


class HexColors(Server):
    def shown(self, game, state):
        shown = super().shown(game, state)
        for entry in shown["plmt"]:
            if entry["color"].islower():
                entry["color"] = entry["color"].encode().hex().upper()[-6:]
        return shown


class AllAtOnce(Server):
    """Calls setup and won on all players together."""

    def each(self, game, step):
        failed = []

        def attempt(player):
            try:
                step(player)
            except Failure:
                failed.append(player)

        threads = [threading.Thread(target=attempt, args=(player,)) for player in game.players]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        for player in failed:
            self.eject(game, player)
