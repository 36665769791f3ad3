"""A suite that is only a model and a strategy, installed as a package would be."""

from itertools import islice
from pathlib import Path

import pytest

from tests import key_value
from tests.judging import installed, python_command
from wirejudge.explore.generate import choose_corpus, draw
from wirejudge.spec.plan import Plan


def server(fault):
    return python_command(Path(__file__).with_name("store_server.py"), fault)


@pytest.fixture
def check(tmp_path):
    judge = installed(key_value, tmp_path)
    return lambda fault, *args: judge(server(fault), *args)


def test_a_correct_store_passes_its_races_and_the_live_search(check):
    done, verdicts = check("correct", "--seed", "1")
    assert (done.returncode, verdicts) == (0, {"kv.get": "pass", "kv.order": "pass"})


def test_a_lost_update_is_charged_to_the_rule_about_races(check):
    done, verdicts = check("loses-updates")
    assert (done.returncode, verdicts) == (1, {"kv.get": "pass", "kv.order": "fail"})
    assert check("correct", "wirejudge-out/kv.order.transcript")[0].returncode == 0


def test_a_fault_that_needs_no_race_is_shrunk_to_its_two_requests(check, tmp_path):
    _, verdicts = check("forgets-b")
    assert verdicts["kv.get"] == "fail"
    assert verdicts["kv.order"] != "fail"
    sent = [
        line for line in (tmp_path / "wirejudge-out" / "kv.get.transcript").read_text().split("\n") if " > " in line
    ]
    assert [line.split()[2:4] for line in sent] == [["SET", "b"], ["GET", "b"]]
    assert check("forgets-b", "wirejudge-out/kv.get.transcript")[0].returncode == 1
    assert check("correct", "wirejudge-out/kv.get.transcript")[0].returncode == 0


def test_a_seed_decides_the_games():
    first, again, other = (list(islice(draw(key_value.suite, seed), 2)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_corpus_survives_its_file():
    plans, reached, known = choose_corpus(key_value.suite, seed=1, candidates=4)
    assert reached == known
    assert any("concurrent" in action.features for action in plans[0].actions)
    assert [Plan.from_json(plan.to_json()) for plan in plans] == plans
