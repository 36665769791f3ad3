"""A server that the user has started, for instance under a debugger. We know nothing but its address."""

import contextlib
import os
import shlex
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from wirejudge.errors import Untestable
from wirejudge.files import write_atomically
from wirejudge.process import command, served_files
from wirejudge.process.clock import Clock
from wirejudge.process.launcher import Habits, Launcher, Program
from wirejudge.process.output import Output
from wirejudge.process.ports import Address
from wirejudge.process.server import Attendant, Server
from wirejudge.process.tree import Tree
from wirejudge.text import from_wire


class _NoProcesses(Tree):
    """So every wait goes by the wall clock, and nothing can be signalled."""

    def pids(self) -> list[int]:
        return []

    def rests(self) -> bool:
        return False


class _Attached(Server):
    def __init__(self, attendant: Attendant, scale: float) -> None:
        self.began, self.attendant, self.tree = time.monotonic(), attendant, _NoProcesses()
        silent, self._never_written = os.pipe()
        self.output = Output(silent)
        self.clock = Clock(self.tree, self.output, scale, lambda: None, "server")

    @property
    def status(self) -> None:
        return None

    def stop(self, grace: float) -> None:
        self.clock.close()
        self.output.close()
        os.close(self._never_written)


class AttachedLauncher(Launcher):
    """It starts nothing, but says how the server should have been started. What that needs is written to `out`."""

    def __init__(self, program: Program, address: Address, attendant: Attendant, out: Path) -> None:
        super().__init__(program, Habits())
        self._address, self._attendant, self._out = address, attendant, out

    @contextlib.contextmanager
    def start(self, args: Sequence[str]) -> Iterator[tuple[Server, Address]]:
        if self.launches:
            raise Untestable("From here on the game needs a fresh server, which only --server-cmd can give it.")
        self.launches += 1
        self._attendant.tell(f"The server must be freshly started, with {self._needs(args)}")
        server = _Attached(self._attendant, self.program.timeout_scale)
        try:
            yield server, self._address
        finally:
            server.stop(0)

    def _needs(self, args: Sequence[str]) -> str:
        program = self.program
        values = dict(zip(program.parameters, args, strict=True)) | {"port": str(self._address.port), "scratch": "."}
        if program.files:
            self.files = values["files"] = str((self._out / "files").absolute())
            Path(self.files).mkdir(parents=True, exist_ok=True)
            served_files.lay_out(program.files, Path(self.files), values, None)
        words = command.expand("server", program.arguments, values)[1:]
        if program.stdin and (given := program.stdin(args)):
            write_atomically(self._out / "stdin.txt", from_wire(given))
            return f"these arguments and input: {shlex.join(words)} < {shlex.quote(str(self._out / 'stdin.txt'))}"
        return f"these arguments: {shlex.join(words)}" if words else "no arguments."

    def passes(self, name: str) -> bool:
        return name in command.placeholders(" ".join(self.program.arguments))
