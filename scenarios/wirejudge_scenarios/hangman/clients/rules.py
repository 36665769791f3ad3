"""The rules for a Hangman client. Their ids are public."""

from wirejudge import Rule, rules_in

CONNECTS = Rule(
    "start.connects",
    2,
    "The client connects to the host and port that it is given.",
    "they are its first and second argument.",
)
SEND_NAME = Rule(
    "send.name", 3, "The name that is typed is sent unchanged.", "send nothing but the name, and flush it."
)
SEND_GUESS = Rule(
    "send.guess",
    4,
    "Each guess that is typed is sent.",
    "any letter from a to z is a guess, also one that was guessed before. Send just that letter, and flush it.",
)
SEND_LINES = Rule(
    "send.lines",
    2,
    "The name and each guess are sent as one line.",
    "end each with one LF, and send no other bytes, such as the rest of a buffer.",
)
SHOW_MASK = Rule("show.mask", 3, "The mask of each line is shown.", "it is the second field after a guess.")
SHOW_TRIES = Rule(
    "show.tries", 3, "The tries of each line are shown.", "show the server's number, with all its digits."
)
SHOW_GUESSER = Rule("show.guesser", 2, "The guesser of each line is shown.", "it is the last field, and may be anyone.")
SHOW_STATUS = Rule("show.status", 2, "The answer to the name is shown.", "it has two fields, not four.")
SHOW_OTHERS = Rule(
    "show.others",
    4,
    "Others' guesses are shown while the user types nothing.",
    "wait for the keyboard and the socket at once, with select() or a thread, and show every line.",
)
SHOW_LAST = Rule("show.last-line", 1, "The game's last line is shown.", "show it before you end.")
STREAM_FRAMING = Rule(
    "stream.framing",
    3,
    "Lines may be split over reads or joined in one, and end in LF or CRLF.",
    "keep what you have read in a buffer, and take every whole line out of it before you wait again.",
)
END_EXITS = Rule(
    "end.exits",
    3,
    "The client ends when the server closes.",
    "a read that returns nothing means the close. End the whole program then, also what waits for the keyboard.",
)
ALL = rules_in(globals())
