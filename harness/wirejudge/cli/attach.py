"""`wirejudge check --attach`: one game on a server that the user has started."""

import select
import socket
import sys
import time
from pathlib import Path

from wirejudge.cli import screen
from wirejudge.cli.options import parse_address
from wirejudge.errors import UsageError
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.process.attached import AttachedLauncher
from wirejudge.process.ports import Address
from wirejudge.reports import failure
from wirejudge.results import Verdict
from wirejudge.run.checking import Task, run_task
from wirejudge.run.job import Job
from wirejudge.run.schedule import checks_of, counted
from wirejudge.text import clip, printable
from wirejudge.wire.sessions import Sessions

DEADLINE = 10
"""The seconds for each reply, where nobody is at a terminal."""
_QUIETLY = 1


def _resolved(host: str, port: int) -> Address:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"The host '{host}' cannot be found: {error}.") from None
    return Address(tuple(sorted({str(each[4][0]) for each in found})), port, printed=True)


class _User:
    def __init__(self, scale: float, *, stepping: bool) -> None:
        self._deadline, self._stepping = DEADLINE * scale, stepping
        self._is_present = sys.stdin.isatty() and sys.stdout.isatty()
        self._told_of = 0.0
        if stepping and not self._is_present:
            raise UsageError("--step needs a terminal.")

    def tell(self, text: str) -> None:
        screen.show([(printable(text), "yellow")])

    def announce(self, step: str) -> None:
        if self._is_present:
            print(f"  {printable(clip(step, 200))}", end="   [Enter] " if self._stepping else "\n", flush=True)
        if self._stepping and not sys.stdin.readline():
            self._stepping = False

    def gives_up(self, awaited: str, began: float) -> str | None:
        waited = time.monotonic() - began
        if not self._is_present:
            return f"the deadline of {self._deadline:g} s passed" if waited >= self._deadline else None
        if waited >= _QUIETLY and self._told_of != began:
            self._told_of = began
            self.tell(f"Waiting for {clip(awaited, 200)}. Press Enter to stop waiting.")
        if self._told_of == began and select.select([sys.stdin], [], [], 0)[0]:
            sys.stdin.readline()
            return "you stopped waiting"
        return None


def play_attached(job: Job, address: str, *, stepping: bool) -> int:
    """Returns the exit status."""
    suite, checks = job.suite, counted(job, checks_of(job))
    if suite.judges_client:
        raise UsageError("--attach is for a server. A client connects to the judge, which has to start it.")
    if len(checks) != 1 or checks[0].hidden:
        raise UsageError("--attach plays one game, as each needs a fresh server. Name one transcript, or one check.")
    user = _User(job.timeout_scale, stepping=stepping)
    launcher = AttachedLauncher(job.program, _resolved(*parse_address(address)), user, Path(job.out or ""))
    report = run_task(Task(checks[0]), Sessions(suite, {**suite.settings, **job.settings}, launcher), Knowledge())
    result = report.result
    if result.verdict is Verdict.ERROR:
        raise UsageError(result.note)
    if result.verdict is Verdict.SKIPPED:
        raise UsageError(f"No fault so far, but no verdict. {result.note}")
    findings = [*result.findings, *filter(None, [report.failed.finding if report.failed else None])]
    for finding in findings:
        rule = suite.rule(finding.rule or result.rule)
        head = f"FAIL {rule.id}  {rule.title}" if rule else f"FAIL {result.id}  {result.title}"
        hint = failure.hint(finding, rule)
        lines = failure.evidence(finding) + ["", f"Hint: {hint}"] * bool(hint)
        screen.show([("", ""), (head, "red"), ("", ""), *((f"  {line}".rstrip(), "") for line in lines)])
    verdict = "The server fails this game." if findings else "PASS  The server passes this game."
    screen.show([("", ""), (f"{verdict} For a score, use --server-cmd.", "red" if findings else "green")])
    return int(bool(findings))
