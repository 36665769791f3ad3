"""The player suite passes correct players, and takes from a faulty one just the rule that it breaks."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.judging import judge, python_command, run_cli, run_pytest
from tests.zoo import players
from wirejudge.reports import failure, html
from wirejudge.results import Verdict
from wirejudge.run.registry import suite_with

COURSE = ("TrailingSpace", "WaitsForClose", "SaysOk", "NeedsState", "Undoes", "ReadIsMessage")
COURSE += ("SleepsAfterLaunch", "AnswersSetupFreely", "BufferForEachCall", "SetupIsNotVoid")
ZOO = [(name, "course" if name in COURSE else "memo") for name in players.PLAYERS]
BOTS = [("riemann", "memo"), ("euclid", "course")]


def command(name, dialect="memo"):
    return python_command(players.__file__, name, dialect)


def settings(dialect="memo"):
    return {"client": True, "dialect": dialect}


def judge_player(name, dialect):
    chosen, scale = settings(dialect) | players.PLAYERS[name].settings, 0.6 if name == "SleepsAfterLaunch" else 0.2
    return judge(command(name, dialect), "labyrinth", settings=chosen, timeout_scale=scale)


def lost(result):
    return {rule.id: rule.verdict for rule in result.rules if rule.verdict is not Verdict.PASS}


def report(result):
    faults = [failure.failure(check, found, result.rule(found.rule), "") for check, found in result.faults()]
    return "\n".join(faults + failure.errors(result))


def _is_zoo_test(item):
    return getattr(item, "function", None) is test_a_player_loses_just_its_rule


@pytest.fixture(scope="module")
def judged(request):
    """Gives a player's result. Faults are mostly waited for, so the selected players are judged side by side."""
    if hasattr(request.config, "workerinput"):  # xdist does that already
        yield judge_player
        return
    wanted = [item.callspec.params for item in request.session.items if _is_zoo_test(item)]
    pool = ThreadPoolExecutor(3)
    runs = {each["name"]: pool.submit(judge_player, **each) for each in wanted}
    yield lambda name, dialect: runs[name].result()
    pool.shutdown(cancel_futures=True)


@pytest.mark.parametrize(("name", "dialect"), ZOO)
def test_a_player_loses_just_its_rule(judged, name, dialect):
    result, rule = judged(name, dialect), players.PLAYERS[name].rule
    assert lost(result) == ({rule: Verdict.FAIL} if rule else {}), report(result)
    assert result.max_score == 100
    assert any("passed whenever" in note for note in result.notes) == name.startswith("Passes")
    assert "server" not in report(result)


@pytest.mark.parametrize(("strategy", "dialect"), BOTS)
def test_our_bots_get_full_marks(strategy, dialect):
    chosen = settings(dialect) | {"strategy": strategy}
    reference = suite_with("labyrinth", chosen).reference
    result = judge(shlex.join([*reference, "--strategy", strategy]), "labyrinth", settings=chosen)
    assert (result.score, result.notes) == (100, ()), report(result)
    assert result.launches <= 7


@pytest.mark.parametrize(("line", "why"), [("true", "exited with status 0"), ("sh -c 'sleep 600'", "sat idle")])
def test_a_player_that_never_connects_is_told_so(line, why):
    result = judge(line, "labyrinth", settings=settings(), timeout_scale=0.05)
    assert (result.score, result.launches) == (0, 1)
    assert "The player never connected" in report(result)
    assert f"player {why}" in report(result)


def test_a_failure_speaks_of_the_player_and_replays(tmp_path):
    result = judge(command("Undoes"), "labyrinth", settings=settings(), out=str(tmp_path))
    ((_, finding),) = result.faults()
    assert 'player connects to manager\n  manager < ["UP.1"' in report(result)
    assert "<b>player</b>" in html.render(result)
    assert "model plays turn undo-" in finding.transcript
    again = shlex.split(failure.replay(result.again, finding))[1:]
    assert again[:2] == ["check", "--client-cmd"]
    replayed = run_cli(tmp_path, *again)
    assert (replayed.returncode, "FAIL move.undo" in replayed.stdout) == (1, True), replayed.stderr
    again[2] = command("Player") + " {host} {port} Own"
    assert run_cli(tmp_path, *again).returncode == 0


def test_pytest_judges_a_player(tmp_path):
    done = run_pytest(tmp_path, "--protocol", "labyrinth", "--client-cmd", command("BadName"), "-k", "signs_up")
    assert done.returncode == 1, done.stdout + done.stderr
    assert "FAIL player.signup" in done.stdout


def test_an_assignment_sets_the_points_of_a_players_rules(tmp_path):
    (tmp_path / "a.toml").write_text(
        'protocol = "labyrinth"\nrun = "true"\n[settings]\nclient = true\n[points]\n"move.undo" = 16\n'
    )
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "player.py").write_text("pass\n")
    done = run_cli(tmp_path, "check", "--assignment", "a.toml", "--submission", "work", "--json", "r.json")
    assert "The player never connected" in done.stdout, done.stderr
    assert json.loads((tmp_path / "r.json").read_text())["max_score"] == 110


def test_the_rules_are_listed(tmp_path):
    assert "move.ride" in run_cli(tmp_path, "rules", "labyrinth", "--set", "client=true").stdout


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--protocol", Path(__file__).parents[3] / "examples" / "chat"), "judges servers only"),
        (("--protocol", "labyrinth", "--server-cmd", "true"), "not both"),
        (("--protocol", "labyrinth", "--server-port", "2000"), "takes no server port"),
        (("--protocol", "labyrinth", "--set", "strategy=rieman"), "no strategy 'rieman'"),
    ],
)
def test_a_wrong_call_is_refused(tmp_path, options, complaint):
    done = run_cli(tmp_path, "check", "--client-cmd", "true", *options)
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr
