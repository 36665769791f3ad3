"""Labyrinth: a game manager and its remote players, over a stream of JSON values, in two dialects."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wirejudge import JsonStream, Request, Setting, Suite, UsageError, python_module, suggestion
from wirejudge_scenarios.labyrinth import boards, checks, features, generated, players, rules, wire
from wirejudge_scenarios.labyrinth.game import Game
from wirejudge_scenarios.labyrinth.referee import Referee

_SETTINGS: dict[str, Setting] = {"dialect": "memo", "timeout": 0.0, "wait": 20.0, "players": 0, "multi_goal": False}
_SETTINGS |= {"void": False, "strategy": "", "client": False}


def _client(request: Request) -> int:
    from wirejudge_clients.labyrinth.command import play

    return play(request)


def _variant(given: Mapping[str, Setting]) -> Suite[Any]:
    dialect = str(given["dialect"])
    if dialect not in wire.DIALECTS:
        raise UsageError(f"Labyrinth has no dialect '{dialect}'. {suggestion(dialect, wire.DIALECTS)}")
    memo = dialect == "memo"
    settings = {**given, "timeout": given["timeout"] or (2.0 if memo else 4.0)}
    if not (0 < float(settings["timeout"]) <= 600 and 0 < float(settings["wait"]) <= 600):
        raise UsageError("The settings timeout and wait take seconds, above 0 and at most 600.")
    if given["players"] not in ((0, 2, 3, 4, 5, 6) if memo else (0,)) or (memo and given["multi_goal"]):
        raise UsageError("The setting players takes 2 to 6 in the memo dialect, and multi_goal is for the course one.")
    if given["client"]:
        return players.suite_for(given)
    course = ["--dialect", "course", "--wait", f"{settings['wait']:g}", "--timeout", f"{settings['timeout']:g}"]
    course += ["--multi-goal"] * bool(given["multi_goal"])
    made: Suite[Game] = Suite(
        name="labyrinth",
        rules=rules.MEMO if memo else rules.COURSE,
        model=partial(Referee, settings),
        game=Game,
        features=features.RULES,
        ordinary=["ejection"],
        hints=features.HINTS,
        parameters=dict(zip(("players", "timeout" if memo else "board"), checks.arguments(settings), strict=True)),
        arguments=("--players", "{players}", "--timeout", "{timeout}") if memo else ("{port}",),
        stdin=None if memo else lambda args: boards.deal(args).to_json(),
        reference=python_module("wirejudge_reference.labyrinth", *(() if memo else course)),
        framing=JsonStream,
        json=True,
        abridged=wire.abridged_text,
        settings=settings,
        actions=generated.games,
        launches=partial(generated.launches, settings),
        # The committed games say how many play, so they are not for a server whose number is fixed.
        corpus=None if given["players"] else Path(__file__).with_name(f"corpus-{dialect}.jsonl"),
        variant=_variant,
        client=_client,
        revision="2",
    )
    checks.register(made)
    return made


suite = replace(_variant(_SETTINGS), settings=_SETTINGS)
