"""Correct servers that read the open points otherwise, or that use the numbers of their `settings`."""

import contextlib
import json
import random

from .server import CHARACTERS, RefusedError, Server, chunk, png


class WrongGuessCosts(Server):
    def wrong(self):
        self.points -= 1
        return super().wrong()


class FieldsNamedLikeCharacters(Server):
    def quote(self):
        kind, payload = super().quote()
        return kind, payload | {"hamlet": 0}


class CaseMatters(Server):
    def matches(self, text):
        return text == self.character


class EndsWithTheDeck(Server):
    def deal(self):
        return super().deal() if self.deck else self.lose()


class ListsOnlyWinners(Server):
    def enrol(self):
        pass


class ListsAtTheName(Server):
    def on_name(self, payload):
        reply = super().on_name(payload)
        self.enrol()
        return reply


class EncodesAfresh(Server):
    drawn = 0

    def draw(self, shade):
        self.drawn += 1
        return png(shade, chunk(b"tEXt", b"Serial\0%d" % self.drawn), self.drawn % 10)


class EchoesGuesses(Server):
    def matches(self, text):
        print(f"guessed {text}, and it was {self.character}", flush=True)
        return super().matches(text)


class RepeatsLastPicture(Server):
    def no_more(self):
        return "no_more", {"points": self.points, "image": self.image(self.shade())}


class NamesTheOldAnswer(Server):
    def correct(self):
        old = self.character
        kind, payload = super().correct()
        return kind, payload | {"message": f"Yes, that was {old}."}


class Captions(Server):
    def image(self, shade):
        return super().image(shade) | {"alt": f"I am {self.character}."}


class OtherNumbers(Server):
    settings = (("points", "10,7,2,0"), ("penalty", "3"), ("goal", "5"))
    awards = (10, 7, 2, 0)
    penalty = 3
    goal = 5


class OneGuessWins(Server):
    settings = (("penalty", "0"), ("goal", "1"))
    penalty = 0
    goal = 1


class ForgetsBoard(Server):
    skipped = ("board.restart",)

    def save(self):
        pass


class PicksAhead(Server):
    """Names the first character of its first game at the launch."""

    def run(self):
        self.reset()
        self.deal()
        super().run()

    def on_start(self, payload):
        if hasattr(self, "started") or self.name is None:
            return super().on_start(payload)
        self.enrol()
        self.start_timer()
        self.playing, self.points = True, 0
        return self.quote()


class HidesUnchangedPoints(Server):
    def wrong(self):
        return "wrong", {}

    def no_more(self):
        return "no_more", {}

    def lose(self):
        return "lost", {"image": super().lose()[1]["image"]}


class OnlyTheOwnName(Server):
    def on_name(self, payload):
        if self.name not in (None, payload.get("name")):
            raise RefusedError("bad_request")
        return super().on_name(payload)


class AnyOldCharacter(Server):
    """Past its deck it picks at random, and so at times the same character twice."""

    def deal(self):
        self.deck = self.deck or [random.choice(CHARACTERS)]
        return super().deal()


class BoardPrompt(Server):
    """Whatever follows the leaderboard leads back to the menu."""

    dialect = (("[read]", f"[then.menu]\nleaderboard = '{json.dumps({'header': {'type': 'back'}})}'\n[read]"),)
    prompts = False

    def answer(self, request):
        if self.prompts:
            self.prompts = False
            return self.on_name({"name": self.name})
        reply = super().answer(request)
        self.prompts = reply[0] == "leaderboard"
        return reply

    def forget(self):
        super().forget()
        self.prompts = False


class Ticket(Server):
    """A start must carry the ticket from the latest greeting."""

    dialect = (
        ('"start"}}', '"start"}, "payload": {"ticket": {ticket}}}'),
        ("[capture]", '[capture]\nticket = "payload.ticket"'),
    )

    def on_name(self, payload):
        kind, shown = super().on_name(payload)
        self.ticket = random.randrange(10**6, 10**7)
        return kind, shown | {"ticket": self.ticket}

    def on_start(self, payload):
        if payload.get("ticket") != self.ticket:
            raise RefusedError("bad_request")
        return super().on_start(payload)


class AgainByAnotherMessage(Server):
    dialect = (("[read]", f"[send.after]\nname = '{json.dumps({'header': {'type': 'again'}})}'\n[read]"),)

    def on_name(self, payload):
        if self.name:
            raise RefusedError("wrong_state")
        return super().on_name(payload)

    def on_again(self, payload):
        return "menu", {"message": "Once more?"}


class RefusesFalsePoints(Server):
    dialect = (
        ('"{guess}"', '"{guess}", "points": {score}'),
        ("[capture]", '[capture]\nscore = "payload.points"'),
    )

    def on_guess(self, payload):
        if payload.get("points", self.points) != self.points:
            raise RefusedError("bad_request")
        return super().on_guess(payload)


class EndsFramesWithNul(Server):
    """It reads frames with a length, as the others do, and sends a reply in two parts, of which the last is marked."""

    dialect = (
        ('"length"', '["length", "until 00"]'),
        ('replies = "one-frame"', ""),
        ("[read]", '[read]\nlast = "final"'),
    )

    def send(self, kind, payload, to=None):
        parts = [{"final": False}, {"header": {"type": kind, "ok": kind != "error"}, "payload": payload, "final": True}]
        with contextlib.suppress(OSError):
            (to or self.client).sendall(b"".join(json.dumps(part).encode() + b"\0" for part in parts))
