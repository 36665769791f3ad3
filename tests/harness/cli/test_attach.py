import contextlib
import shlex
import signal
import time

import pexpect
import pytest

from tests.judging import ONE_GUESS, PATIENCE, WIREJUDGE, environment, run_cli, started, unused_port
from wirejudge.process.clock import REPLY

GAME = f"rule: guess.right\n{ONE_GUESS}"


@contextlib.contextmanager
def running(folder, text, word="foobar"):
    (folder / "a.transcript").write_text(text)
    with started(folder, *WIREJUDGE, "serve", "hangman", word, "4") as server:
        yield server, server.stdout.readline().strip()
        assert server.poll() is None, "the judge has ended a server that is not its own"


def at_terminal(folder, *args):
    command = [*WIREJUDGE, "check", *args, "a.transcript"]
    return pexpect.spawn(command[0], command[1:], cwd=folder, env=environment(), timeout=PATIENCE, encoding="utf-8")


def status(judge):
    judge.expect(pexpect.EOF)
    return judge.wait()


@pytest.mark.parametrize(("word", "verdict", "code"), [("foobar", "PASS", 0), ("fuubar", "FAIL guess.right", 1)])
def test_a_stopped_server_is_waited_for_at_a_terminal(tmp_path, word, verdict, code):
    with running(tmp_path, GAME, word) as (server, port):
        server.send_signal(signal.SIGSTOP)
        with at_terminal(tmp_path, "--attach", port, "--timeout-scale", "0.1") as judge:
            judge.expect_exact("with these arguments: foobar 4")
            judge.expect_exact("Waiting for Ann to get '------ 4'")
            time.sleep(REPLY.idle + 0.5)
            server.send_signal(signal.SIGCONT)
            judge.expect_exact(verdict)
            assert status(judge) == code


def test_steps_are_taken_one_at_a_time_and_a_wait_can_be_ended(tmp_path):
    text = "args: foobar 4\nAnn > Ann\nAnn < ...\nAnn < more\n"
    with (
        running(tmp_path, text) as (_, port),
        at_terminal(tmp_path, "--attach", f"127.0.0.1:{port}", "--step") as judge,
    ):
        for prompt in ("Ann > Ann   [Enter]", "Ann < ...   [Enter]", "Ann < more   [Enter]", "Press Enter to stop"):
            judge.expect_exact(prompt)
            judge.sendline()
        judge.expect_exact("you stopped waiting")
        assert status(judge) == 1


def test_elsewhere_a_deadline_applies_and_steps_about_the_process_are_skipped(tmp_path):
    with running(tmp_path, f"{GAME}server prints its port\nserver exits\nAnn < more\n") as (_, port):
        done = run_cli(tmp_path, "check", "--attach", port, "--timeout-scale", "0.3", "a.transcript")
    assert (done.returncode, done.stdout.count("Skipped 'server "), "Score" in done.stdout) == (1, 2, False)
    assert "the deadline of 3 s passed" in done.stdout


def test_a_failures_own_advice_works(tmp_path):
    (tmp_path / "a.transcript").write_text("args: foobar 4\nAnn > Ann\nAnn > z\nmodel waits\n")
    report = run_cli(tmp_path, "check", "--server-cmd", "false", "a.transcript").stdout
    advice = next(line for line in report.splitlines() if "Debug: start the server yourself (foobar 4)" in line)
    with running(tmp_path, (tmp_path / "a.transcript").read_text()) as (_, port):
        done = run_cli(tmp_path, *shlex.split(advice.partition("then: ")[2].replace("PORT", port))[1:])
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("args", "error"),
    [
        (["a.transcript"], "Nothing is listening on port"),
        ([], "plays one game"),
        (["--step", "a.transcript"], "needs a terminal"),
    ],
)
def test_what_cannot_be_played(tmp_path, args, error):
    (tmp_path / "a.transcript").write_text(GAME)
    done = run_cli(tmp_path, "check", "--attach", unused_port(), *args)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert error in done.stderr
