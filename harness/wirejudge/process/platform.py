"""All that differs between operating systems.

psutil answers every question here on any system. Linux has its own answers too, read from /proc, since
they see single threads and cost a tenth as much, and they are asked for many times a second.
"""

import contextlib
import ctypes
import fcntl
import itertools
import math
import os
import resource
import socket
import sys
import termios
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from wirejudge.errors import UsageError

PROC = sys.platform == "linux" and Path(f"/proc/self/task/{os.getpid()}/children").exists()
HOLD_BACK: int = getattr(socket, "MSG_MORE", 0)
"""A flag for `send`: let the bytes wait for the next send or the close."""
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_TICKS = os.sysconf("SC_CLK_TCK")
_orphan_signal = 0
_FEWEST_FILES = 256
_PAGE = 4096
_KEPT_OPEN = 200
_LISTEN = b"0A"
_ROWS_BEYOND = 20


class Thread(NamedTuple):
    id: int
    runnable: bool
    """Or stopped, which says nothing about the program either."""
    cpu: float


@dataclass(frozen=True)
class Listener:
    host: str
    port: int


def _read(path: str) -> bytes:
    """A file of /proc or /sys, which is empty if its subject is gone."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        data = os.read(descriptor, _PAGE)
        while len(data) > _PAGE // 2 and (more := os.read(descriptor, _PAGE)):  # most take one read
            data += more
        return data
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - a hot path
    except OSError:
        return []


def children(pid: int) -> list[int]:
    if PROC:
        tasks = f"/proc/{pid}/task"
        listed = (child for task in _names(tasks) for child in _read(f"{tasks}/{task}/children").split())
        return [int(child) for child in listed if not _is_thread(child)]
    try:
        return [child.pid for child in psutil.Process(pid).children()]
    except psutil.Error:
        return []


def _is_thread(number: bytes) -> bool:
    """gVisor lists a child's threads as children too."""
    status = _read(f"/proc/{int(number)}/status")
    return b"\nTgid:" in status and b"\nTgid:\t%s\n" % number not in status


def threads(pid: int) -> Iterator[Thread]:
    """The living threads of a process. Where they cannot be seen, the process counts as one."""
    if PROC:
        for task in _names(f"/proc/{pid}/task"):
            fields = _read(f"/proc/{pid}/task/{task}/stat").rpartition(b")")[2].split(None, 13)
            if fields and fields[0] not in b"ZX":
                yield Thread(int(task), fields[0] in b"RDTt", (int(fields[11]) + int(fields[12])) / _TICKS)
        return
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            # macOS calls every living process "running", so there only its CPU time tells.
            runnable = sys.platform != "darwin" and process.status() == psutil.STATUS_RUNNING
            yield Thread(pid, runnable, sum(process.cpu_times()[:2]))


class Runnable:
    """Whether any thread of some processes can run. Asked so often that the files are kept open."""

    def __init__(self) -> None:
        self._open: dict[str, int] = {}

    def __call__(self, pids: Iterable[int]) -> bool:
        if not PROC:
            return any(thread.runnable for pid in pids for thread in threads(pid))
        return any(
            self._can_run(f"/proc/{pid}/task/{task}/stat") for pid in pids for task in _names(f"/proc/{pid}/task")
        )

    def _can_run(self, path: str) -> bool:
        if len(self._open) > _KEPT_OPEN:
            self.close()
        try:
            if path not in self._open:
                self._open[path] = os.open(path, os.O_RDONLY)
            return os.pread(self._open[path], 128, 0).rpartition(b") ")[2][:1] in (b"R", b"D")
        except OSError:
            return False

    def close(self) -> None:
        while self._open:
            os.close(self._open.popitem()[1])


def cpu_nanoseconds(pid: int) -> int | None:
    """The exact CPU time of a whole process, where one cheap call gives it."""
    if PROC:
        with contextlib.suppress(OSError):
            return time.clock_gettime_ns((~pid << 3) | 2)  # as clock_getcpuclockid makes it
    return None


def listeners(pids: Iterable[int]) -> set[Listener]:
    """The TCP sockets on which these processes listen."""
    found: set[Listener] = set()
    if PROC:
        sockets = set()
        for pid in pids:
            with _as_owner_of(pid):
                for descriptor in _names(f"/proc/{pid}/fd"):
                    with contextlib.suppress(OSError):
                        sockets.add(os.readlink(f"/proc/{pid}/fd/{descriptor}"))  # noqa: PTH115
        if any(name.startswith("socket:") for name in sockets):
            for whole in (False, True):
                found = found or {each for inode, each in _listening(whole) if f"socket:[{inode}]" in sockets}
        return found
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            connections = psutil.Process(pid).net_connections("tcp")
            found |= {Listener(*c.laddr) for c in connections if c.status == psutil.CONN_LISTEN}
    return found


def opaque(pids: Iterable[int]) -> bool:
    """Whether one of them hides its descriptors, as a process does that has changed its user."""
    for pid in pids if PROC else ():
        with _as_owner_of(pid):
            try:
                next(map(os.readlink, Path(f"/proc/{pid}/fd").iterdir()), None)
            except PermissionError:
                return True
            except OSError:
                continue
    return False


