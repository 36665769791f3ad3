"""Starting a server until it can be played, and learning its habits from launch to launch."""

import contextlib
import os
import re
import tempfile
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.process import command, platform, ports, served_files
from wirejudge.process.clock import MOMENT, START, Patience, own_deadlines
from wirejudge.process.confinement import Confinement
from wirejudge.process.server import Server
from wirejudge.spec.event import SERVER

FLOOD = 8 << 20
_IN_USE = re.compile(rb"address (already )?in use|EADDRINUSE|AddrInUse|BindException", re.IGNORECASE)
_TIME_WAIT = 70
_PAUSES = (0.2, 0.8, 1, 2, 2, 4, 4, 4)


@dataclass(frozen=True)
class Program:
    """What to start, and how."""

    command: str
    arguments: tuple[str, ...] = ()
    """What is appended to a command that has no placeholders."""
    parameters: tuple[str, ...] = ()
    """The placeholders that the values of a launch fill, in order."""
    needs_arguments: bool = False
    stdin: Callable[[Sequence[str]], bytes] | None = None
    subject: str = SERVER
    """Anything but a server is a client, and connects to us."""
    interactive: bool = False
    """It is used on a terminal."""
    folder: str | None = None
    server_port: int | None = None
    timeout_scale: float = 1.0
    confinement: Confinement = field(default_factory=Confinement)
    files: Mapping[str, bytes] = field(default_factory=dict)
    deadlines: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Habits:
    """What earlier launches showed. They change how we start and schedule a server, never a verdict."""

    port: int | None = None
    """The port of the first launch."""
    fixed: bool | None = None
    """Whether each launch takes the same port. Unknown until the second."""
    prints_port: bool = True
    only_port: bool = True
    opens_terminal: bool = False
    """It starts only with a controlling terminal."""
    opaque: bool = False
    """It drops its privileges, after which we cannot see which sockets are its own."""
    output: int = 0
    """The most that one launch has printed."""
    slow: bool = False
    """A shortened wait has run out where the full one did not."""

    def merged(self, other: "Habits") -> "Habits":
        output, slow = max(self.output, other.output), self.slow or other.slow
        return replace(other if self.fixed is None else self, output=output, slow=slow)


class StartFailure(Exception):
    def __init__(self, message: str, output: tuple[str, ...]) -> None:
        super().__init__(message)
        self.output = output


