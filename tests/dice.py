"""A whole suite with a referee. The server prints a secret throw of a die, and says whether a guess is right."""

import re

from hypothesis import strategies as st

from wirejudge import Action, Expectation, Kind, Objection, Rule, Suite, move

THROW = Rule("dice.throw", 2, "Each new client's throw is printed.")
ANSWER = Rule("dice.answer", 6, "A guess is answered with yes or no.")
LEAVE = Rule("dice.leave", 2, "The next client is served after one has left.")


class Croupier:
    def __init__(self, args):
        self.seated, self.throw, self.due = False, None, None

    def act(self, action, now):
        self.seated = action.verb != "leave"
        if action.verb == "connect":
            self.throw = None
        elif action.verb == "guess":
            self.due = "yes" if action.text == self.throw else "no"

    def expects(self):
        if self.seated and not self.throw:
            return Expectation("the throw", THROW)
        return self.due and Expectation(f"'{self.due}'", ANSWER, ["Ann"])

    def hear(self, event, now):
        if event.kind is Kind.OUTPUT and (found := re.search(r"threw (\d)", event.text)):
            self.throw = found[1]
            yield THROW
        elif event.kind is Kind.RECEIVE:
            due, self.due = self.due, None
            yield ANSWER if event.text == due else Objection(ANSWER, f"expected '{due}'", symptom={"wrong"})

    def features(self, move):
        return ["leave"] if move[0] == "leave" else []


class Game:
    def __init__(self, play):
        self.play, self.session = play, play.session

    @move
    def guess(self, how):
        if not self.play.state.seated:
            self.play.do(Action("Ann", "connect"))
        self.play.do(Action("Ann", "guess", self.play.state.throw if how == "right" else "7"))

    @move
    def leave(self):
        self.play.do(Action("Ann", "leave"))


MOVES = st.sampled_from([("guess", "right"), ("guess", "wrong"), ("leave",)])
suite = Suite(
    "dice",
    [THROW, ANSWER, LEAVE],
    model=Croupier,
    game=Game,
    features={"leave": LEAVE},
    actions=lambda referee: st.lists(MOVES, min_size=12, max_size=20),
)
