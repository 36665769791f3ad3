"""The suite for a Labyrinth player: we listen, and play the manager."""

from collections.abc import Mapping

from wirejudge import JsonStream, Setting, Suite, UsageError, python_module, suggestion
from wirejudge_reference.labyrinth.strategy import STRATEGIES
from wirejudge_scenarios.labyrinth import wire
from wirejudge_scenarios.labyrinth.players import checks, rules
from wirejudge_scenarios.labyrinth.players.manager import Manager
from wirejudge_scenarios.labyrinth.players.referee import PlayerReferee


def suite_for(given: Mapping[str, Setting]) -> Suite[Manager]:
    settings = {**given, "timeout": given["timeout"] or 4.0}
    dialect, strategy = str(given["dialect"]), str(given["strategy"])
    if strategy and strategy not in STRATEGIES:
        raise UsageError(f"Labyrinth has no strategy '{strategy}'. {suggestion(strategy, STRATEGIES)}")
    own = {rule.id: rule for rule in rules.chosen(memo=dialect == "memo", strategy=bool(strategy))}
    suite: Suite[Manager] = Suite(
        name="labyrinth",
        subject="player",
        rules=tuple(own.values()),
        model=lambda args: PlayerReferee(settings),
        game=Manager,
        features={tags: own[rule.id] for tags, rule in rules.BY_TAGS.items() if rule.id in own},
        parameters={"name": "Ada7"},
        arguments=("{host}", "{port}", "{name}"),
        reference=python_module("wirejudge_clients.labyrinth", "--dialect", dialect),
        framing=JsonStream,
        json=True,
        abridged=wire.abridged_text,
        settings=settings,
        revision="2",
    )
    checks.add_to(suite)
    return suite
