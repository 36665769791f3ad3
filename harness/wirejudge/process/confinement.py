"""The bounds within which someone else's code runs."""

import contextlib
import os
import re
import resource
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import psutil

from wirejudge.process.tree import Tree

_PLATFORM_SECRET = re.compile(r"SID|REC|GH_TOKEN|(GITHUB|ACTIONS)_\w+|CI_\w*(TOKEN|PASSWORD|JWT|REPOSITORY_URL)\w*")


@dataclass(frozen=True)
class Confinement:
    prefix: tuple[str, ...] = ()
    """A command that runs the server's inside a sandbox."""
    user: int | None = None
    environment: Mapping[str, str] | None = None
    """None for our own, less what would let a server post a grade or command a CI runner."""
    memory_mb: int | None = None
    processes: int | None = None
    file_mb: int | None = None
    moved: tuple[str, str] | None = None
    """A folder, and where the sandbox shows it."""

    def path_to(self, path: str) -> str:
        """As the confined program must write it."""
        return os.path.join(self.moved[1], os.path.relpath(path, self.moved[0])) if self.moved else path  # noqa: PTH118

    def variables(self) -> Mapping[str, str]:
        if self.environment is not None:
            return self.environment
        return {name: value for name, value in os.environ.items() if not _PLATFORM_SECRET.fullmatch(name)}

    def popen_options(self, first: Callable[[], None] | None = None) -> dict[str, Any]:
        """`first` is called in the new process, before its program starts."""
        steps = [step for step in (first, self._set_limits if self.file_mb else None) if step]
        options: dict[str, Any] = {"preexec_fn": lambda: [step() for step in steps]} if steps else {}
        return options | ({"user": self.user, "group": self.user, "extra_groups": []} if self.user else {})

    def enter(self) -> None:
        """The same bounds, for a new process that subprocess has not made."""
        if self.user:
            os.setgroups([])
            os.setgid(self.user)
            os.setuid(self.user)
        if self.file_mb:
            self._set_limits()

    def _set_limits(self) -> None:
        # No limit on address space: a JVM reserves gigabytes that it never touches.
        limits = {resource.RLIMIT_FSIZE: (self.file_mb or 0) << 20, resource.RLIMIT_CORE: 0}
        if self.user and self.processes:  # it counts per user, so it is safe only for a user of our own
            limits[resource.RLIMIT_NPROC] = 8 * self.processes
        for kind, limit in limits.items():
            with contextlib.suppress(ValueError, OSError):  # the present limit is lower
                resource.setrlimit(kind, (limit, limit))


class Watchdog:
    """Stops a tree that takes too much memory or too many processes. It looks whenever we wait."""

    def __init__(self, tree: Tree, confinement: Confinement) -> None:
        self._tree, self._bounds = tree, confinement
        self._looked = time.monotonic()
        self.complaint: str | None = None

    def look(self) -> None:
        bounds = self._bounds
        if not (bounds.memory_mb or bounds.processes) or time.monotonic() - self._looked < 0.05:
            return
        memory = threads = 0
        for pid in self._tree.pids():
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                memory += process.memory_info().rss
                threads += process.num_threads()
        if bounds.memory_mb and memory > bounds.memory_mb << 20 and self._own_memory() > bounds.memory_mb << 20:
            self.complaint = f"was stopped for using more than {bounds.memory_mb:,} MB of memory"
        elif bounds.processes and threads > bounds.processes:
            self.complaint = f"was stopped for having more than {bounds.processes:,} processes and threads"
        if self.complaint:
            self._tree.stop()
        self._looked = time.monotonic()

    def _own_memory(self) -> int:
        """With shared pages counted once, as a server may fork for each client. This is slower to find."""
        total = 0
        for pid in self._tree.pids():
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                try:
                    info = process.memory_full_info()
                    total += getattr(info, "pss", info.uss)
                except psutil.AccessDenied:
                    total += process.memory_info().rss
        return total
