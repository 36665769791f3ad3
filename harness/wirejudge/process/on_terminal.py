"""A program that a person would use, started on a terminal of its own with pexpect."""

import contextlib
import errno
import os
import shutil
import signal
import termios
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wirejudge.process import platform
from wirejudge.process.confinement import Confinement

ROWS, COLUMNS = 50, 160
_KIND = "linux"
"""The terminal that pyte emulates. For an xterm, curses writes codes that pyte does not know."""
_LOCAL_MODES = 3


def _require(name: str, folder: str | None, environment: Mapping[str, str]) -> None:
    place = str(Path(folder or "", name).absolute()) if "/" in name else name
    if not shutil.which(place, path=environment.get("PATH")):
        raise OSError(errno.EACCES if "/" in name and Path(place).exists() else errno.ENOENT, "")


class OnTerminal:
    """The terminal echoes only Enter, so that nothing typed can be taken for something that the program shows."""

    def __init__(
        self, argv: Sequence[str], folder: str | None, environment: Mapping[str, str], confinement: Confinement
    ) -> None:
        import pexpect

        def prepare() -> None:
            for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and would pass that on
                signal.signal(number, signal.SIG_DFL)
            confinement.enter()

        _require(argv[0], folder, environment)
        spawn: Any = pexpect.spawn  # its stubs lack ptyproc
        self._child = spawn(
            "/usr/bin/env",  # pexpect itself would look for the program from our folder, and as our user
            list(argv),
            cwd=folder,
            env={**environment, "TERM": _KIND, "LINES": str(ROWS), "COLUMNS": str(COLUMNS)},
            dimensions=(ROWS, COLUMNS),
            echo=False,
            ignore_sighup=True,  # a hang-up at its exit would hide that it leaves children behind
            preexec_fn=prepare,
        )
        self._child.delaybeforesend, self._child.ptyproc.delayafterclose = None, 0
        self.pid: int = self._child.pid
        self.descriptor = os.dup(self._child.child_fd)
        """For reading what it writes. The reader closes it."""

    def poll(self) -> int | None:
        """As for subprocess: its exit status, or minus the signal that ended it."""
        if self._child.isalive():
            return None
        return -int(self._child.signalstatus) if self._child.signalstatus else int(self._child.exitstatus)

    @property
    def reads_keys(self) -> bool:
        """It gets each key as it is pressed, as a line editor does, and not whole lines."""
        with contextlib.suppress(termios.error):
            return not termios.tcgetattr(self._child.child_fd)[_LOCAL_MODES] & termios.ICANON
        return False

    @property
    def has_unread_input(self) -> bool:
        return platform.unread_input(self._child.child_fd) > 0

    def press(self, keys: str) -> None:
        """What a full or closed terminal does not take is lost, as it is for a person."""
        with contextlib.suppress(OSError, termios.error):
            modes = termios.tcgetattr(self._child.child_fd)
            wanted = modes[_LOCAL_MODES] & ~termios.ECHO | termios.ECHONL
            if modes[_LOCAL_MODES] & termios.ICANON and modes[_LOCAL_MODES] != wanted:
                modes[_LOCAL_MODES] = wanted
                termios.tcsetattr(self._child.child_fd, termios.TCSANOW, modes)
            self._child.send(keys.encode())

    def close(self) -> None:
        self._child.close()