class Launcher:
    def __init__(self, program: Program, habits: Habits, *, alone: bool = True) -> None:
        self.program = program
        self.habits = replace(habits, port=program.server_port, fixed=True) if program.server_port else habits
        self.launches = 0
        self.on_fixedness: Callable[[Habits], None] = lambda habits: None
        """Called as soon as it is known whether the port is fixed, since other launches wait for that."""
        self._alone = alone
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._started_before = habits.port is not None
        self.offered: int | None = None
        """The port that the latest launch was given."""
        self.files = ""
        """The latest launch's copy of the protocol's files, as the server knows it."""

    @contextlib.contextmanager
    def start(self, args: Sequence[str]) -> Iterator[tuple[Server, ports.Address]]:
        """A server that listens, or a client that is to connect, whose whole tree is stopped afterwards."""
        if self.program.subject != SERVER:
            with ports.listening() as address, contextlib.ExitStack() as held:
                client = self._spawn(held, args, address.port, host=address.hosts[0])
                self.habits = replace(self.habits, port=address.port, fixed=False)
                yield client, address
            return
        for attempt, pause in enumerate((*_PAUSES, None)):
            with contextlib.ExitStack() as held:
                if self.habits.fixed or (attempt and self.habits.fixed is None):
                    held.enter_context(ports.fixed_port_lock())
                offered = self.offered = self._offer()
                controlling = self.habits.opens_terminal or (attempt > 0 and not self._started_before)
                is_known = self._started_before and (offered or not self.habits.opaque)
                open_before = ports.ANY_PORT if is_known else platform.open_ports()
                server = self._spawn(held, args, offered, controlling=controlling)
                try:
                    address = self._find_port(server, offered, open_before)
                except ports.NoPort as failure:
                    self._give_up_unless_port_is_taken(server, failure, attempt, last=pause is None)
                else:
                    self.habits = replace(
                        self.habits, opens_terminal=controlling, opaque=platform.opaque(server.tree.pids())
                    )
                    self._learn(address)
                    yield server, address
                    return
            self._await_port(pause or 0)

    def _words(self, values: Mapping[str, str]) -> list[str]:
        """A command that names the server's files finds its arguments there, so none are appended."""
        program = self.program
        appended = () if program.files and "files" in command.placeholders(program.command) else program.arguments
        return command.expand(program.command, appended, values, essential=program.needs_arguments)

    def passes(self, name: str) -> bool:
        """Whether the server is told the value of a placeholder."""
        given = command.placeholders(" ".join(self._words({})))
        return name in given or ("files" in given and served_files.uses(self.program.files, name))

    def _new_folder(self) -> tempfile.TemporaryDirectory[str]:
        """A confined server can write only inside its own folder."""
        bounds = self.program.confinement
        inside = self.program.folder if bounds.prefix or bounds.user else None
        return tempfile.TemporaryDirectory(None, "wirejudge-", inside, True)

    def _scratch_folder(self) -> str:
        """For the files of this launcher's servers."""
        bounds, self._scratch = self.program.confinement, self._scratch or self._new_folder()
        if bounds.user:
            os.chown(self._scratch.name, bounds.user, bounds.user, follow_symlinks=False)
        return bounds.path_to(self._scratch.name)

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()

    def _offer(self) -> int | None:
        if not self.passes("port"):
            return None
        return self.program.server_port or ports.free_port()

    def _spawn(
        self,
        held: contextlib.ExitStack,
        args: Sequence[str],
        port: int | None,
        *,
        controlling: bool = False,
        **more: str,
    ) -> Server:
        """`held` is to stop it, and then to remove its files."""
        program = self.program
        values = dict(zip(program.parameters, args, strict=True)) | {"port": str(port)} | more
        values |= {"scratch": self._scratch_folder()} if self.passes("scratch") else {}
        if program.files and self.passes("files"):
            folder = held.enter_context(self._new_folder())
            self.files = values["files"] = program.confinement.path_to(folder)
            served_files.lay_out(program.files, Path(folder), values, program.confinement.user)
        argv = self._words(values)
        self.launches += 1
        # A terminal passes a flood ten times slower than a pipe, and by now we can do without the print.
        terminal = not self._floods
        stdin = self.program.stdin(args) if self.program.stdin else None
        server = Server(
            argv,
            self.program.folder,
            self.program.timeout_scale,
            self.program.confinement,
            alone=self._alone,
            terminal=terminal,
            controlling=controlling,
            interactive=program.interactive,
            stdin=stdin,
            subject=self.program.subject,
        )
        held.callback(self._stop, server)
        server.clock.deadlines = own_deadlines(program.deadlines)
        return server

    @property
    def _floods(self) -> bool:
        return self.habits.output > FLOOD and self.habits.only_port

    def _find_port(self, server: Server, offered: int | None, open_before: Container[int]) -> ports.Address:
        patience = START
        if not self.habits.prints_port or (
            offered and (self.program.files or "{port}" in " ".join(self.program.arguments))
        ):
            patience = Patience(0, 0)
        elif self._floods:
            patience = replace(MOMENT, cpu=START.cpu)
        if self.program.server_port:
            return ports.find_named_port(server, self.program.server_port, patience)
        return ports.find_own_port(server, offered, patience, open_before)

    def _learn(self, address: ports.Address) -> None:
        if not self._started_before:
            self.habits = replace(self.habits, port=address.port, prints_port=address.printed, only_port=address.only)
        elif self.habits.fixed is None:
            self.habits = replace(self.habits, fixed=address.port == self.habits.port)
            self.on_fixedness(self.habits)
        self._started_before = True

    def _stop(self, server: Server) -> None:
        self.habits = replace(self.habits, output=max(self.habits.output, server.output.size))
        # Behind a named port there may be a container, which only a graceful stop takes along.
        server.stop(grace=5 if self.program.server_port else 0)

    def _give_up_unless_port_is_taken(self, server: Server, failure: ports.NoPort, attempt: int, *, last: bool) -> None:
        output = server.output.excerpt()
        if _IN_USE.search(server.output.kept()):
            if last:
                raise UsageError(
                    "The server's port is held by another program, so it cannot be judged. Stop that "
                    "program, or let the server take any free port. It said:\n" + "\n".join(output)
                )
        # A server may die silently of a taken port, or for lack of a terminal. So a quick death gets two more chances.
        elif attempt >= 2 or not server.gone:
            raise StartFailure(str(failure), output)

    def _await_port(self, pause: float) -> None:
        """Wait out another holder of the port, or the minute for which TCP reserves it after a close."""
        time.sleep(pause)
        port, deadline = self.habits.port, time.monotonic() + _TIME_WAIT
        while port and self.habits.fixed is not False and time.monotonic() < deadline:
            if platform.can_bind(port) or platform.anyone_on(port):
                break
            time.sleep(0.5)
