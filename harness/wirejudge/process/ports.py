"""Finding a server's port without connecting to it: every connection is a player."""

import contextlib
import fcntl
import os
import re
import socket
import tempfile
import time
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.process import platform
from wirejudge.process.clock import START, Patience
from wirejudge.process.output import HEAD, TAIL
from wirejudge.process.platform import Listener
from wirejudge.process.server import Server
from wirejudge.text import from_wire, without_terminal_codes

_DEBUGGER = re.compile(r"(Listening for transport dt_socket|Debugger listening on).*")
ANY_PORT = range(1 << 16)
_LOOPBACK = {"0.0.0.0": ["127.0.0.1"], "::": ["::1", "127.0.0.1"]}


class NoPort(Exception):
    """The server cannot be played. The message says why."""


@dataclass(frozen=True)
class Address:
    hosts: tuple[str, ...]
    """To be tried in turn: a wildcard socket may or may not take both IP versions."""
    port: int
    printed: bool
    only: bool = True
    """The server listens nowhere else."""
    door: socket.socket | None = None
    """Our own listening socket, if it is a client that is judged."""


def _hosts(listeners: Iterable[Listener], port: int) -> tuple[str, ...]:
    bound = sorted(listener.host.removeprefix("::ffff:") for listener in listeners if listener.port == port)
    return tuple(dict.fromkeys(host for name in bound for host in _LOOPBACK.get(name, [name])))


class _Search:
    """Looks at what a starting server listens on and has printed, though not more often than is useful."""

    def __init__(
        self, server: Server, *, silent: bool, offered: int | None = None, open_before: Container[int] = ANY_PORT
    ) -> None:
        self.server, self.silent, self._offered, self._open_before = server, silent, offered, open_before
        self.listeners: set[Listener] = set()
        self.printed: list[int] = []
        self._looked = time.monotonic()
        self._size = 0

    @property
    def ports(self) -> list[int]:
        return sorted({listener.port for listener in self.listeners})

    def look(self) -> None:
        size = self.server.output.size
        news = size - self._size >= (1 if size < TAIL // 64 else TAIL // 2)
        # Output is the likeliest sign of a port.
        if not news and time.monotonic() - self._looked < (0.02 if size or self.silent else 0.1):
            return
        self._looked, self._size = time.monotonic(), size
        pids = self.server.tree.pids()
        self.listeners = platform.listeners(pids) or (self._hidden() if platform.opaque(pids) else set())
        if self.listeners:
            kept = self.server.output.kept()
            self.printed = [port for port in self.ports if b"%d" % port in kept and _names(kept, port)]

    def _hidden(self) -> set[Listener]:
        """Its sockets cannot be seen, so take the port that it was given, or a new one that it has printed."""
        new = (port for port in platform.open_ports() if port not in self._open_before)
        ports = [self._offered] if self._offered else [port for port in new if _names(self.server.output.kept(), port)]
        return {listener for port in ports for listener in platform.anyone_on(port)}


def _names(output: bytes, port: int) -> bool:
    text = _DEBUGGER.sub("", without_terminal_codes(from_wire(output)))
    return re.search(rf"(?<!\d){port}(?!\d)", text) is not None


def find_own_port(
    server: Server, offered: int | None, print_patience: Patience, open_before: Container[int]
) -> Address:
    """A port of the server's own tree: the one that we offered or it printed, else the only one."""
    search = _Search(server, silent=not print_patience.idle, offered=offered, open_before=open_before)

    def listens() -> bool:
        search.look()
        return bool(search.listeners) or server.gone

    def has_printed() -> bool:
        search.look()
        return bool(search.printed) or server.gone

    reason = server.clock.until(listens, START)
    if search.listeners and print_patience.idle:
        server.clock.until(has_printed, print_patience)
    ports = [port for port in search.ports if port == offered] or search.printed or search.ports
    if server.gone or not ports:
        raise _never_listened(server, reason, open_before)
    if len(ports) > 1:
        raise NoPort(
            f"The server listens on ports {', '.join(map(str, ports))}, and its output does not single one "
            "out. Print just the game's port, or name it with --server-port."
        )
    port = ports[0]
    return Address(_hosts(search.listeners, port), port, port in search.printed, len(search.ports) == 1)


def find_named_port(server: Server, port: int, print_patience: Patience) -> Address:
    """The port that the user named. A forwarder may own it, and may listen before the server does."""
    search = _Search(server, silent=not print_patience.idle)

    def has_printed() -> bool:
        search.look()
        output = server.output.kept()
        if search.listeners:
            return bool(search.printed) or _names(output, port)
        # Behind a forwarder the server prints a port that we cannot know.
        text = without_terminal_codes(from_wire(output))
        return _names(output, port) or bool(re.search(r"(?<![\d.])\d{4,5}(?![\d.]\d|\d)", text))

    reason = server.clock.until(lambda: platform.anyone_on(port) or server.gone, START)
    if print_patience.idle and not reason:
        server.clock.until(lambda: has_printed() or server.gone, print_patience)
    elif not reason:
        server.clock.until(lambda: has_printed() or search.listeners, Patience(2, START.cpu))
    listeners = platform.anyone_on(port)
    if server.gone or not listeners:
        raise _never_listened(server, reason, ANY_PORT, f"port {port}")
    return Address(_hosts(listeners, port), port, has_printed())


def _never_listened(server: Server, reason: str | None, open_before: Container[int], where: str = "any port") -> NoPort:
    """Raises UsageError if the server may well have listened, where we cannot or may not look."""
    server.clock.pump()
    if not server.gone and not platform.sees_listeners():
        raise UsageError(
            "This system does not tell on which ports a process listens, so no server can be found. Judge on "
            "another one, such as WSL 2 in place of WSL 1, or give the server's port with --server-port."
        )
    foreign = platform.open_ports() - {listener.port for listener in platform.listeners(server.tree.pids())}
    port = next((port for port in foreign if port >= 1024 and _names(server.output.kept(HEAD), port)), None)
    advice = ""
    if port and not server.status:
        advice = (
            f" Port {port}, which it printed, is open in a process that the command did not start. A build tool's "
            "daemon does that: give Gradle --no-daemon, or start the built server directly."
        )
        if port not in open_before:
            raise UsageError(f"The server cannot be judged.{advice}")
    elif "idle" in (reason or ""):
        advice = " If its launcher first waits for something, such as a lock, allow for that with --timeout-scale 5."
    if server.gone:
        return NoPort(f"The server {server.ending()} before any client had connected.{advice}")
    return NoPort(f"The server never listened on {where}: {reason or 'it closed its socket again'}.{advice}")


@contextlib.contextmanager
def listening() -> Iterator[Address]:
    """A port of ours on loopback, for a client to connect to."""
    with socket.create_server(("127.0.0.1", 0)) as door:
        door.setblocking(False)
        host, port = door.getsockname()
        yield Address((host,), port, printed=False, door=door)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
    return port


@contextlib.contextmanager
def fixed_port_lock() -> Iterator[None]:
    """Take turns with all of this user's runs whose servers have a fixed port."""
    path = Path(tempfile.gettempdir(), f"wirejudge-{os.getuid()}-ports.lock")
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
