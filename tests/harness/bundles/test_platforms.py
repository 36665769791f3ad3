"""What a bundle holds, and what is refused."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.programs import need
from wirejudge.bundles import materials, toolchains
from wirejudge.bundles.platforms import make
from wirejudge.cli.init import init
from wirejudge.errors import UsageError
from wirejudge.grading.assignment import Assignment
from wirejudge.grading.assignment_file import load

ROOT = Path(__file__).parents[3]
GAME = ROOT / "scenarios/wirejudge_scenarios/hangman/transcripts/game-1.transcript"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_the_generated_workflow_and_our_own_pass_actionlint(assignment, tmp_path):
    make("github", assignment, tmp_path / "out")
    workflows = [tmp_path / "out/.github/workflows/wirejudge.yml", ROOT / ".github/workflows/test.yml"]
    done = subprocess.run([need("actionlint"), *workflows], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_gitlab_keeps_the_report_of_a_failed_job(assignment, tmp_path):
    make("gitlab", assignment, tmp_path / "out")
    job = yaml.safe_load((tmp_path / "out/.gitlab-ci.yml").read_text())["wirejudge"]
    assert job["script"][-1] == "bash .wirejudge/run.sh"
    assert job["artifacts"]["when"] == "always"
    assert "packages=(gcc libc6-dev)" in (tmp_path / "out/.wirejudge/install.sh").read_text()


def test_the_aplus_exercise_has_the_files_and_the_manual_points(assignment, tmp_path):
    assignment.write_text('title = "Hirsi: \\"puu\\" @WHEEL@"\nfiles = ["src/a.c"]\nrun = "./a"')
    make("aplus", assignment, tmp_path / "out")
    config = yaml.safe_load((tmp_path / "out/config.yaml").read_text())
    assert (config["title"], config["max_points"]) == ('Hirsi: "puu" @WHEEL@', 100)
    assert config["files"] == [{"field": "file1", "name": "a.c"}]
    assert not config["container"]["cmd"].startswith("/bin/")


def test_paths_outside_the_folder_still_work(assignment, tmp_path):
    put(assignment.parent / "../start/lib/run", "#!/bin/sh")
    (assignment.parent / "../start/lib/run").chmod(0o755)
    put(assignment.parent / "games/deep/a.transcript", GAME.read_text())
    put(assignment.parent / "solution.c", "not for students")
    assignment.write_text('run = "./a"\ntemplate = "../start"\ntranscripts = ["games"]')
    make("github", assignment, tmp_path / "out")
    assert load(tmp_path / "out/.wirejudge/assignment/task/assignment.toml") == load(assignment)
    assert not list((tmp_path / "out").rglob("solution.c"))


def test_a_protocol_folder_comes_along(assignment):
    put(assignment.parent / "chat/protocol.toml", '[[rule]]\nid = "a"')
    put(assignment.parent / "chat/__pycache__/old.pyc", "")
    assignment.write_text('run = "./a"\nprotocol = "./chat"')
    _, files = materials.gather(assignment, Assignment("chat", "./a"), for_students=True, with_hidden=False)
    assert set(files) == {"assignment/assignment.toml", "assignment/chat/protocol.toml"}


def test_staff_are_told_that_a_reference_server_comes_along(assignment, tmp_path):
    shutil.copytree(ROOT / "examples/chat", assignment.parent / "chat")
    assignment.write_text('run = "./a"\nprotocol = "./chat"')
    assert "chat is in the bundle" in "".join(make("github", assignment, tmp_path / "out"))
    assert (tmp_path / "out/.wirejudge/assignment/chat/server.py").exists()


@pytest.mark.parametrize(
    ("platform", "line", "complaint"),
    [
        ("github", f'transcripts = ["{GAME}"]', r"assignment.toml:2: .* would not be found on the platform"),
        ("github", 'isolation = "bubblewrap"', "do not allow"),
        ("aplus", "", "'files' must list them"),
        ("gitlub", "", "There is no platform 'gitlub'"),
    ],
)
def test_what_cannot_work_is_refused(assignment, tmp_path, platform, line, complaint):
    assignment.write_text(f'run = "./a"\n{line}')
    with pytest.raises(UsageError, match=complaint):
        make(platform, assignment, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("platform", "out"), [("gitlab", "."), ("gradescope", ".gitlab-ci.yml")])
def test_nothing_is_overwritten(assignment, tmp_path, platform, out):
    put(tmp_path / "repository/.gitlab-ci.yml", "mine")
    with pytest.raises(UsageError, match=r"gitlab-ci.yml is in the way"):
        make(platform, assignment, tmp_path / "repository" / out)
    assert [path.read_text() for path in (tmp_path / "repository").iterdir()] == ["mine"]


def test_a_bundle_can_join_other_files(assignment, tmp_path):
    put(tmp_path / "repository/README.md", "mine")
    make("github", assignment, tmp_path / "repository")
    assert (tmp_path / "repository/README.md").read_text() == "mine"
    assert os.access(tmp_path / "repository/.wirejudge/run.sh", os.X_OK)


@pytest.mark.parametrize(
    ("preset", "packages"),
    [("scala", ["default-jdk-headless", "scala"]), ("java", ["default-jdk-headless"]), ("python", ["python3"])],
)
def test_the_toolchain_is_told_from_the_commands(tmp_path, preset, packages):
    put(tmp_path / "template/build.sbt", "")
    init(tmp_path / "assignment.toml", preset)
    assert toolchains.packages(load(tmp_path / "assignment.toml")) == packages


def test_comments_and_file_names_are_no_programs():
    assert toolchains.programs(Assignment("hangman", "./node", build="cp a.java b  # make it go")) == []
