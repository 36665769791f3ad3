"""A suite with a referee, against a server that draws lots and tells them only on its terminal."""

from pathlib import Path

import pytest

from tests import dice
from tests.judging import installed, python_command
from wirejudge import Event, Kind, Suite, UsageError
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.oracle.refereeing import RefereeMonitor

ALL_PASS = {"dice.throw": "pass", "dice.answer": "pass", "dice.leave": "pass"}


@pytest.fixture
def check(tmp_path):
    judge, server = installed(dice, tmp_path), Path(__file__).with_name("dice_server.py")
    return lambda fault, *args: judge(python_command(server, fault, tmp_path / "launches"), "--jobs", "1", *args)


def test_a_correct_server_passes_the_live_search_too(check):
    done, verdicts = check("correct", "--seed", "1")
    assert (done.returncode, verdicts) == (0, ALL_PASS)


@pytest.mark.parametrize(("fault", "rule"), [("never-yes", "dice.answer"), ("sulks", "dice.leave")])
def test_one_symptom_is_charged_by_what_it_needs_and_replays(check, fault, rule):
    assert check(fault)[1] == ALL_PASS | {rule: "fail"}
    assert check(fault, f"wirejudge-out/{rule}.transcript")[0].returncode == 1
    assert check("correct", f"wirejudge-out/{rule}.transcript")[0].returncode == 0


def test_a_crash_that_never_recurs_is_noted_and_not_charged(check):
    done, verdicts = check("crashes-once")
    assert verdicts == ALL_PASS
    assert "failed once and never again" in done.stdout


def test_a_crash_by_chance_is_charged_once_and_the_rest_is_judged(check):
    done, verdicts = check("crashes-at-times")
    assert verdicts == ALL_PASS | {"dice.answer": "fail"}
    assert "depends on timing or chance" in done.stdout


def test_a_move_with_a_faulty_feature_is_skipped():
    knowledge = Knowledge().with_lesson(Lesson("dice.leave", (), left_out="leave"))
    monitor = RefereeMonitor(dice.suite, (), knowledge)
    assert monitor.steered(("guess", "right"), frozenset()) == (("guess", "right"), frozenset())
    assert (monitor.steered(("leave",), frozenset()), monitor.hindered_by) == (None, {"dice.leave"})


def test_a_mistake_in_a_referee_is_an_error_with_its_line():
    class Careless(dice.Croupier):
        def hear(self, event, now):
            yield {}["key"]

    monitor = RefereeMonitor(Suite("dice", [dice.THROW], model=Careless), (), Knowledge())
    with pytest.raises(UsageError, match=r"test_referee.py:\d+: the referee raised KeyError"):
        monitor.hear(Event(Kind.RECEIVE, "Ann", "yes"), 0)
