"""The quote game: guess who said it. Students design their own wire formats, so a dialect file maps each."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from wirejudge import Setting, Suite, python_module
from wirejudge_clients.quotes.dialect import abridged, load
from wirejudge_scenarios.quotes import clients, rules
from wirejudge_scenarios.quotes.checks import add_checks
from wirejudge_scenarios.quotes.game import Game
from wirejudge_scenarios.quotes.model import USUAL_LIMIT, Terms
from wirejudge_scenarios.quotes.referee import Referee

_TERMS: dict[str, Setting] = {"points": "5 4 3 1", "penalty": 2, "goal": 3, "deck": 7, "time_limit": 0.0}
_PLAIN = rules.QUOTE_PICTURE, rules.ANSWER_PRINTED, rules.ANSWER_SECRET, rules.POINTS_SHOWN, rules.END_TIMEOUT
# A symptom that two rules can have is charged to the one that is checked first, and then excused for the other.
_FEATURES = {
    **{"leftover client.leave": rules.CLIENT_LEAVE, "leftover": rules.GAME_AGAIN},
    **{"repeat guess.right": rules.GUESS_RIGHT, "repeat": rules.NEXT_CHARACTER},
    **{"carried points.guess": rules.POINTS_GUESS, "carried": rules.MORE_PICTURES},
    **{"early": rules.END_WIN, "nameless": rules.GREET_NAME, "spent": rules.NEXT_CHARACTER},
    **{rule.id: rule for rule in (*_PLAIN, rules.BOARD_TOTALS, rules.GAME_AGAIN)},
    "defeat": rules.GUESS_WRONG,
    **dict.fromkeys(["invalid", "split"], rules.ERROR_DEFINED),
    **{"intrude": rules.CLIENT_BUSY, "leave": rules.CLIENT_LEAVE},
}


def _games(referee: Referee) -> Any:
    from hypothesis import strategies as st  # which is slow to import

    moves = ["right", "more"] * 12 + ["wrong", "next", "board", "name Ann", "name Bob"] * 6 + ["intrude"]
    moves += ["leave close", "leave reset", "leave cut", *(f"invalid {number}" for number in range(12))]
    return st.lists(st.sampled_from([tuple(each.split()) for each in moves]), min_size=50, max_size=90)


def _variant(settings: Mapping[str, Setting]) -> Suite[Any]:
    dialect, terms = load(str(settings["dialect"])), Terms(settings)
    if settings["client"]:
        return clients.suite_for(settings, dialect)
    options = ("--points", ",".join(map(str, terms.points)), "--penalty", str(terms.penalty), "--goal", str(terms.goal))
    made: Suite[Game] = Suite(
        name="quotes",
        rules=rules.ALL,
        model=lambda args: Referee(dialect, terms, float(args[0])),
        game=Game,
        features=_FEATURES,
        parameters={"time_limit": f"{terms.time_limit or 600:g}"},
        play_args=(f"{terms.time_limit or USUAL_LIMIT:g}",),
        arguments=dialect.arguments,
        reference=python_module("wirejudge_reference.quotes", *options),
        framing=dialect.framing,
        abridged=abridged,
        json=True,
        moves=True,
        settings=settings,
        file_settings={"dialect": "dialect.toml"},
        actions=_games,
        corpus=Path(__file__).with_name("corpus.jsonl"),
        variant=_variant,
        client=lambda request: import_module("wirejudge_clients.quotes.command").play(request),
        revision="2",
    )
    add_checks(made, dialect, terms)
    return made


suite = _variant({"dialect": "", **_TERMS, "client": False})
