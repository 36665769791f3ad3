"""One running server, or client."""

import errno
import fcntl
import os
import signal
import subprocess
import tempfile
import termios
import time
import tty
from collections.abc import Mapping, Sequence
from typing import Protocol

from wirejudge.errors import UsageError
from wirejudge.process import platform
from wirejudge.process.clock import Clock
from wirejudge.process.confinement import Confinement, Watchdog
from wirejudge.process.guard import Guard
from wirejudge.process.on_terminal import OnTerminal
from wirejudge.process.output import Output
from wirejudge.process.tree import MARK, Tree
from wirejudge.spec.event import SERVER

_CAUSES = {
    errno.ENOENT: "there is no such program (or, if it is a script, no such interpreter as its #! line names)",
    errno.EACCES: "it is not an executable file. Try chmod +x, or name its interpreter first",
    errno.ENOEXEC: "it is not a program for this machine. A script needs a #! line",
}
STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


def _take_terminal() -> None:
    """A hang-up at the server's exit would end its children, and hide that they were left behind."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    fcntl.ioctl(1, termios.TIOCSCTTY, 0)


class CannotRun(UsageError):
    """The command itself could not be started."""


class Attendant(Protocol):
    """The user of a server that they started themselves."""

    def tell(self, text: str) -> None: ...

    def announce(self, step: str) -> None:
        """A step of a transcript is about to be taken."""

    def gives_up(self, awaited: str, began: float) -> str | None:
        """Asked again and again once a wait has run out. Returns the reason to stop waiting, if there is one."""


class _Piped:
    """A process whose output goes to a pseudo-terminal, or with `terminal` false to a pipe.

    On a terminal C and Python flush each line, so a port that is printed arrives. Only for a launcher that opens
    /dev/tty is it also the session's controlling terminal, since that slows the launch.
    """

    def __init__(
        self,
        argv: Sequence[str],
        folder: str | None,
        environment: Mapping[str, str],
        confinement: Confinement,
        terminal: bool,
        controlling: bool,
        stdin: bytes | None,
    ) -> None:
        self.descriptor, theirs = os.openpty() if terminal else os.pipe()
        if terminal:
            tty.setraw(theirs, termios.TCSANOW)  # the usual TCSAFLUSH is unknown to older gVisors
        else:
            platform.widen_pipe(self.descriptor)
        given, self._keyboard = os.pipe()  # kept open: a server may wait on its input, or stop at its end
        if stdin is not None:
            with tempfile.TemporaryFile(buffering=0) as file:  # a pipe would have to be fed while we wait
                file.write(stdin)
                file.seek(0)
                os.dup2(file.fileno(), given, inheritable=False)
        try:
            process = subprocess.Popen(
                argv,
                stdin=theirs if terminal and stdin is None else given,
                stdout=theirs,
                stderr=theirs,
                cwd=folder,
                env=environment,
                start_new_session=True,
                **confinement.popen_options(_take_terminal if terminal and controlling else None),
            )
        except OSError:
            os.close(self.descriptor)
            self.close()
            raise
        finally:
            os.close(theirs)
            os.close(given)
        self.pid, self.poll = process.pid, process.poll

    def close(self) -> None:
        os.close(self._keyboard)


class Server:
    """A process in a session of its own, with all that it starts."""

    attendant: Attendant | None = None
    """There is one if it was the user who started it. Then we see neither its output nor its exit."""
    keyboard: OnTerminal | None = None
    """For an `interactive` program, its terminal."""

    def __init__(
        self,
        argv: Sequence[str],
        folder: str | None,
        scale: float,
        confinement: Confinement,
        *,
        alone: bool,
        terminal: bool = True,
        controlling: bool = False,
        interactive: bool = False,
        stdin: bytes | None = None,
        subject: str = SERVER,
    ) -> None:
        """`alone` says that this process has no other children."""
        self.began = time.monotonic()
        platform.adopt_orphans()
        mark = os.urandom(8).hex()
        self._guard = None if alone else Guard(mark)
        launch = [*confinement.prefix, *argv], folder, {**confinement.variables(), MARK: mark}, confinement
        try:
            self.keyboard = OnTerminal(*launch) if interactive else None
            self._process = self.keyboard or _Piped(*launch, terminal, controlling, stdin)
        except OSError as error:
            if self._guard:
                self._guard.dismiss()
            cause = _CAUSES.get(error.errno or 0, error.strerror)
            raise CannotRun(f"Cannot start '{argv[0]}': {cause}.") from None
        self.tree = Tree(self._process.pid, None if alone else mark)
        if self._guard:
            self._guard.watch(self._process.pid)
        self.output = Output(self._process.descriptor)
        self._watchdog = Watchdog(self.tree, confinement)
        self.clock = Clock(self.tree, self.output, scale, self._watchdog.look, subject)

    @property
    def status(self) -> int | None:
        """The exit status of the process that we started, once it has one."""
        return self._process.poll()

    @property
    def gone(self) -> bool:
        return self.status is not None and not self.tree.living()

    def ending(self) -> str:
        """How it ended, as the rest of a sentence about the server."""
        status = self.status or 0
        if self._watchdog.complaint:
            return self._watchdog.complaint
        if status >= 0:
            return f"exited with status {status}"
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"

    def stop(self, grace: float) -> None:
        """End the whole tree. Not even a second Ctrl-C interrupts that."""
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self.tree.stop(grace)
            if self._guard:
                self._guard.dismiss()
            self._process.poll()
            self.clock.close()
            self.output.close()
            self._process.close()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
