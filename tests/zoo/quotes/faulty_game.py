"""Servers with one fault each in the course of a game, which must cost `rule`."""

import random
import zlib

from .server import CHARACTERS, Server, chunk, png


class NeverListens(Server):
    rule = "start.port"

    def run(self):
        raise SystemExit("no socket")


class NamelessGreeting(Server):
    rule = "greet.name"

    def on_name(self, payload):
        super().on_name(payload)
        return "menu", {"message": "Hello."}


class WaitsForTheClient(Server):
    rule = "greet.name"

    def welcome(self):
        pass


class CutPicture(Server):
    rule = "quote.picture"

    def draw(self, shade):
        return super().draw(shade)[:45]


class LastPictureIsText(Server):
    rule = "quote.picture"

    def draw(self, shade):
        return b"not found" if self.number == 4 else super().draw(shade)


class PrintsNoAnswer(Server):
    rule = "answer.printed"

    def announce(self):
        pass


class TakesAnyPartOfTheName(Server):
    rule = "guess.wrong"

    def matches(self, text):
        return text.lower() in self.character.lower()


class LeaksInField(Server):
    rule = "answer.secret"

    def quote(self):
        kind, payload = super().quote()
        return kind, payload | {"answer": self.character.lower()}


class LeaksInPath(Server):
    rule = "answer.secret"

    def image(self, shade):
        return super().image(shade) | {"file": f"img/{self.character.replace(' ', '_')}/quote{self.number}.png"}


class LeaksInMetadata(Server):
    rule = "answer.secret"

    def draw(self, shade):
        return png(shade, chunk(b"zTXt", b"Title\0\0" + zlib.compress(self.character.encode())))


class LeaksWhenWrong(Server):
    rule = "answer.secret"

    def wrong(self):
        return "wrong", {"points": self.points, "message": f"No, it is {self.character}."}


class RefusesRightGuess(Server):
    rule = "guess.right"

    def matches(self, text):
        return False


class StaysAfterRightGuess(Server):
    rule = "guess.right"

    def correct(self):
        self.deck.append(self.character)
        return super().correct()


class AcceptsAnyGuess(Server):
    rule = "guess.wrong"

    def matches(self, text):
        return True


class MovesOnWhenWrong(Server):
    rule = "guess.wrong"

    def wrong(self):
        self.deal()
        return super().wrong()


class RepeatsPictures(Server):
    rule = "more.pictures"

    def shade(self):
        return super().shade() - (12 if self.number == 3 else 0)


class MoreWrapsAround(Server):
    rule = "more.pictures"

    def no_more(self):
        self.number = 1
        return self.quote()


class NextStays(Server):
    rule = "next.character"

    def on_next(self, payload):
        self.deck.append(self.character)
        return super().on_next(payload)


class DiesPastTheDeck(Server):
    rule = "next.character"

    def deal(self):
        if not self.deck:
            raise IndexError("the deck is empty")
        return super().deal()


class PointsByWrongGuesses(Server):
    rule = "points.guess"
    misses = 0

    def deal(self):
        self.misses = 0
        return super().deal()

    def wrong(self):
        self.misses += 1
        return super().wrong()

    def award(self):
        return self.awards[min(self.misses, 3)]


class CounterNotReset(Server):
    rule = "points.guess"

    def reset(self):
        super().reset()
        self.extra = 0

    def on_more(self, payload):
        self.extra += 1
        return super().on_more(payload)

    def award(self):
        return self.awards[min(self.extra, 3)]


class FourthEarnsTwo(Server):
    rule = "points.guess"
    awards = (5, 4, 3, 2)


class NextIsFree(Server):
    rule = "points.next"
    penalty = 0


class StopsAtZero(Server):
    rule = "points.next"

    def charge(self):
        self.points = max(0, self.points - self.penalty)


class NextHidesPoints(Server):
    rule = "points.shown"

    def on_next(self, payload):
        kind, shown = super().on_next(payload)
        return kind, {"image": shown["image"]}


class WinHidesPoints(Server):
    rule = "points.shown"

    def win(self):
        return "won", {"image": super().win()[1]["image"]}


class PicksAtRandom(Server):
    rule = "next.character"

    def deal(self):
        self.deck = [random.choice(CHARACTERS)]
        return super().deal()


class PictureCountStays(Server):
    """One mistake, which shows both in the pictures and in the points."""

    rule = "more.pictures"

    def deal(self):
        number = self.number if self.playing and self.points else 1
        super().deal()
        self.number = number
        return self.quote()


class LogsGuessesAndOneAnswer(Server):
    rule = "answer.printed"
    dialect = (('answer = "*ANSWER: {it}"', ""), ("[send]", f"characters = {list(CHARACTERS)}\n[send]"))

    def announce(self):
        if not self.points:
            super().announce()

    def matches(self, text):
        print("got", text, flush=True)
        return super().matches(text)


class TrustsTheClientsPoints(Server):
    rule = "points.guess"
    dialect = (
        ('"{guess}"', '"{guess}", "points": {score}'),
        ("[capture]", '[capture]\nscore = "payload.points"'),
    )

    def on_guess(self, payload):
        self.points = payload.get("points", self.points)
        return super().on_guess(payload)


class TakesAnyCharacter(Server):
    rule = "guess.wrong"

    def matches(self, text):
        return text in CHARACTERS