@contextlib.contextmanager
def _as_owner_of(pid: int) -> Iterator[None]:
    """In a container root may not look at another user's descriptors, but it may be that user for a moment."""
    user, group = os.geteuid(), os.getegid()
    try:
        with contextlib.suppress(OSError):
            if user == 0 and (owner := Path(f"/proc/{pid}").stat()).st_uid:
                os.setegid(owner.st_gid)
                os.seteuid(owner.st_uid)
        yield
    finally:
        if os.getegid() != group:
            os.seteuid(user)
            os.setegid(group)
            _prctl(_PR_SET_PDEATHSIG, _orphan_signal)  # a change of user clears it


def _listening(whole: bool) -> Iterator[tuple[int, Listener]]:
    """Linux lists the listeners first, and thousands of closed sockets may follow. gVisor keeps no order."""
    for table, family in (("tcp", socket.AF_INET), ("tcp6", socket.AF_INET6)):
        with contextlib.suppress(OSError), Path("/proc/net", table).open("rb") as file:
            rows = map(bytes.split, itertools.islice(file, 1, None))
            first = list(itertools.takewhile(lambda fields: fields[3] == _LISTEN, rows))
            rest = rows if whole else itertools.islice(rows, _ROWS_BEYOND)
            for fields in (*first, *(fields for fields in rest if fields[3] == _LISTEN)):
                address, port = fields[1].split(b":")
                words = (int(address[at : at + 8], 16) for at in range(0, len(address), 8))
                host = socket.inet_ntop(family, b"".join(word.to_bytes(4, sys.byteorder) for word in words))
                yield int(fields[9]), Listener(host, int(port, 16))


def open_ports() -> set[int]:
    """All on which anyone listens, as far as /proc tells."""
    return {listener.port for _, listener in _listening(whole=True)} if PROC else set()


def sees_listeners() -> bool:
    """Whether this system tells who listens. WSL 1 does not."""
    with socket.create_server(("127.0.0.1", 0)) as own:
        return own.getsockname()[1] in {listener.port for listener in listeners([os.getpid()])}


def anyone_on(port: int) -> set[Listener]:
    """Who listens on a port, whichever process it is."""
    if PROC and (found := {listener for _, listener in _listening(whole=True) if listener.port == port}):
        return found
    if PROC and sees_listeners():
        return set()
    return set() if can_bind(port, reuse=sys.platform == "linux") else {Listener("0.0.0.0", port)}


def can_bind(port: int, *, reuse: bool = False) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, reuse)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def adopt_orphans() -> None:
    """Become the parent of every descendant whose own parent ends, so that none can slip away."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def signal_when_orphaned(signal_number: int) -> None:
    global _orphan_signal
    _orphan_signal = signal_number
    _prctl(_PR_SET_PDEATHSIG, signal_number)


def acknowledge_now(connection: socket.socket) -> None:
    """Spare the server Nagle's delay. The kernel forgets this option, so it is set after each use."""
    if hasattr(socket, "TCP_QUICKACK"):
        with contextlib.suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def widen_pipe(descriptor: int) -> None:
    if hasattr(fcntl, "F_SETPIPE_SZ"):
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)


def lift_limits() -> None:
    """Raise our soft limits, and so the servers', as far as we may. Raises UsageError if too few files can be open."""
    for kind in (resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC, resource.RLIMIT_AS, resource.RLIMIT_DATA):
        soft, hard = resource.getrlimit(kind)
        # Some programs close every possible descriptor, or keep a table of them, so that limit stays modest.
        wanted = max(soft, min(hard % sys.maxsize, 4096)) if kind == resource.RLIMIT_NOFILE else hard
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (wanted, hard))
    if 0 <= (files := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < _FEWEST_FILES:
        raise UsageError(
            f"A process may have only {files} open files here, and a crowded game needs {_FEWEST_FILES}. "
            "Raise the limit, as with: ulimit -n 1024"
        )


def cores() -> int:
    """How many cores we may really use, which in a container is fewer than the machine has."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _read("/sys/fs/cgroup/cpu.max").split() or [
        _read(f"/sys/fs/cgroup/cpu/cpu.cfs_{name}_us").strip() for name in ("quota", "period")
    ]
    return min(allowed, math.ceil(int(quota[0]) / int(quota[1]))) if quota[0].isdigit() else allowed


def unread_input(terminal: int) -> int:
    """How many typed bytes wait at the other end of a pseudo-terminal. 0 where the system does not tell."""
    open_other_end = 0x5441  # TIOCGPTPEER
    with contextlib.suppress(OSError):
        if sys.platform == "linux":
            other = fcntl.ioctl(terminal, open_other_end, os.O_RDONLY | os.O_NOCTTY)
            with os.fdopen(other, "rb", buffering=0) as end:
                return int.from_bytes(fcntl.ioctl(end, termios.FIONREAD, bytes(4)), sys.byteorder)
    return 0
