"""Servers with one fault each in how games and connections end, which must cost `rule`."""

import json

from .server import Server


class WinsOnlyAfterTimer(Server):
    rule = "end.win"

    def correct(self):
        self.points += self.award()
        self.right += 1
        return self.deal()

    def lose(self):
        return self.win() if self.right >= self.goal else super().lose()


class WinsEarly(Server):
    rule = "end.win"
    goal = 2


class NoWinnerPicture(Server):
    rule = "end.win"

    def win(self):
        return "won", {"points": super().win()[1]["points"]}


class NoTimer(Server):
    rule = "end.timeout"

    def late(self):
        return False


class GuessRestartsTimer(Server):
    rule = "end.timeout"

    def correct(self):
        self.start_timer()
        return super().correct()


class NextRestartsTimer(Server):
    rule = "end.timeout"

    def charge(self):
        self.start_timer()
        super().charge()


class LateWrongGuessIsJustWrong(Server):
    rule = "end.timeout"

    def on_guess(self, payload):
        return super().on_guess(payload) if self.matches(self.field(payload, "text", str)) else self.wrong()


class TimerNotReset(Server):
    rule = "end.timeout"

    def start_timer(self):
        if not hasattr(self, "started"):
            super().start_timer()


class NoLoserPicture(Server):
    rule = "end.timeout"

    def lose(self):
        return "lost", {"points": super().lose()[1]["points"]}


class TotalOverwritten(Server):
    rule = "board.totals"

    def credit(self):
        self.board[self.name] = 0
        super().credit()


class LossCounts(Server):
    rule = "board.totals"

    def lose(self):
        self.credit()
        return super().lose()


class LossWipesTheTotal(Server):
    rule = "board.totals"

    def lose(self):
        self.board[self.name] = 0
        return super().lose()


class CreditsFirstName(Server):
    rule = "board.totals"

    def credit(self):
        self.board[next(iter(self.board))] += self.points
        self.save()


class KeepsPoints(Server):
    rule = "game.again"

    def reset(self):
        self.right = 0
        self.shuffle()


class KeepsRightGuesses(Server):
    rule = "game.again"

    def reset(self):
        self.points = 0
        self.shuffle()


class QuitStays(Server):
    rule = "game.again"

    def on_quit(self, payload):
        return "menu", {"message": "Stay a while."}


class NoBusyMessage(Server):
    rule = "client.busy"

    def watched(self):
        return [self.client or self.listener]


class SilentlyTurnsAway(Server):
    rule = "client.busy"

    def turn_away(self, newcomer):
        newcomer.close()


class NewcomerEndsGame(Server):
    rule = "client.busy"

    def turn_away(self, newcomer):
        super().turn_away(newcomer)
        self.playing = False


class DiesWhenLeft(Server):
    rule = "client.leave"

    def left(self):
        if self.playing:
            raise EOFError
        super().left()


class KeepsCutFrame(Server):
    rule = "client.leave"

    def left(self):
        rest = self.buffer
        super().left()
        self.buffer = rest


class DiesOnBadJson(Server):
    rule = "error.defined"

    def parse(self, body):
        return json.loads(body)


class IgnoresUnknownType(Server):
    rule = "error.defined"

    def refuse(self, code):
        if code != "unknown_type":
            super().refuse(code)


class ErrorCostsPoint(Server):
    rule = "error.defined"

    def refuse(self, code):
        self.points -= 1
        super().refuse(code)


class OneReadOneFrame(Server):
    rule = "error.defined"

    def receive(self):
        super().receive()
        if self.buffer:
            self.buffer = b""
            self.refuse("bad_json")


class ReadsTheBodyOnce(Server):
    rule = "error.defined"

    def receive(self):
        super().receive()
        if len(self.buffer) > 4:
            self.hang_up()


class LateGuessWins(Server):
    rule = "end.timeout"

    def on_guess(self, payload):
        if self.right + 1 == self.goal and self.matches(self.field(payload, "text", str)):
            return self.correct()
        return super().on_guess(payload)


class LendsALeaversPoints(Server):
    rule = "client.leave"
    lent = 0

    def left(self):
        self.lent = self.points * self.playing
        super().left()

    def reset(self):
        super().reset()
        self.points, self.lent = self.lent, 0


class HangsUpAfterAGame(Server):
    rule = "game.again"

    def send(self, kind, payload, to=None):
        super().send(kind, payload, to)
        if kind in ("won", "lost"):
            self.hang_up()


class LoserSeesTheWinnerPicture(Server):
    rule = "end.timeout"

    def lose(self):
        return "lost", super().lose()[1] | {"image": self.image(255)}
