"""The Labyrinth server suite against servers whose faults are known.

A whole run is costly. WIREJUDGE_WHOLE_ZOO=1 puts every server through one; otherwise correct servers are mixed,
and for every second rule one faulty server meets only that rule's checks.
"""

import itertools
import os
import shlex
from dataclasses import replace

import pytest

from tests.judging import judge, play
from tests.zoo.labyrinth import catalog
from wirejudge.run.registry import suite_with
from wirejudge_scenarios.labyrinth import boards

WHOLE = os.environ.get("WIREJUDGE_WHOLE_ZOO") == "1"
MEMO = {"dialect": "memo", "timeout": 1.0}
COURSE = {"dialect": "course", "timeout": 1.0, "wait": 2.0}
SETTINGS = {"memo": MEMO, "course": COURSE}
HABITS = "AllAtOnce+NoDelimiter+Escapes+HexColors"
MIXED = [
    (f"StartsAnywhere+ShufflesTurns+NamesForGood+AsksForAnotherBoard+HyphenatesTurns+WideBoard+{HABITS}", MEMO),
    ("RefillsAfterProposals+ForgivesProposals+OneGameAtATime+WrongIdEjects+SetupInTurnOrder", MEMO | {"players": 3}),
    ("OneJoinAtATime+TakesBackTheMove+RemindsOfHome", MEMO),
    (
        f"RefusesNamesakes+ForgetsWhatFollowsTheName+TakesAnyReplyToSetup+SetupInTurnOrder+{HABITS}",
        COURSE | {"multi_goal": True},
    ),
]
SLICE = [
    ("NeverListens", "memo"),
    ("AnswersWithoutReply", "memo"),
    ("SharesNames", "memo"),
    ("WaitsOnce", "course"),
    ("OneId", "memo"),
    ("OldestFirst", "course"),
    ("PlaysASmallBoard", "memo"),
    ("TurnsClockwise", "memo"),
    ("ShowsGoals", "course"),
    ("PassReachesTheGoal", "course"),
    ("EjectionIsAMove", "memo"),
    ("Manhattan", "memo"),
    ("AllowsUndo", "memo"),
    ("TakesAnyId", "memo"),
    ("Impatient", "memo"),
    ("OneReadOneMessage", "course"),
    ("KeepsSurvivors", "memo"),
    ("OneGameOnly", "memo"),
    ("Unsorted", "course"),
    ("CountsRowsForColumns", "course"),
    ("ForbidsWalkingBack", "memo"),
    ("WaitsForTheOneSentHome", "memo"),
]
VITAL = ("start.port", "signup.join")
"""Rules without which nothing else can be judged."""


def in_every_dialect(names):
    return [(name, dialect) for name in names for dialect in catalog.dialects(name)]


def command(name, settings):
    if name == "reference":
        return shlex.join(suite_with("labyrinth", settings).reference)
    waits = [f"--{key}={settings[key]}".split("=") for key in ("wait", "timeout") if "wait" in settings]
    return catalog.command(
        name, *(word for pair in waits for word in pair), *["--multi-goal"] * ("multi_goal" in settings)
    )


def label(value):
    return "-".join(map(str, value.values())) if isinstance(value, dict) else value[:40]


def test_the_slice_covers_every_rule_and_the_mixtures_every_variant():
    rules = {rule.id for settings in SETTINGS.values() for rule in suite_with("labyrinth", settings).rules}
    assert {catalog.FAULTY[name].rule for name, _ in SLICE} == rules
    assert {part for name, _ in MIXED for part in name.split("+")} == set(catalog.UNUSUAL)


def test_roaming_tries_every_slide_with_every_turn():
    state = boards.deal(("2", "7x7")).state
    state = replace(state, last=state.slides[0])
    moves = [boards.legal(state, seed, lambda at: True) for seed in range(64)]
    assert {(move.slide, move.degrees) for move in moves} == set(itertools.product(state.slides, (0, 90, 180, 270)))


CORRECT = [*MIXED, ("reference", COURSE)]  # pytest itself judges the reference in the memo dialect
if WHOLE:
    CORRECT += [(name, SETTINGS[dialect]) for name, dialect in in_every_dialect(["Plain", *catalog.UNUSUAL])]


@pytest.mark.parametrize(("name", "settings"), CORRECT, ids=label)
def test_a_correct_server_gets_full_marks(name, settings):
    result = judge(command(name, settings), "labyrinth", settings=settings)
    assert [(check.id, check.note, check.findings) for check in result.checks if check.verdict != "pass"] == []
    assert (result.score, result.max_score, result.exit_status) == (100, 100, 0)


@pytest.mark.parametrize(("name", "dialect"), in_every_dialect(catalog.FAULTY) if WHOLE else SLICE[::2])
def test_one_fault_costs_one_rule(name, dialect):
    rule, settings = catalog.FAULTY[name].rule, SETTINGS[dialect]
    if name in ("WaitsOnce", "SitsOutTheWait"):  # a wait must outlast the server's start, on a loaded machine too
        settings = settings | {"wait": 6.0}
    own = frozenset(check.id for check in suite_with("labyrinth", settings).checks if check.id.startswith(f"{rule}/"))
    result = judge(command(name, settings), "labyrinth", settings=settings, selected=None if WHOLE else own)
    found = [(check.id, each.rule, each.message) for check in result.checks for each in check.findings]
    assert [each.id for each in result.rules if each.verdict == "fail"] == [rule], found
    if WHOLE and rule not in VITAL:
        assert [each.id for each in result.rules if each.verdict != "pass"] == [rule], found


@pytest.mark.parametrize(
    ("name", "dialect", "check"),
    [
        ("Manhattan", "memo", "game.winners/nearest_wins"),
        ("OneReadOneMessage", "course", "stream.framing/split_replies"),
    ],
)
def test_a_saved_transcript_replays(name, dialect, check):
    settings = SETTINGS[dialect]
    fields = {"protocol": "labyrinth", "settings": settings}
    result = judge(command(name, settings), selected=frozenset([check]), **fields)
    transcript = f"rule: {catalog.FAULTY[name].rule}\n{result.faults()[0][1].transcript}"
    assert play(command(name, settings), transcript, **fields).exit_status == 1
    assert play(command("Plain", settings), transcript, **fields).exit_status == 0
