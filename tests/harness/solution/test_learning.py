"""From a solution to a suite, with no Python."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.judging import PATIENCE, WIREJUDGE, environment, judge, python_command, run_cli

SERVER = Path(__file__).with_name("counter_server.py")
RULES = """
[fuzz]
games = 1
[values]
key = ["a", "b"]
[[rule]]
id = "up"
shapes = ["UP {key}"]
clients = 1
[[rule]]
id = "down"
shapes = ["DOWN {key}"]
"""


def server(kind):
    return python_command(SERVER, kind)


def write_protocol(folder, kind="plain", rules=RULES):
    (folder / "count").mkdir(exist_ok=True)
    shutil.copy(SERVER, folder / "count" / "secret.py")
    top = f'framing = "crlf"\narguments = "{{port}}"\nsolution = "{python_command("secret.py", kind)}"\n'
    (folder / "count" / "protocol.toml").write_text(top + rules)
    return folder / "count"


def test_init_finds_how_the_solution_is_started(tmp_path):
    done = run_cli(tmp_path, "init", "count", "--server-cmd", server("plain"), "--framing", "crlf")
    assert done.returncode == 0, done.stderr
    assert 'arguments = "{port}"' in (tmp_path / "count" / "protocol.toml").read_text()
    done = run_cli(tmp_path, "init", "other", "--server-cmd", "false")
    assert (done.returncode, (tmp_path / "other").exists()) == (2, False)
    assert "does not start" in done.stderr


def test_a_recording_is_loosened_and_vet_names_what_is_still_too_strict(tmp_path):
    write_protocol(tmp_path, rules='[[rule]]\nid = "basics"\n')
    play = [*WIREJUDGE, "play", "./count", "--rule", "basics", "--record", "count/a.transcript"]
    subprocess.run(play, input=b"TOKEN\nTOKEN\nHI\n", cwd=tmp_path, env=environment(), timeout=PATIENCE, check=True)
    recorded = (tmp_path / "count" / "a.transcript").read_text()
    assert recorded.count("< TOKEN {id1} * *") == 2
    done = run_cli(tmp_path, "vet", "./count", "--correct", server("wordy"))
    assert "STRICT" in done.stdout
    assert f"a.transcript:{len(recorded.splitlines())} (basics)" in done.stdout


def test_a_corpus_judges_without_the_solution(tmp_path):
    folder = write_protocol(tmp_path)
    assert run_cli(tmp_path, "corpus", "./count").returncode == 0
    (tmp_path / "assignment.toml").write_text('protocol = "count"\nrun = "python3 server.py"\nfiles = ["server.py"]\n')
    assert run_cli(tmp_path, "bundle", "gradescope", "--assignment", "assignment.toml", "--out", "b.zip").stderr == ""
    with zipfile.ZipFile(tmp_path / "b.zip") as bundle:
        names = " ".join(bundle.namelist())
    assert "corpus/down-1.transcript" in names
    assert "secret.py" not in names
    (folder / "secret.py").unlink()
    assert judge(server("wordy"), str(folder)).exit_status == 0
    assert [rule.verdict for rule in judge(server("negative"), str(folder)).rules] == ["pass", "fail"]


def test_the_live_search_shrinks_a_difference_and_charges_nothing(tmp_path):
    folder = write_protocol(tmp_path, rules='[[rule]]\nid = "down"\nshapes = ["DOWN a"]\n')
    (folder / "down.transcript").write_text("rule: down\nAnn > UP a\nAnn < ...\nAnn > DOWN a\nAnn < COUNT 0\n")
    result = judge(server("negative"), str(folder), seed=1, fuzz=0.001)  # which is time for one game
    ((_, finding),) = result.faults()
    assert (result.score, result.exit_status, finding.rule) == (1, 1, "down")
    assert finding.transcript.count(">") == 1


@pytest.mark.parametrize(("kind", "cause"), [("crashes", "crashes"), ("erratic", "does not repeat itself")])
def test_an_unfit_solution_yields_no_corpus(tmp_path, kind, cause):
    folder = write_protocol(tmp_path, kind)
    done = run_cli(tmp_path, "corpus", "./count")
    assert (done.returncode, (folder / "corpus").exists()) == (2, False)
    assert f"The solution {cause}" in done.stderr
