"""Everything that decides one run, as data that can be sent to another process."""

import math
import random
import shlex
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wirejudge.errors import UsageError
from wirejudge.process.confinement import Confinement
from wirejudge.process.launcher import Habits, Launcher, Program
from wirejudge.run.registry import suite_with
from wirejudge.spec.suite import CLIENT, Setting, Suite
from wirejudge.spec.transcript import TranscriptFile
from wirejudge.text import read_saved, suggestion
from wirejudge.wire.sessions import Sessions, program_of

COMMAND_VARIABLE = "WIREJUDGE_SERVER_CMD"


@dataclass(frozen=True)
class Job:
    protocol: str
    command: str
    folder: str | None = None
    """Where the command runs."""
    server_port: int | None = None
    settings: Mapping[str, Setting] = field(default_factory=dict)
    """Those that differ from the suite's."""
    timeout_scale: float = 1.0
    jobs: int | None = None
    alone: bool = False
    """Every check gets a launch of its own."""
    exhaustive: bool = False
    """No check is blocked, and a transcript goes on past a mismatch."""
    transcripts: tuple[TranscriptFile, ...] = ()
    only_transcripts: bool = False
    seed: int | None = None
    """Of the live search. Without one there is none."""
    fuzz: float | None = None
    """For how many seconds to search. Without this a search is a few games."""
    confinement: Confinement = field(default_factory=Confinement)
    deadline: float | None = None
    """The `time.monotonic()` at which to stop, and report what has been judged."""
    out: str | None = None
    """The folder for transcripts of failures, if they are to be saved."""
    selected: frozenset[str] | None = None
    """The ids of the checks that count, or None for all."""
    rules: frozenset[str] = frozenset()
    """The ids of rules that were asked for. Any check's game may break one, so the others are played too."""

    def __post_init__(self) -> None:
        if not 0 < self.timeout_scale <= 1000:
            raise UsageError(f"The timeout scale must be above 0 and at most 1000, not {self.timeout_scale}.")
        if self.server_port is not None and not 0 < self.server_port < 65536:
            raise UsageError(f"The server's port must be from 1 to 65535, not {self.server_port}.")
        if self.server_port and self.suite.judges_client:
            raise UsageError(f"A {self.suite.subject} is told which port to connect to, so it takes no server port.")
        if self.fuzz is not None and not 0 < self.fuzz < math.inf:
            raise UsageError(f"The seconds to fuzz must be above 0, not {self.fuzz}.")
        if self.fuzz and not self.suite.can_fuzz:
            raise UsageError(f"{self.suite.name} has no fuzzer.")
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(f"The number of jobs must be at least 1, not {self.jobs}.")

    @property
    def suite(self) -> Suite[Any]:
        return suite_with(self.protocol, self.settings)

    @property
    def program(self) -> Program:
        return replace(
            program_of(self.suite, self.command),
            folder=self.folder,
            server_port=self.server_port,
            timeout_scale=self.timeout_scale,
            confinement=self.confinement,
        )

    def sessions(self, habits: Habits, *, alone: bool = True) -> Sessions:
        """`alone` says that this process has no other children."""
        suite = self.suite
        launcher = Launcher(self.program, habits, alone=alone)
        return Sessions(suite, {**suite.settings, **self.settings}, launcher, self.exhaustive)

    @property
    def seconds_left(self) -> float:
        return math.inf if self.deadline is None else self.deadline - time.monotonic()

    def again(self) -> str:
        """A command line that judges the same server in the same way."""
        client = self.suite.judges_client
        words = ["wirejudge", "check", "--client-cmd" if client else "--server-cmd", self.command]
        if not self.suite.default:
            words += ["--protocol", self.protocol]
        if self.server_port:
            words += ["--server-port", str(self.server_port)]
        if self.timeout_scale != 1:
            words += ["--timeout-scale", f"{self.timeout_scale:g}"]
        for name, value in self.settings.items():
            if not (client and name == CLIENT):
                words += ["--set", f"{name}={str(value).lower() if isinstance(value, bool) else value}"]
        return shlex.join(words)


def deadline_in(seconds: float | None) -> float | None:
    """The moment at which to stop judging, if this process is to be done that long after it started."""
    if seconds is None:
        return None
    if not 0 < seconds < math.inf:
        raise UsageError(f"The deadline must be a number of seconds above 0, not {seconds}.")
    tidying_up = min(3, seconds / 5)
    return time.monotonic() + seconds - tidying_up - time.process_time()


def choose_seed(seed: int | None, fuzz: float | None) -> int | None:
    """A long search plays other games each time, unless it is given its seed."""
    return random.randrange(1, 10**6) if seed is None and fuzz else seed


def read_transcripts(paths: Iterable[Path]) -> tuple[TranscriptFile, ...]:
    """Files, and the transcripts in folders."""
    found = []
    for path in paths:
        files = sorted(path.rglob("[!.]*.transcript")) if path.is_dir() else [path]
        if not files:
            raise UsageError(f"{path}: there is no *.transcript file in this folder")
        found += [TranscriptFile(str(file), read_saved(file)) for file in files]
    return tuple(found)


def client_settings(suite: Suite[Any]) -> list[str]:
    """The `NAME=VALUE` that makes a suite judge a client, unless it always does."""
    if CLIENT not in suite.settings and not suite.judges_client:
        raise UsageError(f"{suite.name} judges servers only. Name a protocol that judges clients with --protocol.")
    return [] if suite.judges_client else [f"{CLIENT}=true"]


_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def parse_settings(suite: Suite[Any], pairs: Iterable[str]) -> dict[str, Setting]:
    """`NAME=VALUE` pairs, each converted to the type of the suite's own value."""
    settings: dict[str, Setting] = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if name not in suite.settings:
            raise UsageError(f"{suite.name} has no setting '{name}'. {suggestion(name, suite.settings)}")
        usual = suite.settings[name]
        try:
            settings[name] = _TRUTH[value.lower()] if isinstance(usual, bool) else type(usual)(value)
        except (KeyError, ValueError):
            wanted = "true or false" if isinstance(usual, bool) else f"a number like {usual}"
            raise UsageError(f"The setting {name} takes {wanted}, not '{value}'.") from None
    return settings
