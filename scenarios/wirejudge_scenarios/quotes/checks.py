"""The scripted checks, most of them a list of moves. docs/quotes.md gives the source of each."""

from collections.abc import Callable
from typing import Any

from wirejudge import Breach, Rule, Suite, Untestable
from wirejudge_clients.quotes.dialect import Dialect
from wirejudge_scenarios.quotes import rules
from wirejudge_scenarios.quotes.game import Game
from wirejudge_scenarios.quotes.model import AWAY, Terms

_NEEDS = {  # what a dialect must map for a rule to be tested. Any other move that it does not map is left out
    **dict.fromkeys([rules.BOARD_TOTALS, rules.BOARD_RESTART], "guess won points leaderboard board"),
    **{rules.GUESS_RIGHT: "guess", rules.GUESS_WRONG: "guess wrong", rules.MORE_PICTURES: "more no_more"},
    **{rules.NEXT_CHARACTER: "next", rules.POINTS_NEXT: "next points", rules.POINTS_GUESS: "guess points"},
    **{rules.POINTS_SHOWN: "points", rules.END_WIN: "guess won", rules.END_TIMEOUT: "guess lost"},
    **{rules.GAME_AGAIN: "guess won quit", rules.CLIENT_BUSY: "busy", rules.ERROR_DEFINED: "invalid error"},
}


def _listens(game: Game) -> None:
    if game.dialect.is_canonical and not game.session.is_given("port"):
        game.session.expect_printed_port()


def _restart(game: Game) -> None:
    game.plays("win, board")
    if not any(game.state.totals.values()):
        raise Untestable("It earns no extra credit, as no win came onto its leaderboard.")
    try:
        game.play.restart()
        game.state.restarted, game.state.phase = True, AWAY
        game.board()
    except Breach as breach:
        raise Untestable(f"It earns no extra credit. After a restart: {breach}") from None


def add_checks(suite: Suite[Game], dialect: Dialect, terms: Terms) -> None:
    made: dict[str, Callable[[Game], None]] = {}

    def check(stage: int, rule: Rule, name: str, title: str, moves: str | Callable[[Game], None], **more: Any) -> None:
        def play(game: Game) -> None:
            game.needs("name", *["start", "picture"] * (stage > 1), *_NEEDS.get(rule, "").split())
            game.plays(moves) if isinstance(moves, str) else moves(game)

        play.__name__, play.__doc__ = name, title
        made[name] = suite.check(rule, stage=stage, **more)(play)

    mores, short = "more," * len(terms.points), [f"{terms.time_limit or 4:g}"]
    brisk = [f"{terms.time_limit or 8:g}"]  # time to win, and to wait out a server that says so only when time is up
    check(0, rules.START_PORT, "listens", "The server listens.", _listens, vital=True)
    check(1, rules.GREET_NAME, "greeting", "The name comes back in the greeting.", "name", vital=True)
    check(2, rules.QUOTE_PICTURE, "first_picture", "A start brings a picture.", "start", vital=True)
    check(2, rules.ANSWER_PRINTED, "first_answer", "The first character is named in the output.", "start")
    # So many picks that one at random must repeat itself here, before a right guess can be blamed for it.
    check(3, rules.NEXT_CHARACTER, "past_the_deck", "Next goes past the deck's end.", f"next {15 * terms.deck}")
    check(4, rules.GUESS_RIGHT, "right_guess", "A right guess brings a new character.", "right")
    check(4, rules.GUESS_WRONG, "wrong_guesses", "Each wrong guess is told so.", "wrong," * 5 + "wrong scrap")
    check(4, rules.MORE_PICTURES, "to_the_last_picture", "The pictures differ, and come to an end.", mores + "more")
    check(4, rules.POINTS_NEXT, "below_zero", "Each next costs the penalty.", "next, next, next")
    check(4, rules.POINTS_SHOWN, "points_at_the_start", "The first change of the points is shown.", "carry-on")
    check(4, rules.POINTS_GUESS, "first_picture_points", "A guess on the first picture earns the most.", "right")
    check(5, rules.END_WIN, "winning", "The last right guess wins, and none before it.", "win")
    moves = "wrong, right, wrong other"
    check(5, rules.GUESS_WRONG, "right_after_wrong", "The answer stays, and no other character is right.", moves)
    moves = f"{mores} next, {mores} right," + f"{mores} next," * (terms.deck - 3)
    check(5, rules.MORE_PICTURES, "every_character", "Each new character has all its pictures.", moves)
    moves = "".join("more," * extra + "right," for extra in (1, 0, 2, len(terms.points) - 1, len(terms.points), 0))
    check(5, rules.POINTS_GUESS, "by_picture", "Each picture has its points, counted anew for each character.", moves)
    check(5, rules.ANSWER_SECRET, "no_leak", "No reply names the answer.", "start, more, next, wrong, right")
    moves = "wrong, wrong, right, more, more, next, right"
    check(6, rules.POINTS_GUESS, "not_by_wrong_guesses", "Wrong guesses and skipped pictures do not count.", moves)
    if dialect.echoed_points:
        check(6, rules.POINTS_GUESS, "kept_by_the_server", "The client has no say in the points.", "right boast")
    check(6, rules.GAME_AGAIN, "again_and_quit", "A new game is fresh, and quit leaves.", "win, win, quit", args=brisk)
    moves = "board, win, board, win, name Bob, board, win, name Ann, board, win, board"
    check(7, rules.BOARD_TOTALS, "totals", "A name's wins add up, and another has its own total.", moves, args=brisk)
    # Alone in its stage, as a server may keep one file for all its launches.
    check(8, rules.BOARD_RESTART, "restart", "A total is still there after a restart.", _restart, args=brisk)
    moves = "name, wait 0.5, start," + "right," * (terms.goal - 2) + "wait 0.6,"
    moves += ("carry-on" if terms.goal > 1 else "in-time") + ", lose, board, in-time"
    check(9, rules.END_TIMEOUT, "losing_on_time", "The timer runs from each start, through guesses.", moves, args=short)
    moves = "win, start, wait 0.6, more, next, lose wrong, board"
    check(9, rules.END_TIMEOUT, "late_wrong_guess", "The timer runs through more and next.", moves, args=short)
    moves = "name," + "".join(f"leave {how}, carry-on," for how in ("close", "close", "reset", "cut"))
    check(9, rules.CLIENT_LEAVE, "leaving", "However a client goes, the next gets a fresh game.", moves)
    check(9, rules.CLIENT_BUSY, "second_client", "Others are turned away from a game.", "intrude, intrude, carry-on")
    requests = sorted((each.in_game, each.closes, number) for number, each in enumerate(dialect.invalid))
    moves = "".join("carry-on," * (playing and closes) + f"invalid {number}," for playing, closes, number in requests)
    check(9, rules.ERROR_DEFINED, "bad_requests", "Each bad request gets its error, harmlessly.", moves + "carry-on")
    if dialect.is_canonical:  # in a student's own format, only the student's own client has to be understood
        check(9, rules.ERROR_DEFINED, "request_in_pieces", "A request may come in pieces.", "split, carry-on")

    play = "listens greeting first_picture first_answer right_guess first_picture_points points_at_the_start winning "
    play += "below_zero wrong_guesses right_after_wrong to_the_last_picture every_character by_picture no_leak "
    for names in (play + "not_by_wrong_guesses totals again_and_quit", "bad_requests second_client request_in_pieces"):
        suite.share(*(made[name] for name in names.split() if name in made))
