"""Transcripts that commit 20bb880 saved for failures still tell the faulty program from a correct one."""

from pathlib import Path

import pytest

from tests.judging import play, python_command
from tests.zoo import players
from tests.zoo.labyrinth import catalog as labyrinth
from tests.zoo.quotes import catalog as quotes


def player(name):
    return python_command(players.__file__, name, "course")


@pytest.mark.parametrize(
    ("rule", "protocol", "settings", "command", "faulty", "correct"),
    [
        ("state.follows", "labyrinth", {}, labyrinth.command, "TurnsClockwise", "Plain"),
        ("move.undo", "labyrinth", {"client": True, "dialect": "course"}, player, "Undoes", "TrailingSpace"),
        ("more.pictures", "quotes", {}, quotes.command, "MoreWrapsAround", "Plain"),
    ],
)
def test_a_stored_failure_replays(rule, protocol, settings, command, faulty, correct):
    text = (Path(__file__).with_name("format-1") / f"{rule}.transcript").read_text()
    results = [play(command(name), text, protocol=protocol, settings=settings) for name in (faulty, correct)]
    assert [[finding.rule for _, finding in result.faults()] for result in results] == [[rule], []]
    assert [result.exit_status for result in results] == [1, 0]
