"""Running the judge as its users do, in processes of its own."""

import contextlib
import json
import os
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil

from wirejudge.run.job import COMMAND_VARIABLE, Job
from wirejudge.run.remote import Remote
from wirejudge.spec.transcript import TranscriptFile

WIREJUDGE = (sys.executable, "-P", "-m", "wirejudge")
PYTEST = (sys.executable, "-P", "-m", "pytest", "-p", "no:cacheprovider")
PATIENCE = 180
"""Seconds after which a test gives up on a hang. It is no measure of speed."""
ONE_GUESS = "args: foobar 4\nAnn > Ann\nAnn < ------ 4\nAnn > o\nAnn < o -oo--- 4 Ann\n"


def environment(**variables):
    """Ours, without what would change how the judge or a server behaves."""
    unwanted = (
        "PYTHONUNBUFFERED",
        "PYTEST_",
        "COLUMNS",
        "FORCE_COLOR",
        "NO_COLOR",
        "PY_COLORS",
        "GITHUB_",
        COMMAND_VARIABLE,
    )
    return {name: value for name, value in os.environ.items() if not name.startswith(unwanted)} | variables


@contextlib.contextmanager
def started(folder, *argv, **variables):
    """A running program that leads a process group, as a shell's job does."""
    with subprocess.Popen(
        list(map(str, argv)),
        cwd=folder,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def run(folder, *argv, **variables):
    with started(folder, *argv, **variables) as process:
        stdout, stderr = process.communicate(timeout=PATIENCE)
    return subprocess.CompletedProcess(argv, process.returncode, stdout, stderr)


def run_cli(folder, *args, **variables):
    return run(folder, *WIREJUDGE, *args, **variables)


def run_pytest(folder, *args, **variables):
    return run(folder, *PYTEST, *args, **variables)


def judge(command, protocol="hangman", **fields):
    """The Result for a command. `fields` are those of a Job."""
    remote = Remote(Job(protocol, command, **fields))
    try:
        return remote.result()
    finally:
        remote.stop()


def play(command, *texts, **fields):
    """The Result of just these transcripts, which are called 1.transcript, 2.transcript and so on."""
    files = tuple(TranscriptFile(f"{number}.transcript", text) for number, text in enumerate(texts, 1))
    return judge(command, transcripts=files, only_transcripts=True, **fields)


def installed(module, folder):
    """A function that judges a command by a module's suite, as if a package had brought that suite."""
    name, site = module.suite.name, folder / "site"
    (info := site / f"{name}-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[wirejudge.suites]\n{name} = own_suite:suite\n")
    (site / "own_suite.py").write_text(Path(module.__file__).read_text())

    def check(command, *args):
        options = ("--protocol", name, "--server-cmd", command, "--json", "r.json")
        done = run_cli(folder, "check", *options, *args, PYTHONPATH=str(site))
        report = json.loads((folder / "r.json").read_text())
        return done, {rule["id"]: rule["verdict"] for rule in report["rules"]}

    return check


def python_command(script, *args):
    return shlex.join([sys.executable, "-S", "-E", str(script), *map(str, args)])


def unused_port():
    """A port below those that the system hands out, so that no other test is given it by chance."""
    for offset in range(200):
        port = 20_000 + (os.getpid() * 7 + offset) % 10_000
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise AssertionError("no port is free")


def processes_in(folder):
    """The command lines of the other living processes that work in a folder."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and Path(process.cwd()) == Path(folder).resolve():
                found.append(process.cmdline())
    return found


def eventually(condition, seconds=60):
    """Whether a condition comes true."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
