"""Whatever id a report prints runs again as it is printed."""

import json
import re
from pathlib import Path

import pytest

from tests.judging import python_command, run_cli, run_pytest
from wirejudge.run import selection
from wirejudge.run.job import Job
from wirejudge.run.schedule import checks_of

CHAT = Path(__file__).parents[3] / "examples" / "chat"
SERVER = ("--server-cmd", python_command(Path(__file__).parents[2] / "zoo" / "run.py", "repeated-miss-free"))


def failed(folder):
    report = json.loads((folder / "r.json").read_text())
    return {finding["rule"] for check in report["checks"] for finding in check["findings"]}


def test_every_id_of_a_failing_run_runs_again(tmp_path):
    (tmp_path / "own.transcript").write_text("Ann > NICK ann\nAnn < HELLO\n")
    options = (f"--protocol={CHAT}", "--server-cmd", python_command(CHAT / "server.py", "--fault", "twins"))
    report = run_pytest(tmp_path, *options, "--wj-suite", "own.transcript").stdout
    printed = set(re.findall(r"^\W*FAIL(?:ED)? +(\S+)", report, re.MULTILINE))
    assert printed == {"chat::transcript/taken", "join.taken", "own.transcript::own", "transcript/own"}
    for name in sorted(printed):
        wanted = {"join.taken" if "taken" in name else None}
        assert (run_pytest(tmp_path, *options, "--wj-json=r.json", name).returncode, failed(tmp_path)) == (1, wanted)
        assert (run_cli(tmp_path, "check", *options, "--json=r.json", name).returncode, failed(tmp_path)) == (1, wanted)


def test_an_id_names_its_protocol_and_is_a_keyword(tmp_path):
    name = "labyrinth::start.port/listens"
    assert "1 test collected" in run_pytest(tmp_path, *SERVER, "--collect-only", name).stdout
    name = "hangman::guess.repeat/own_letters_again"
    assert " 1/" in run_pytest(tmp_path, *SERVER, "--collect-only", "-k", name).stdout.splitlines()[-1]
    assert run_cli(tmp_path, "check", *SERVER, "--json=r.json", name).returncode == 1
    assert failed(tmp_path) == {"guess.repeat"}


@pytest.mark.parametrize("protocol", ["hangman", "labyrinth", "quotes"])
def test_every_id_of_a_suite_selects_itself(protocol):
    job = Job(protocol, "x")
    for check in checks_of(Job(protocol, "x", seed=0)):
        assert selection.is_id(job, f"../{protocol}::{check.id}")
        assert selection.selecting(job, [check.id]).selected == {check.id}
    assert all(selection.selecting(job, [rule.id]).selected for rule in job.suite.rules)


def test_a_check_that_passes_is_named_and_a_near_miss_is_corrected(tmp_path):
    first = checks_of(Job("hangman", "x"))[0].id
    done = run_cli(tmp_path, "check", *SERVER, first)
    assert (done.returncode, done.stdout.split()[0]) == (0, "PASS")
    done = run_cli(tmp_path, "check", *SERVER, "guess.repaet")
    assert (done.returncode, "guess.repeat" in done.stderr) == (2, True)
