"""Whatever id a report prints runs again as it is printed."""

import json
import re
from pathlib import Path

import pytest

from tests.judging import ONE_GUESS, python_command, run_cli, run_pytest
from wirejudge.run import selection
from wirejudge.run.job import Job
from wirejudge.run.schedule import checks_of

SERVER = ("--server-cmd", python_command(Path(__file__).parents[2] / "zoo" / "run.py", "repeated-miss-free"))


def failed(folder):
    report = json.loads((folder / "r.json").read_text())
    return {finding["rule"] for check in report["checks"] for finding in check["findings"]}


def test_every_id_of_a_failing_run_runs_again(tmp_path):
    (tmp_path / "own.transcript").write_text(f"{ONE_GUESS}Ann < more\n")
    options = (*SERVER, "--wj-timeout-scale=0.5", "--wj-json=r.json")
    report = run_pytest(tmp_path, *options, "--wj-suite", "own.transcript").stdout
    printed = set(re.findall(r"^\W*FAIL(?:ED)? +(\S+)", report, re.MULTILINE))
    checks = [each for each in printed if each.startswith("hangman::guess.repeat/")]
    assert printed == {*checks, "guess.repeat", "own.transcript::own", "transcript/own"}
    for name in sorted(printed):
        wanted = {"guess.repeat" if "guess.repeat" in name else None}
        assert (run_pytest(tmp_path, *options, name).returncode, failed(tmp_path)) == (1, wanted), name
        done = run_cli(tmp_path, "check", *SERVER, "--timeout-scale=0.5", "--json=r.json", name)
        assert (done.returncode, failed(tmp_path)) == (1, wanted), name
    assert "1/" in run_pytest(tmp_path, *SERVER, "--collect-only", "-k", checks[0]).stdout.splitlines()[-1]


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
