"""The scripted checks. They are registered anew for each choice of settings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial, wraps
from typing import Any

from wirejudge import Rule, Setting, Suite
from wirejudge_scenarios.labyrinth import boards, rules
from wirejudge_scenarios.labyrinth.game import Game
from wirejudge_scenarios.labyrinth.model import ROUNDS

Play = Callable[[Game], None]
Stage = IntEnum("Stage", "START SIGN_UP TURNS GOALS ENDINGS TROUBLE", start=0)
_CHECKS: dict[str, tuple[Play, Rule, str, dict[str, Any], dict[str, Any]]] = {}
_SHARED: list[tuple[str, dict[str, Any]]] = [
    ("listens a_game_starts the_first_state envelopes turn_order no_goals_in_sight every_slide_and_turn "
     "riding_and_falling a_round_of_passes", {"players": 6}),
    ("other_ids reaching_goals another_size getting_home", {"board": "5x9"}),
    ("leaving_the_lobby a_game_under_way ties_share", {"board": "9x5-resumed"}),
    ("split_replies nearest_wins", {}),
    ("other_spellings heading_home_beats_being_near", {"players": 4}),
    ("illegal_slides clearing_away the_result_line game_after_game signing_up_meanwhile", {"players": 6}),
    ("illegal_walks a_thousand_rounds", {"players": 6}),
    ("names slow_players an_ejection_is_no_move", {"timed": True}),
]  # fmt: skip


def arguments(settings: Mapping[str, Setting], players: int = 3, board: str = "7x7", timed: bool = False) -> list[str]:
    """A full lobby spares the course's wait. Where nobody hangs, the timeout is long enough for any load."""
    if settings["dialect"] == "course":
        return ["2" if players == 2 else "6", board]
    return [str(settings["players"] or players), f"{settings['timeout'] if timed else 30:g}"]


def check(rule: Rule, stage: int, only: str = "", vital: bool = False, **shape: Any) -> Callable[[Play], None]:
    """`only` names a dialect or the setting multi_goal. `shape` is passed on to `arguments`."""

    def note(play: Play) -> None:
        @wraps(play)
        def unless_over(game: Game) -> None:
            game.play.needs_room(game.is_open or bool(game.to_move))
            play(game)

        _CHECKS[play.__name__.removeprefix("test_")] = unless_over, rule, only, shape, {"stage": stage, "vital": vital}

    return note


def register(suite: Suite[Game]) -> None:
    settings, chosen = suite.settings, {}
    for name, (play, rule, only, shape, options) in _CHECKS.items():
        if only in ("", settings["dialect"]) or settings.get(only):
            chosen[name] = suite.check(rule, args=arguments(settings, **shape), **options)(play)
    for names, shape in _SHARED:
        suite.share(*(chosen[name] for name in names.split() if name in chosen), args=arguments(settings, **shape))


def _end(game: Game, kind: str = "pass") -> None:
    game.play.finish(partial(game.finish, kind))


def _end_round(game: Game) -> None:
    game.turn("wander")
    if game.to_move:
        game.turn(*["wander"] * (-game.referee.matches[0].turns % len(game.referee.alive)))


def _in_games(game: Game, cases: Sequence[str], survivors: int) -> Iterator[Sequence[str]]:
    """Each case costs a player, so a server with few seats needs several games."""
    each = max(1, game.size - survivors)
    for first in range(0, len(cases), each):
        if not first or (game.finish() and game.again()):
            yield cases[first : first + each]
    _end(game)


@check(rules.START_PORT, Stage.START, vital=True, players=6)
def test_listens(game: Game) -> None:
    """The server listens."""
    if game.memo and not game.session.is_given("port"):
        game.session.expect_printed_port()


@check(rules.SIGNUP_JOIN, Stage.SIGN_UP, vital=True)
def test_a_game_starts(game: Game) -> None:
    """Players sign up, and are set up."""
    game.start()


@check(rules.SETUP_BOARD, Stage.SIGN_UP, players=6)
def test_the_first_state(game: Game) -> None:
    """Six players are set up on one board, each with a home and a goal."""
    game.start()


@check(rules.CALL_ENVELOPE, Stage.TURNS)
def test_envelopes(game: Game) -> None:
    """Setups and turns come in the right envelope."""
    game.rounds("2")


@check(rules.CALL_ORDER, Stage.TURNS, players=4)
def test_turn_order(game: Game) -> None:
    """The order stays the same over three rounds, whoever passes."""
    game.rounds("1")  # so that nobody passes on its goal
    game.turn("wander", "pass", "wander", "wander", "pass", "wander", "pass", "wander")
    game.rounds("1")


@check(rules.STATE_SECRET, Stage.TURNS)
def test_no_goals_in_sight(game: Game) -> None:
    """Neither a setup nor a turn shows a goal."""
    game.rounds("1")


