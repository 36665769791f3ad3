"""The suites for clients. A run plays the rule that a faulty client is named after; the whole zoo plays them all."""

import os
import shlex
from pathlib import Path

import pytest

from tests.classes import outcomes, write_class
from tests.judging import judge, play, processes_in, python_command, run_cli, run_pytest
from wirejudge.run.registry import suite_with

ZOO, QUOTES = Path(__file__).parents[1] / "zoo" / "terminal", Path(__file__).parents[2] / "examples" / "quotes"
CLIENT = {"client": True}
WHOLE = bool(os.environ.get("WIREJUDGE_WHOLE_ZOO"))
RULES = [(game, rule.id) for game in ("hangman", "quotes") for rule in suite_with(game, CLIENT).rules]
ALWAYS_WHOLE = {"show.others"}


def client(game, kind):
    return python_command(ZOO / f"{game}.py", kind)


def lost(result):
    return {rule.id: rule.verdict for rule in result.rules if rule.verdict not in ("pass", "skipped")}


def judge_checks(game, command, wanted, **fields):
    """Just the checks of one rule, each as a transcript, so that no earlier stage is played."""
    checks = [check for check in suite_with(game, CLIENT).checks if wanted in (check.id, check.rule.id)]
    texts = (f"rule: {check.rule.id}\nsuite plays {check.id}\n" for check in checks)
    return play(command, *texts, protocol=game, settings=CLIENT, **fields)


@pytest.mark.parametrize(("game", "rule"), RULES)
def test_each_rule_has_a_client_that_breaks_it(game, rule):
    if (WHOLE or rule in ALWAYS_WHOLE) and rule != "start.connects":
        result = judge(client(game, rule), game, settings=CLIENT)
    else:
        result = judge_checks(game, client(game, rule), rule)
    assert lost(result) == {rule: "fail"}


@pytest.mark.parametrize(
    ("game", "command", "settings"),
    [
        ("hangman", client("hangman", "full-screen"), {}),
        ("quotes", python_command(QUOTES / "each_request_client.py"), {"dialect": str(QUOTES / "each_request.toml")}),
    ],
    ids=["full screen", "another dialect"],
)
def test_a_correct_client_gets_full_marks(game, command, settings):
    result = judge(command, game, settings=CLIENT | settings)
    assert (result.faults(), result.score) == ([], result.max_score)


@pytest.mark.parametrize(("game", "rule"), [("hangman", "show.others"), ("quotes", "show.result")])
def test_our_own_client_passes(game, rule):
    command = shlex.join(suite_with(game, CLIENT).reference)
    result = judge(command, game, settings=CLIENT) if WHOLE else judge_checks(game, command, rule)
    assert {check.verdict for check in result.checks} == {"pass"}


@pytest.mark.parametrize(
    ("command", "check", "diagnosis"),
    [
        ("sh -c 'sleep 99' sh", "start.connects/connects", "never connected"),
        (client("hangman", "deaf"), "send.name/name", "has not read what was typed"),
        (client("hangman", "floods"), "end.exits/in_mid_game", "floods its terminal"),
        (client("hangman", "end.exits"), "end.exits/in_mid_game", "should now end"),
    ],
    ids=["never connects", "never reads", "floods", "ignores signals"],
)
def test_a_broken_client_gets_a_diagnosis_and_leaves_no_process(tmp_path, command, check, diagnosis):
    result = judge_checks("hangman", command, check, folder=str(tmp_path), timeout_scale=0.3)
    assert diagnosis in result.faults()[0][1].message
    assert processes_in(tmp_path) == []


@pytest.fixture
def course(tmp_path):
    """A protocol's folder that judges a client with transcripts."""
    (folder := tmp_path / "game").mkdir()
    (folder / "protocol.toml").write_text('judges = "client"\n[[rule]]\nid = "a"\npoints = 3\n[[rule]]\nid = "echo"\n')
    start = "user types Ann\nServer < Ann\nServer > -oo- 12\n"
    end = "screen shows (_oo_|-oo-) 12\nscreen lacks 13\nServer leaves\nclient exits\n"
    (folder / "a.transcript").write_text(f"rule: a\nscreen shows name\n{start}{end}")
    (folder / "echo.transcript").write_text(f"rule: echo\n{start}screen shows Ann\n")
    return tmp_path


def test_what_was_typed_does_not_count_as_shown(course):
    done = run_pytest(course, "--protocol=game", "--client-cmd", client("hangman", "plain"))
    assert "1 failed, 1 passed" in done.stdout
    assert "The screen should now show 'Ann'" in done.stdout


@pytest.mark.parametrize("isolation", ["auto", *["user"] * (os.geteuid() == 0)])
def test_a_class_of_clients_goes_to_a_sheet(course, isolation):
    def submission(kind):
        return {"c.py": f"import sys\nsys.argv.insert(1, {kind!r})\n".encode() + (ZOO / "hangman.py").read_bytes()}

    write_class(course / "class", {"1": submission("plain"), "2": submission("send.name")})
    (course / "a.toml").write_text('protocol = "game"\nrun = "python3 -S c.py"\nfiles = ["c.py"]\n')
    done = run_cli(course, "grade", "class", "--assignment", "a.toml", "--out", "out", "--isolation", isolation)
    assert outcomes(course / "out") == {"1": ("3", "graded"), "2": ("0", "graded")}, done.stdout + done.stderr
    assert "user types" in (course / "out" / "students" / "2.html").read_text()
