"""`wirejudge play quotes`, as a process."""

import contextlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests import judging
from tests.clients.test_play import Terminal, piped
from tests.programs import need
from tests.zoo.quotes import catalog
from wirejudge.run.registry import find_suite
from wirejudge_reference.quotes.lines import LINES

REFERENCE = find_suite("quotes").reference
EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "quotes"


@contextlib.contextmanager
def serving(folder, *args):
    with judging.started(folder, *REFERENCE, *args) as server:
        yield server, int(server.stdout.readline())


def terminal(folder, *args, pictures="blocks", **variables):
    return contextlib.closing(Terminal(folder, *args, protocol="quotes", WIREJUDGE_PICTURES=pictures, **variables))


def answer(server):
    return server.stdout.readline().removeprefix("ANSWER: ").strip()


def replayed(folder, command):
    return judging.run_cli(folder, "check", "--protocol", "quotes", "--server-cmd", command, "game.transcript")


def moves(folder):
    return re.findall("model plays (.*)", (folder / "game.transcript").read_text())


def test_a_won_game_is_recorded_and_its_replay_finds_a_fault(tmp_path):
    with (
        serving(tmp_path, "--time-limit", 600) as (server, port),
        terminal(tmp_path, port, "--record", "game.transcript", "--args", 600) as ann,
    ):
        ann.shows("What is your name?")
        ann.child.send(f"{'x' * 41}\rAnn\rdance\r1\r")
        for text in ("The server refused that: A name has", "Not sent: type 1", "Nobody has played yet."):
            ann.shows(text)
        ann.child.send("2\r")
        ann.shows(LINES[answer(server)][0][:40])
        ann.shows("▀▀▀▀")
        ann.shows("0 points   0 of 3 right   5")  # the clock has begun to run down from 600

        second = piped(tmp_path, "Bob\n", "quotes", port)
        assert (second.returncode, "busy with another game" in second.stderr) == (1, True)

        ann.child.send("nobody\rnext\rmore\r")
        ann.shows("-2 points")
        for right in (1, 2, 3):
            ann.child.send(answer(server) + "\r")
            ann.shows(f"{right} of 3 right")
        ann.shows("You won, with 12 points.")
        ann.child.send("\r1\r")
        ann.shows("1. Ann    12")
        ann.child.send("quit\r")
        assert ann.status() == 0
    played = "name Ann,board,start,wrong,next,more,right,right,right,name Ann,board,quit"
    assert moves(tmp_path) == played.split(",")
    assert replayed(tmp_path, shlex.join(REFERENCE)).returncode == 0
    faulty = replayed(tmp_path, catalog.command("MovesOnWhenWrong"))
    assert (faulty.returncode, "guess.wrong" in faulty.stdout) == (1, True)


def test_piped_input_makes_it_a_line_client_that_can_lose(tmp_path):
    options = "--server-cmd", shlex.join(REFERENCE), "--args", "0.000001", "--record", "game.transcript"
    done = piped(tmp_path, "Ann\nstart\nnobody\nquit\n", "quotes", *options)
    assert done.returncode == 0
    assert re.findall(r'"type": "(\w+)"', done.stdout) == ["hello", "menu", "quote", "lost", "bye"]
    assert "characters of base64" in done.stdout
    assert "You lost, with 0 points." in done.stderr
    assert moves(tmp_path) == ["name Ann", "start", "lose", "quit"]


@pytest.mark.parametrize("shape", ["each_request", "one_connection", "QuoteServer"])
def test_other_wire_formats(tmp_path, shape):
    command = [sys.executable, str(EXAMPLES / f"{shape}.py")]
    if shape == "QuoteServer":
        command = [need("java"), "-XX:TieredStopAtLevel=1", str(EXAMPLES / "QuoteServer.java")]
    options = "--server-cmd", shlex.join(command), "--set", f"dialect={EXAMPLES / shape}.toml", "--name", "Ann"
    with terminal(tmp_path, *options, pictures="file") as ann:
        ann.shows("2 start")
        ann.child.send("2\rnobody\rnext\r")
        for text in ("Wrong", "picture.png", "-2 points   0 of 3 right"):
            ann.shows(text)
        ann.child.send("quit\r")
        assert ann.status() == 0


def test_one_window_is_reused_and_goes_with_the_game(tmp_path):
    xvfb, xwininfo = need("Xvfb"), need("xwininfo")
    with (
        judging.started(tmp_path, xvfb, "-displayfd", 1, "-nolisten", "tcp", "-noreset") as x,
        serving(tmp_path, "--time-limit", 600) as (_, port),
    ):
        display = f":{int(x.stdout.readline())}"

        def windows():
            """xwininfo fails if a window goes while it lists them, and is then asked again."""
            command = [xwininfo, "-display", display, "-root", "-tree"]
            tries = (subprocess.run(command, capture_output=True, text=True, timeout=60) for _ in range(5))
            tree = next(done.stdout for done in tries if not done.returncode)
            return re.findall(r'(0x\w+) "Who said it\?".* \d{3}x\d{3}\+', tree)

        with terminal(tmp_path, port, "--name", "Ann", pictures="window", DISPLAY=display) as ann:
            ann.shows("2 start")
            ann.child.send("2\r")
            ann.shows("in its window")
            assert judging.eventually(windows)
            first = windows()
            (process,) = psutil.Process(ann.child.pid).children()
            process.suspend()
            try:
                ann.child.send("next\r" * 6)
                ann.shows("-12 points")
            finally:
                process.resume()
            assert windows() == first
            ann.child.kill(9)
            assert judging.eventually(lambda: not windows())
        x.terminate()  # so that it removes its socket
        x.wait(judging.PATIENCE)


def test_without_a_display_and_then_without_a_server(tmp_path):
    with (
        serving(tmp_path) as (server, port),
        terminal(tmp_path, port, "--name", "Ann", pictures="window", DISPLAY="", NO_COLOR="1") as ann,
    ):
        ann.shows("2 start")
        ann.child.send("2\r")
        ann.shows("No window can be shown.")
        ann.shows("picture.png")
        path = Path(re.search(rb"Picture: (\S+\.png)", ann.bytes)[1].decode())
        assert path.read_bytes().startswith(b"\x89PNG")
        server.kill()
        ann.shows("The connection to the server was lost.")
        assert ann.status() == 1
    assert not path.exists()


def test_a_dialect_that_loses_step_is_explained_and_the_game_goes_on(tmp_path):
    (tmp_path / "d.toml").write_text(catalog.settings("Ticket")["dialect"])
    options = "--server-cmd", catalog.command("BoardPrompt+Ticket"), "--set", "dialect=d.toml"
    done = piped(tmp_path, "Ann\n1\n2\nnext\nquit\n", "quotes", *options)
    assert "'leaderboard' in [then.menu]" in done.stderr
    assert re.findall(r'"type": "(\w+)"', done.stdout)[-4:] == ["menu", "quote", "quote", "bye"]