@check(rules.STATE_FOLLOWS, Stage.TURNS)
def test_every_slide_and_turn(game: Game) -> None:
    """Each line slides each way, with the spare turned each way."""
    game.rounds(str(66 // game.size), "roam")


@check(rules.STATE_FOLLOWS, Stage.TURNS)
def test_riding_and_falling(game: Game) -> None:
    """Avatars ride a slide, come round the edge and walk back; a slide may be repeated; a pass changes nothing."""
    game.rounds("3", "fall")
    game.rounds("2", "ride")
    game.rounds("1", "back")
    game.turn("wander", "repeat", "repeat", "pass", "repeat", "wander", "pass", "wander", "wander")


@check(rules.SETUP_BOARD, Stage.GOALS, only="course", board="5x9")
def test_another_size(game: Game) -> None:
    """A board may be wider than it is tall, and all its lines slide."""
    game.rounds("3", "roam")


@check(rules.SETUP_BOARD, Stage.GOALS, only="course", board="9x5-resumed")
def test_a_game_under_way(game: Game) -> None:
    """A board may be taller than it is wide, and the given state may have a last slide."""
    game.rounds("3", "roam")


@check(rules.CALL_ENVELOPE, Stage.GOALS, only="memo")
def test_other_ids(game: Game) -> None:
    """A join is answered under the id that it came with."""
    game.join_id("17")
    game.start()


@check(rules.GOAL_HOME, Stage.GOALS)
def test_reaching_goals(game: Game) -> None:
    """Passing by a goal, or standing on it, is nothing. Ending a move on it sends the player home."""
    game.turn("near01", "pass")
    game.rounds("1", "near01")
    game.stand("home11")
    game.rounds("1")


@check(rules.GAME_END, Stage.GOALS)
def test_a_round_of_passes(game: Game) -> None:
    """As many passes in a row as there are players do not end the game. A round of them does."""
    game.rounds("1")
    _end_round(game)
    game.turn("wander", *["pass"] * (2 * game.size - 2), "wander")
    game.stand("near01", "near22")  # or a fault in finding the winners would show here by chance, and not replay
    _end(game)


@check(rules.STREAM_FRAMING, Stage.GOALS)
def test_split_replies(game: Game) -> None:
    """Every message comes in pieces, cut inside a character too, and its newline comes late."""
    game.style("split")
    game.rounds("1")  # so that nobody passes on its goal
    game.turn("pass", "wander")
    game.style("plain")


@check(rules.STREAM_FRAMING, Stage.GOALS, players=4)
def test_other_spellings(game: Game) -> None:
    """Messages come without a newline, pretty-printed, escaped, and amid white space."""
    for style in ("plain", "bare", "pretty", "escaped"):
        game.style(style)
        game.join()
    game.rounds("1")
    for style in ("pretty", "bare", "padded", "escaped", "plain"):
        game.style(style)
        game.turn("wander", "pass")


@check(rules.GAME_END, Stage.ENDINGS)
def test_getting_home(game: Game) -> None:
    """The game ends at once when a player who was sent home arrives."""
    _end(game, "seek")


@check(rules.GAME_WINNERS, Stage.ENDINGS)
def test_nearest_wins(game: Game) -> None:
    """Two rows and two columns from the goal is nearer than three rows."""
    game.stand("near03", "near22", "near13")
    _end(game)


@check(rules.GAME_WINNERS, Stage.ENDINGS)
def test_ties_share(game: Game) -> None:
    """Two players who are equally near both win."""
    game.stand("near01", "near01", "near11")
    _end(game)


@check(rules.GAME_WINNERS, Stage.ENDINGS)
def test_heading_home_beats_being_near(game: Game) -> None:
    """Of those heading home, the nearest to home wins, however near another is to its goal."""
    game.stand("near01", "home22", "home12", "near11")
    _end(game)


@check(rules.GAME_WINNERS, Stage.TROUBLE, only="multi_goal", board="7x7+4")
def test_most_goals_win(game: Game) -> None:
    """Goals are handed out from the queue, and most goals beat getting home."""
    for _ in range(4):
        game.stand("seek", "wander")
    _end(game, "seek")


@check(rules.GAME_END, Stage.TROUBLE, only="multi_goal", board="7x7+1")
def test_home_as_the_last_goal(game: Game) -> None:
    """A player who draws its home as the last goal has been sent home."""
    _end(game, "seek")


@check(rules.END_CLEANUP, Stage.ENDINGS)
def test_clearing_away(game: Game) -> None:
    """Nothing is left of a game that has ended."""
    game.rounds("1")
    _end(game)


@check(rules.END_RESULT, Stage.ENDINGS, only="course")
def test_the_result_line(game: Game) -> None:
    """Several winners are listed in order."""
    game.stand("near01")
    _end(game)


def _illegal_moves(game: Game, kinds: Sequence[str]) -> None:
    for some in _in_games(game, kinds, survivors=1):
        game.turn(*(turn for kind in some for turn in ("wander", kind)))
        game.rounds("2")


@check(rules.EJECT_ILLEGAL, Stage.ENDINGS, players=6)
def test_illegal_slides(game: Game) -> None:
    """An unreachable tile, an undo, an odd row and an odd column."""
    _illegal_moves(game, boards.ILLEGAL[:4])


@check(rules.EJECT_ILLEGAL, Stage.ENDINGS, players=6)
def test_illegal_walks(game: Game) -> None:
    """A tile off the board, staying put, rows that are not there and half a turn of the spare."""
    _illegal_moves(game, boards.ILLEGAL[4:])


# The checks that sit out the server's own waits come first in their stage, so that the rest overlaps them.


@check(rules.SIGNUP_LOBBY, Stage.TROUBLE, only="course", players=2)
def test_one_is_too_few(game: Game) -> None:
    """With one player the server waits twice, and prints an empty result."""
    game.wait_alone()


@check(rules.SIGNUP_LOBBY, Stage.TROUBLE, only="course", players=2)
def test_two_are_enough(game: Game) -> None:
    """Two players get their game when the wait is over."""
    game.rounds("1")


def _check_failing(rule: Rule, name: str, how: str, title: str, only: str = "") -> None:
    def play(game: Game) -> None:
        for calls in _in_games(game, ("propose", "setup", "turn", "home")[not game.memo :], survivors=2):
            for place, call in enumerate(call for call in calls if call in ("propose", "setup")):
                game.fail(str(place), call, how)
            game.turn("wander", how if "turn" in calls else "wander")
            if "home" in calls and game.fail_next("home", how):
                game.stand("home11", "wander")
            game.rounds("1")
            game.fail_winner(how) if how == "wrong-type" else game.fail_next("won", how)

    play.__name__, play.__doc__ = name, f"In each kind of call, one player {title}."
    check(rule, Stage.TROUBLE, only, players=6, timed=True)(play)


_check_failing(rules.EJECT_TIMEOUT, "hanging", "hang", "never answers")
_check_failing(rules.EJECT_FAILURE, "hang_up", "hang-up", "hangs up")
_check_failing(rules.EJECT_FAILURE, "bad_json", "bad-json", "sends bad JSON")
_check_failing(rules.EJECT_FAILURE, "wrong_type", "wrong-type", "answers with the wrong type")
_check_failing(rules.EJECT_FAILURE, "wrong_id", "wrong-id", "answers under another id", only="memo")


@check(rules.EJECT_TIMEOUT, Stage.TROUBLE, timed=True)
def test_slow_players(game: Game) -> None:
    """Players who take a third of their time play on. In the memo dialect, a trickle of bytes wins no time."""
    game.turn(*["slow"] * 3, "drip" if game.memo and game.size > 2 else "wander")


@check(rules.SIGNUP_NAMES, Stage.TROUBLE, timed=True)
def test_names(game: Game) -> None:
    """Clients with a taken name, a bad one or none come between the players."""
    game.join("Twin")
    game.join_taken()
    for kind in ("vanishing", "garbage", "number", "silent", *(() if game.memo else ("spaced", "long", "empty"))):
        game.intrude(kind)
    game.start()
    if not game.memo:
        game.intrude("seventh")
    game.rounds("1")
    _end(game)


@check(rules.SIGNUP_LOBBY, Stage.TROUBLE, only="memo")
def test_leaving_the_lobby(game: Game) -> None:
    """Someone who leaves the lobby frees the seat."""
    game.join()
    game.leave_lobby()
    game.rounds("1")


@check(rules.SETUP_BOARD, Stage.TROUBLE, only="memo", players=2, timed=True)
def test_too_small_a_board(game: Game) -> None:
    """Proposals that are too small are not played."""
    game.propose_badly()


@check(rules.GAME_END, Stage.TROUBLE)
def test_an_ejection_is_no_move(game: Game) -> None:
    """A round of passes and one illegal move ends the game."""
    game.rounds("1")
    _end_round(game)
    game.turn("pass", "stay")
    _end(game)


@check(rules.GAME_END, Stage.TROUBLE)
def test_a_thousand_rounds(game: Game) -> None:
    """A sole survivor plays on, until the last round."""
    game.start()
    game.turn("wander", *["stay"] * (len(game.referee.alive) - 1))
    game.rounds(str(ROUNDS))


@check(rules.GAME_NEXT, Stage.TROUBLE, only="memo")
def test_game_after_game(game: Game) -> None:
    """Three lobbies in a row each get a fresh game."""
    for _ in range(2):
        game.rounds("1")
        game.finish()
        game.again()
    game.rounds("1")
    _end(game)


@check(rules.GAME_NEXT, Stage.TROUBLE, only="memo")
def test_signing_up_meanwhile(game: Game) -> None:
    """A player can sign up while a game runs."""
    game.join_meanwhile()
