"""The checks of a player, each as the steps of its transcript. A stage adds one difficulty to those before it."""

from collections.abc import Callable

from wirejudge import Suite
from wirejudge_scenarios.labyrinth.players import rules, scenes
from wirejudge_scenarios.labyrinth.players.manager import Manager


def _turns(family: str, count: int) -> str:
    return ", ".join(f"turn {family}-{number}" for number in range(count))


# These states have a straight spare, no last slide and an avatar that cannot ride, so only the strategy is at stake.
_PLANNED = "".join(f"turn maze-{number} strategy, " for number in range(3, 36, 4))
_PLANNED += "turn open-3 strategy, send-home, turn open-7 strategy"
_MAZES = f"{_turns('maze', 3)}, turn open"
_CHECKS = (
    (1, rules.CONNECT, "connects", "The player connects.", "accept"),
    (2, rules.SIGN_UP, "signs_up", "Its first message is a sign-up.", "sign-up"),
    (3, rules.PROPOSAL, "proposes", "It proposes a board of 7x7.", "propose 7x7"),
    (4, rules.ENVELOPE, "replies", "It answers the calls that start a game.", "setup 7x7"),
    (5, rules.RESULT, "acknowledges", "It acknowledges the setup.", "setup 7x7"),
    (5, rules.LEGAL, "moves", "It takes turns in mazes.", f"{_turns('maze', 6)}, turn corner, turn open"),
    (5, rules.HANG_UP, "is_left", "The manager hangs up after the setup.", "setup 7x7, hang-up any"),
    (6, rules.LEAVE, "leaves_or_passes", "It is shut in, and then starts on its goal.", "turn shut, turn arrived"),
    (6, rules.TAKEN, "is_refused", "Its name is taken.", "refuse, hang-up any"),
    (6, rules.WON, "wins", "It is told that it has won.", "turn open, won true, hang-up"),
    (6, rules.WON, "loses", "It is told that it has lost.", "turn maze-0, won false, hang-up"),
    (7, rules.UNDO, "heeds_last", "Of its two ways out, one would undo the last slide.", _turns("undo", scenes.UNDOS)),
    (7, rules.RIDE, "rides", "It stands on lines that slide, and at their ends.", _turns("ride", scenes.RIDES)),
    (8, rules.SIZE, "wide_board", "The board has 5 rows and 9 columns.", f"setup 5x9, {_MAZES}"),
    (8, rules.SIZE, "tall_board", "The board has 9 rows and 5 columns.", f"setup 9x5, {_MAZES}"),
    (8, rules.READS, "split_calls", "Calls come in pieces, cut inside a character too.", "style split, turn maze-1"),
    (8, rules.READS, "joined_calls", "Two messages come in one write.", "admit joined, propose 7x7, setup 7x7"),
    (9, rules.COLORS, "hex_colors", "Colours are hex digits.", "setup 7x7 1A2B3C 008000, turn maze-1"),
    (9, rules.HOME, "goes_home", "It is sent home, and takes another turn.", "turn open, send-home, turn open-1"),
    (9, rules.LAYOUT, "pretty_calls", "Calls are spread over many lines.", "style pretty, turn maze-1"),
    (9, rules.LAYOUT, "bare_calls", "Nothing follows a call, not even a newline.", "style bare, turn maze-1"),
    (9, rules.ESCAPES, "escaped_calls", "Connectors, keys and names have escapes.", "style escaped, turn maze-1"),
    (10, rules.STRATEGY, "follows_strategy", "Its goal is out of reach, and then one move away.", _PLANNED),
    (11, rules.LEGAL, "whole_game", "It plays a game against a rival.", "play-on"),
)
_VITAL = ("connects", "signs_up", "replies", "moves")
_SHARED = (
    "connects signs_up proposes replies acknowledges moves leaves_or_passes heeds_last rides goes_home wins",
    "wide_board loses",
    "tall_board is_left",
    "hex_colors split_calls pretty_calls bare_calls escaped_calls",
    "joined_calls whole_game",
)
"""A game is set up once and ends once, so checks with a setup of their own come first, and those that end it last."""


def _check(name: str, title: str, steps: str) -> Callable[[Manager], None]:
    def play(manager: Manager) -> None:
        for step, *args in map(str.split, steps.split(", ")):
            getattr(manager, step.replace("-", "_"))(*args)

    play.__name__, play.__doc__ = name, title
    return play


def add_to(suite: Suite[Manager]) -> None:
    """Add the checks of the rules that the suite has."""
    added = {}
    for stage, rule, name, title, steps in _CHECKS:
        if own := suite.rule(rule.id):
            register = suite.check(own, stage=stage, vital=name in _VITAL, redundant=name == "whole_game")
            added[name] = register(_check(name, title, steps))
    for names in _SHARED:
        suite.share(*(added[name] for name in names.split() if name in added))
