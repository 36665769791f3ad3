"""The rules for a Labyrinth player. Their ids are public. Each dialect's are worth 100 points."""

from dataclasses import replace

from wirejudge import Rule

CONNECT = Rule("player.connect", 4, "The player connects to the host and port that it is given.")
SIGN_UP = Rule("player.signup", 8, "It signs up at once, under a valid name.")
TAKEN = Rule("player.taken", 4, "It ends when its name is taken.")
ENVELOPE = Rule("reply.envelope", 8, "It answers each call once, in the dialect's envelope.")
RESULT = Rule("reply.result", 4, "It acknowledges the calls that have no result.")
PROPOSAL = Rule("board.proposal", 8, "It proposes a valid board, of at least the size that is asked for.")
SIZE = Rule("board.size", 6, "It copes with boards that are not 7x7, or not square.")
LEGAL = Rule("move.legal", 14, "It answers a turn with a pass or a legal move.")
LEAVE = Rule("move.leave", 5, "It never stays on its tile, and passes when it is shut in.")
UNDO = Rule("move.undo", 6, "It never undoes the last slide.")
RIDE = Rule("move.ride", 6, "It allows for its avatar riding the slide.")
STRATEGY = Rule("move.strategy", 6, "It makes the move that its strategy gives.")
COLORS = Rule("state.colors", 2, "It takes colours as names and as hex digits.")
HOME = Rule("state.home", 4, "It plays on after a setup without a state.")
READS = Rule("stream.reads", 7, "It reads calls that are split, inside a character too, or joined.")
LAYOUT = Rule("stream.layout", 4, "It reads calls that are pretty-printed, or have no delimiter.")
ESCAPES = Rule("stream.escapes", 2, "It reads strings that have \\u escapes.")
HANG_UP = Rule("exit.hangup", 4, "It ends when the manager hangs up in the middle of a game.")
WON = Rule("exit.won", 4, "It answers the end of the game, and then exits.")

_HINTS = {
    CONNECT: "the arguments are HOST PORT NAME. For another order, put {host}, {port} and {name} in the command.",
    SIGN_UP: 'memo: ["UP.1", "join", {"name": NAME}]. Course: NAME as a JSON string. It is 1 to 20 of a-zA-Z0-9.',
    TAKEN: "after NAME_TAKEN the manager hangs up, and no call will come. Exit, with any status.",
    ENVELOPE: 'memo: ["REPLY." + the call\'s own id, value]; ids may have gaps. Course: the bare value. Flush it.',
    RESULT: 'answer setup and the end of the game with "ACK" in the memo dialect, and "void" in the course one.',
    PROPOSAL: "give connectors and treasures as rows of one length. Each tile has its own pair of known gems.",
    SIZE: "take the numbers of rows and of columns from the call, and do not mix them up.",
    LEGAL: "slide an even row or column, insert the spare turned counter-clockwise, and only then look for a path.",
    LEAVE: 'a move must end on another tile, even if the goal is underfoot. If there is no such move, answer "PASS".',
    UNDO: "skip the slide that has the index of the state's last, and the opposite direction.",
    RIDE: "an avatar moves with its tile; one that is pushed off lands on the inserted tile. The walk starts there.",
    STRATEGY: "try the goal, then the other tiles in the strategy's order; for each, slide rows before columns.",
    COLORS: "a colour is one of nine names, or six hex digits such as 1A2B3C. Your avatar is the first in plmt.",
    HOME: "a later setup brings only a new goal. Its state is null in the memo dialect, and false in the course one.",
    READS: "a read is not a message. Keep one buffer of bytes, take whole values from its front, and keep the rest.",
    LAYOUT: "a line is not a message. A value ends where its brackets close, with any white space around it, or none.",
    ESCAPES: 'use a JSON parser: "\\u253c" and "┼" are the same string.',
    HANG_UP: "a read of no bytes means that the manager has gone. Exit, with any status.",
    WON: "reply first. Then exit with status 0, or when the manager hangs up. Leave no thread running.",
}
_COURSE_POINTS = {LEGAL: 20, LEAVE: 6, UNDO: 7, RIDE: 7, READS: 9, LAYOUT: 5, TAKEN: 0, PROPOSAL: 0}

BY_TAGS = {
    **{"envelope": ENVELOPE, "reply.result": RESULT, "move.strategy": STRATEGY, "undoes": UNDO},
    **{"exit.won exit": WON, "player.taken exit": TAKEN, "exit stays": HANG_UP, "exit child": HANG_UP},
    **{"split": READS, "joined": READS, "pretty": LAYOUT, "bare": LAYOUT, "padded": LAYOUT, "escaped": ESCAPES},
    **{"hex": COLORS, "home": HOME, "size": SIZE, "ride": RIDE, "undo": UNDO, "shut": LEAVE, "arrived": LEAVE},
    **{"board.proposal wrong": PROPOSAL, "stays-put": LEAVE, "illegal": LEGAL},
}
"""Which rule a fault breaks: by a symptom that leaves no doubt, else by what was unusual, else by its symptom."""


def chosen(*, memo: bool, strategy: bool) -> list[Rule]:
    """The rules for these settings. A strategy takes its points from move.legal."""
    points = {rule: rule.points for rule in _HINTS} | ({} if memo else _COURSE_POINTS)
    points |= {LEGAL: points[LEGAL] - STRATEGY.points} if strategy else {STRATEGY: 0}
    return [replace(rule, points=worth, hint=_HINTS[rule]) for rule, worth in points.items() if worth]
