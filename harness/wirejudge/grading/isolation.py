"""Keeping a submission away from the others, the results and the network, as far as this machine can."""

import os
import random
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.grading.assignment import Assignment
from wirejudge.process import command
from wirejudge.process.confinement import Confinement
from wirejudge.text import log_lines

STATEMENTS = {
    "bubblewrap": "each submission has its own network, processes and files",
    "user": "each submission runs as a user of its own. It shares the network, and can read what anyone can",
    "none": "submissions run as you, with your files and your network",
}
_PRIVATE = ("/tmp", "/var/tmp", "/run", "/home", "/root", "/mnt", "/media", "/srv")
_KEPT: tuple[str, ...] = (
    "PATH",
    "LANG",
    "LANGUAGE",
    "LC_",
    "TZ",
    "JAVA_",
    "SCALA_",
    "CLASSPATH",
    "LD_LIBRARY_PATH",
    "PYENV_",
)
_KEPT += ("VIRTUAL_ENV", "CONDA_PREFIX", "GOROOT", "RUSTUP_HOME", "DOTNET_ROOT")
_INSIDE = "/tmp/submission"
# The tester must share the server's network, so it is sandboxed too. Its end takes all the rest along.
_OUTER = ("bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent")
# Without --die-with-parent, which would hide that a server leaves a child behind.
_INNER = ("bwrap", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL", "--ro-bind", "/", "/")


@dataclass(frozen=True)
class Isolation:
    level: str
    why: str = ""
    """Why no better level is in use."""
    mounts: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"Isolation is {self.level}: {STATEMENTS[self.level]}. {self.why}".strip()

    @property
    def tester_prefix(self) -> tuple[str, ...]:
        return _OUTER if self.level == "bubblewrap" else ()

    def confine(self, site: Path, assignment: Assignment) -> Confinement:
        """For code in `site`/submission. `site` is a private folder, which this prepares."""
        home, prefix, user = site / "home", tuple[str, ...](), None
        home.mkdir()
        if self.level == "bubblewrap":
            # A server that binds to this host's name must find it in the private network.
            (site / "hosts").write_text(f"127.0.0.1 localhost {socket.gethostname()}\n::1 localhost\n")
            hosts = ("--ro-bind", str(site / "hosts"), "/etc/hosts") if Path("/etc/hosts").exists() else ()
            home = Path("/tmp")
            prefix = (*_INNER, *self.mounts, *hosts, "--bind", str(site / "submission"), _INSIDE, "--chdir", _INSIDE)
        elif self.level == "user":
            user = _spare_user()
            for path in (site, *site.rglob("*")):
                os.chown(path, user, user, follow_symlinks=False)
        kept = {name: value for name, value in os.environ.items() if name.startswith(_KEPT)}
        environment = kept | {"HOME": str(home), "TMPDIR": str(home), "TERM": "dumb"}
        limits = assignment.limits
        moved = (str(site / "submission"), _INSIDE) if prefix else None
        return Confinement(prefix, user, environment, limits.memory_mb, limits.processes, limits.file_mb, moved)


def _spare_user() -> int:
    """An id without an account, in the range that containers map and distributions leave alone."""
    return random.SystemRandom().randrange(61_184, 65_520)


def _named_paths(assignment: Assignment) -> list[Path]:
    """The absolute paths that the staff's commands mention."""
    words = [*command.split(assignment.run), *assignment.build.replace('"', " ").replace("'", " ").split()]
    parts = (part for word in words for part in word.replace("=", ":").split(":"))
    return [Path(part) for part in parts if part.startswith("/") and Path(part).exists() and part != "/"]


def _toolchains(assignment: Assignment) -> set[Path]:
    """Where the programs are that a build or a server may need."""
    programs = [Path(entry) for entry in os.environ.get("PATH", "").split(os.pathsep) if entry.startswith("/")]
    places = {*programs, *(folder.parent for folder in programs), Path(sys.prefix), Path(sys.base_prefix)}
    places |= {Path(entry) for entry in sys.path if entry.startswith("/") and Path(entry) != Path.cwd()}
    places |= {Path(os.environ[name]) for name in ("JAVA_HOME", "SCALA_HOME", "GOROOT") if os.environ.get(name)}
    for path in _named_paths(assignment):
        places |= {path, *([] if path.is_dir() else [path.parent])}
    return places | {Path(path).expanduser() for path in assignment.readable}


def _mounts(assignment: Assignment, hidden: Sequence[str]) -> tuple[str, ...]:
    """Everything is read-only. Private places are emptied, toolchains put back, and the class emptied again."""
    secrets = {Path(path).resolve() for path in hidden}
    private = {Path(path).resolve() for path in (*_PRIVATE, Path.home(), tempfile.gettempdir())}
    # Beside a download there are often others, and the results of earlier runs.
    private |= {path.parent for path in secrets if len(path.parent.parts) > 1 and path.parts[1] != "usr"}
    private = {path for path in private if path.is_dir() and path != Path("/")}
    needed = {place for path in _toolchains(assignment) for place in (path, path.resolve()) if place.exists()}
    needed = {path for path in needed - private if not private.isdisjoint(path.parents)}
    mounts = ["--dev", "/dev", "--proc", "/proc"]
    for path in sorted(private | needed | {secret for secret in secrets if secret.exists()}):  # parents first
        if path in needed and path not in secrets:
            if secrets.isdisjoint(path.parents):
                mounts += ["--ro-bind", str(path.resolve()), str(path)] if _is_missing(path, mounts) else []
        else:
            mounts += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", "/dev/null", str(path)]
    return tuple(mounts)


def _is_missing(path: Path, mounts: Sequence[str]) -> bool:
    """Whether the nearest mount above a path is an empty one."""
    above = [at for at, word in enumerate(mounts) if Path(word) in path.parents]
    return not above or mounts[above[-1] - 1] == "--tmpfs"


def _trouble(argv: Sequence[str], user: int | None = None) -> str:
    """Why a command fails, or nothing if it works."""
    options = Confinement(user=user).popen_options()
    try:
        # In a session of its own, since a sandbox that gets Ctrl-C while it is being set up may never end.
        options |= {"stdin": subprocess.DEVNULL, "start_new_session": True}
        done = subprocess.run(argv, capture_output=True, timeout=120, cwd="/", **options)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return " ".join(log_lines(done.stderr + done.stdout)[-1:]) or "it failed" if done.returncode else ""


def _reach_test(program: str, paths: Iterable[Path]) -> list[str]:
    """A command that fails, naming it, if the server's program or a path that staff mention is out of reach."""
    tests = [
        f"test -r {shlex.quote(str(path))} || {{ echo {shlex.quote(str(path))} is out of reach; exit 1; }}"
        for path in paths
    ]
    if "/" not in program:
        tests.append(f"command -v {shlex.quote(program)} || {{ echo {shlex.quote(program)} is out of reach; exit 1; }}")
    return ["sh", "-c", "; ".join([*tests, "true"])]


@cache
def _try(level: str, mounts: tuple[str, ...], reach: tuple[str, ...]) -> str:
    if level == "bubblewrap":
        return _trouble([*_OUTER, *_INNER, *mounts, *reach]) if shutil.which("bwrap") else "bwrap is not installed"
    if level == "user":
        return _trouble(reach, _spare_user()) if os.geteuid() == 0 else "only root can run code as another user"
    return ""


def _exposure(level: str, private: Sequence[str]) -> list[str]:
    """A warning, if a submission can read the solution or a hidden transcript. Where that can be mended, an error."""
    if level == "user":
        for path in private:
            if not _try(level, (), ("sh", "-c", 'test -r "$1" || test -x "$1"', "sh", path)):
                raise UsageError(f"Submissions could read {path}. Keep them out: chmod go-rwx {shlex.quote(path)}")
    return ["So they can read the solution and the hidden transcripts."] if level == "none" and private else []


def choose(assignment: Assignment, hidden: Sequence[str] = ()) -> Isolation:
    """The best level that works here, or the one that the assignment asks for. `hidden` must stay out of sight."""
    program = command.split(assignment.run)[0]
    if (program.startswith("/") or "/" not in program) and not shutil.which(program):
        raise UsageError(f"Cannot start '{program}': there is no such program on this machine.")
    reach, reasons = tuple(_reach_test(program, _named_paths(assignment))), list[str]()
    for level in STATEMENTS if assignment.isolation == "auto" else [assignment.isolation]:
        mounts = _mounts(assignment, [*hidden, *assignment.private]) if level == "bubblewrap" else ()
        if not (trouble := _try(level, mounts, reach)):
            return Isolation(level, " ".join([*reasons, *_exposure(level, assignment.private)]), mounts)
        reasons.append(f"Not {level}: {trouble.rstrip('.')}.")
    raise UsageError(f"The isolation that was asked for does not work here. {' '.join(reasons)}")
