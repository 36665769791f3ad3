"""What the judge believes about a game. It shares no code with the reference server, on purpose."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from wirejudge import Rule, Setting, UsageError
from wirejudge_clients.quotes.conversation import Conversation, Slip
from wirejudge_clients.quotes.dialect import Dialect, Invalid, Reply

PLAYER, SECOND, USUAL_LIMIT = "Ann", "Bob", 60
AWAY, GREETED, ADRIFT = "away", "greeted", "adrift"  # phases. Adrift, we cannot know what the server expects of us


class Terms:
    """The numbers that a course may change. `points` are for a right guess on each picture of a character."""

    def __init__(self, settings: Mapping[str, Setting]) -> None:
        try:
            self.points = tuple(map(int, str(settings["points"]).replace(",", " ").split()))
        except ValueError:
            self.points = ()
        self.penalty, self.goal, self.deck = (int(settings[name]) for name in ("penalty", "goal", "deck"))
        self.time_limit = float(settings["time_limit"])
        if not (0 < len(self.points) <= 20 and 0 < self.goal <= 20 and 1 < self.deck <= 100 and self.penalty >= 0):
            raise UsageError("Settings take: points, 1 to 20 numbers; goal, 1 to 20; deck, 2 to 100; penalty, from 0.")
        if not 0 <= self.time_limit <= 600:
            raise UsageError("The setting time_limit takes seconds, at most 600.")


@dataclass
class Character:
    name: str = ""  # empty until the server prints it, or a guess hits it
    looks: list[str] = field(default_factory=list)  # its pictures so far. One that cannot be decoded is empty
    counted: bool = True  # the server agrees with us on how many those are
    refused: list[str] = field(default_factory=list)  # the guesses that it is not
    told: str = ""  # the text of the replies that is yet to be searched for its name

    def has(self, look: str) -> bool:
        return bool(look) and look in self.looks


@dataclass
class Round:
    """One game. The server's timer started between `began` and `running`."""

    began: float = 0.0
    running: float = 0.0
    inherits: Rule | None = None  # broken if anything is left over from the game before
    leftover: int = 0  # that game's points, until this one's have been shown
    right: int = 0
    points: int = 0
    unshown: dict[Rule, str] = field(default_factory=dict)  # how the points have changed since they were shown


class Launch:
    """All that is known of one launch of the server."""

    def __init__(self, dialect: Dialect, terms: Terms, limit: float) -> None:
        self.dialect, self.terms, self.limit, self.phase = dialect, terms, limit, AWAY
        self.talk, self.second = Conversation(dialect), Conversation(dialect)
        self.round, self.character = Round(), Character()
        # A server may keep one leaderboard for all its launches, so our names are new in each.
        self.first_name, self.suffix = PLAYER, "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=5))
        self.player = self.first_name + self.suffix
        self.verb, self.guess, self.invalid, self.asked, self.turned_away = "", "", Invalid(""), 0.0, 0
        self.closed = self.in_pieces = self.ran_out = self.restarted = False
        self.carries = False  # an earlier character had several pictures, whose count may have stayed
        self.slip: Slip | None = None
        self.waits: list[str] = []
        self.withheld: set[str] = set()  # what a fault has kept back, and so gets no full wait again
        self.cause: Rule | None = None  # by which the last game or connection ended
        self.picks: list[str] = []
        self.starts: list[int] = []  # where in `picks` each game began
        self.printed = Reply()  # the output since the last pick
        self.names: dict[str, str] = {}  # by the look of a picture
        self.endings: dict[str, Rule] = {}  # likewise
        self.totals: dict[str, int | None] = {}

    @property
    def is_late(self) -> bool:
        return bool(self.guess) and self.asked > self.round.running + self.limit + 1  # it may count whole seconds

    @property
    def dealt_all(self) -> bool:
        """The server has gone through its deck without a repeat, and so may show any old character."""
        return any(len(set(self.picks[start : start + self.terms.deck])) == self.terms.deck for start in self.starts)

    @property
    def candidates(self) -> list[str]:
        """What is worth guessing. If the server has not said who it is, the characters are tried in turn."""
        known = [self.character.name] if self.character.name else [*self.dialect.characters, *self.names.values()]
        return [name for name in known if name not in self.character.refused]
