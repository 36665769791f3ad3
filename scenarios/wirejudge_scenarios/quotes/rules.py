"""The rules of the quote game. Their ids are public."""

from wirejudge import Rule, rules_in

_HINTS = {
    "start.port": "open the socket and keep it open. In the canonical format, print the port.",
    "greet.name": "speak first when a client connects, and put the name into the answer to it.",
    "quote.picture": "send the whole file in base64, and flush it. A length counts bytes, not characters.",
    "answer.printed": "print the answer before you send a character's first picture.",
    "answer.secret": "look in every field, in file names and paths, and in the picture's metadata.",
    "guess.right": "accept the name as you print it, and move on to another character.",
    "guess.wrong": "answer it, and leave the character and its picture count alone.",
    "more.pictures": "count pictures for each character, from 1 with every new one, and never pick at random.",
    "next.character": "shuffle the deck rather than pick at random, and decide what happens after the last character.",
    "points.guess": "count pictures, not wrong guesses, and start the count again for each character.",
    "points.next": "subtract the penalty each time, and do not stop at zero.",
    "points.shown": "send the new points in the reply to next, and to each right guess, the winning one too.",
    "end.win": "check for the win right after each right guess, not when the timer ends.",
    "end.timeout": "note the time at each start, and nowhere else. Compare it before you look at the guess.",
    "board.totals": "add to the old total of the name that is playing now, and leave the other entries alone.",
    "board.restart": "write it to a file after each win, and read that at the start.",
    "game.again": "keep the connection, and reset the points and the count of right guesses for each game.",
    "client.busy": "watch the listening socket during the game too, with select or a short accept timeout.",
    "client.leave": "when the stream ends, also inside a frame, forget that player's game and accept again.",
    "error.defined": "read until a frame is whole, catch parse errors, check each field, and always answer.",
}


def _rule(name: str, points: int, title: str) -> Rule:
    return Rule(name, points, title, _HINTS[name])


START_PORT = _rule("start.port", 2, "The server starts and listens.")
GREET_NAME = _rule("greet.name", 4, "The server asks for a name, and greets the player by it.")
QUOTE_PICTURE = _rule("quote.picture", 6, "A game starts with a picture, and every picture can be decoded.")
ANSWER_PRINTED = _rule("answer.printed", 3, "The server prints each character's name on its own terminal.")
ANSWER_SECRET = _rule("answer.secret", 5, "The answer is never sent to the client.")
GUESS_RIGHT = _rule("guess.right", 6, "A right guess brings a new character.")
GUESS_WRONG = _rule("guess.wrong", 4, "A wrong guess is told so, and the character stays.")
MORE_PICTURES = _rule("more.pictures", 7, "More brings each other picture once, and then says that there is none.")
NEXT_CHARACTER = _rule("next.character", 5, "Next brings another character, also when the deck runs out.")
POINTS_GUESS = _rule("points.guess", 9, "A right guess earns points by the number of pictures shown.")
POINTS_NEXT = _rule("points.next", 4, "Next costs points, even below zero.")
POINTS_SHOWN = _rule("points.shown", 3, "The client is told the points when they change.")
END_WIN = _rule("end.win", 7, "Enough right guesses in time win at once, with a winner picture.")
END_TIMEOUT = _rule("end.timeout", 6, "A guess after the time limit, and only then, loses, with a loser picture.")
BOARD_TOTALS = _rule("board.totals", 8, "A win adds to the name's total, and a loss changes no total.")
BOARD_RESTART = _rule("board.restart", 3, "Extra credit: the leaderboard survives a restart.")
GAME_AGAIN = _rule("game.again", 4, "After a game the player's name starts afresh, and quit leaves.")
CLIENT_BUSY = _rule("client.busy", 4, "A second client during a game is told so, and the game goes on.")
CLIENT_LEAVE = _rule("client.leave", 3, "A client may leave at any time, and the next one is served.")
ERROR_DEFINED = _rule("error.defined", 7, "A bad request gets its defined error, and changes nothing.")
ALL = rules_in(globals())
