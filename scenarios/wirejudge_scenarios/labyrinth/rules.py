"""The rules for a Labyrinth server. Their ids are public. Each dialect has all but one, for 100 points."""

from wirejudge import Rule, rules_in

START_PORT = Rule(
    "start.port",
    2,
    "The server listens, and in the memo dialect prints its port.",
    "read the arguments (and in the course dialect the state on standard input), then open the socket.",
)
SIGNUP_JOIN = Rule(
    "signup.join",
    6,
    "Players can sign up, and a full lobby starts a game.",
    "answer a join with the request's own id after REPLY., and start as soon as the last seat is taken.",
)
SIGNUP_NAMES = Rule(
    "signup.names",
    4,
    "Taken, bad and missing names are dealt with, and harm nobody else.",
    "in the memo dialect answer NAME_TAKEN and close. Drop a client with a bad name, and never wait for a silent "
    "one without a timeout.",
)
SIGNUP_LOBBY = Rule(
    "signup.lobby",
    4,
    "The game starts when it should, with those who are there.",
    "memo: free the seat of one who leaves. Course: start with two or more after one wait, else wait once more.",
)
CALL_ENVELOPE = Rule(
    "call.envelope",
    6,
    "Every call is JSON in the dialect's envelope, with well-formed arguments and an id of its own.",
    'memo: ["DOWN.n", method, argument, ...], with a new n each time. Course: [method, [arguments]].',
)
CALL_ORDER = Rule(
    "call.order",
    6,
    "Every player is set up, and then they take turns in order.",
    "finish all setups first, and keep one turn order. In the course dialect it is the reverse of signing up.",
)
SETUP_BOARD = Rule(
    "setup.board",
    5,
    "The game starts on a proposed board, or the given state, with homes and goals in place.",
    "use the board unchanged. Homes are distinct, homes and goals have two odd indices, and the spare is a new tile.",
)
STATE_FOLLOWS = Rule(
    "state.follows",
    10,
    "A legal move is accepted, and the next state follows from it.",
    "turn the spare counter-clockwise, carry avatars with the slide and round the edge, judge the walk from where "
    "the slide leaves the avatar, and let a pass keep 'last'.",
)
STATE_SECRET = Rule(
    "state.secret",
    4,
    "No state shows anybody's goal.",
    "send a State, not the RefereeState: leave out 'goto' and 'goals'.",
)
GOAL_HOME = Rule(
    "goal.home",
    6,
    "A player who ends a move on its goal, and only such a player, is sent home.",
    "call setup with no state and the home, right after the move. Passing on the goal does not reach it.",
)
GAME_END = Rule(
    "game.end",
    6,
    "The game ends when a player gets home, after a round without a move, or after 1,000 rounds.",
    "count rounds from the first player. An ejection is no move, and a sole survivor plays on.",
)
GAME_WINNERS = Rule(
    "game.winners",
    8,
    "Every survivor is told, truly, whether it won.",
    "who got home wins; else the nearest to home of those heading there; else the nearest to a goal. "
    "Distances are Euclidean, and ties share.",
)
EJECT_ILLEGAL = Rule(
    "eject.illegal",
    7,
    "An illegal move ejects its player, and changes nothing else.",
    "check the index, the undo, the degree and the path before you change the state, and take the player off 'plmt'.",
)
EJECT_FAILURE = Rule(
    "eject.failure",
    7,
    "A hang-up, bad JSON, a wrong type or a wrong id, in any call, ejects only that player.",
    "turn every way in which a call can go wrong into a failure result, in setup and won too, and play on.",
)
EJECT_TIMEOUT = Rule(
    "eject.timeout",
    5,
    "A player who does not answer in time, in any call, is ejected, and a slow one is not.",
    "give every call its own deadline, not just the turns.",
)
STREAM_FRAMING = Rule(
    "stream.framing",
    5,
    "Replies may be split, pretty-printed or escaped, and need no newline.",
    "one read is not one value, and nor is one line. Keep a buffer for each player, and take values from it.",
)
END_CLEANUP = Rule(
    "end.cleanup",
    5,
    "After the game the players are disconnected, and in the course dialect the server exits.",
    "close every player's connection once it has been told, and at once when a call to it fails.",
)
GAME_NEXT = Rule(
    "game.next",
    4,
    "The next players can sign up during a game, and get one of their own.",
    "go on accepting joins while a game runs, and start each game from a fresh lobby and a fresh state.",
)
END_RESULT = Rule(
    "end.result",
    4,
    "The last line of output lists the winners and the ejected, each sorted.",
    "print [[winners],[ejected]] as JSON, sorted by code point. A winner who fails when told is only ejected.",
)

_ALL = rules_in(globals())
MEMO = tuple(rule for rule in _ALL if rule is not END_RESULT)
COURSE = tuple(rule for rule in _ALL if rule is not GAME_NEXT)
