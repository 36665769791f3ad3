"""The rules for the quote game's client. Their ids are public."""

from wirejudge import Rule, rules_in

CONNECTS = Rule(
    "start.connects",
    2,
    "The client connects to the host and port that it is given.",
    "they are its first and second argument.",
)
NAME = Rule(
    "ask.name",
    3,
    "It asks for the name, and passes it on.",
    "show a prompt, and send the name as the dialect's [send] has it.",
)
MENU = Rule(
    "ask.choice", 3, "It offers the leaderboard and a game, and passes on the start.", "say what to type for each."
)
GUESS = Rule("send.guess", 3, "It passes on a guess.", "send all of it, spaces too.")
MORE = Rule("send.more", 2, "It passes on more.", "more is a request of its own, not a guess.")
NEXT = Rule("send.next", 2, "It passes on next.", "next is a request of its own, not a guess.")
QUIT = Rule("send.quit", 2, "It passes on quit.", "tell the server before you end.")
BOARD = Rule("show.leaderboard", 3, "It shows the leaderboard.", "show each name with its total.")
POINTS = Rule(
    "show.points", 3, "It shows the present points.", "show the server's number whenever it changes, with its sign."
)
WRONG = Rule("show.wrong", 2, "It says when a guess is wrong.", "use other words than for a right one.")
NO_MORE = Rule(
    "show.no-more", 2, "It says when there are no more pictures.", "use other words than when a picture comes."
)
RESULT = Rule("show.result", 2, "It says that the game is won or lost.", "say which, also if a picture shows it.")
INPUT = Rule(
    "survive.input",
    2,
    "Bad input gets a message, and the game goes on.",
    "check a choice before you take it for a number.",
)
ERROR = Rule(
    "survive.error",
    2,
    "An error reply gets a message, and the game goes on.",
    "look at a reply's type before its other fields.",
)
BUSY = Rule(
    "survive.busy", 2, "A busy server gets a message, and no stack trace.", "the first reply need not be the greeting."
)
LOST = Rule(
    "survive.lost",
    2,
    "A lost connection gets a message, and no stack trace.",
    "catch the error, or the end of input, and say in a line what has happened.",
)
ALL = rules_in(globals())
