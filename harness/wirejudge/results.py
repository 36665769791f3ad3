"""What a run found. Plain data, whose text is already safe to show on a terminal."""

from dataclasses import dataclass
from enum import StrEnum

from wirejudge.source import Offence
from wirejudge.spec.event import SERVER, Event
from wirejudge.spec.event import Kind as Kind  # released suites import it from here
from wirejudge.spec.rule import Rule

DEADLINE = "the deadline"
"""What blocks the checks for which there was no time."""
SILENT = "silent"
"""The aspect of a finding that took a whole wait to see."""


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    BLOCKED = "blocked"
    SKIPPED = "skipped"
    ERROR = "error"


@dataclass(frozen=True)
class Finding:
    """One fault, pinned on one rule. A transcript without `rule:` gives a finding without one."""

    rule: str | None
    message: str
    arguments: str = ""
    events: tuple[Event, ...] = ()
    column: int | None = None
    """Set when the last event is the bad line: where in its text the fault is."""
    output: tuple[str, ...] = ()
    transcript: str = ""
    path: str = ""
    """The file that holds the transcript, once there is one."""
    remark: str = ""
    aspects: tuple[str, ...] = ()
    """Labels by which later checks steer around this fault."""
    subject: str = SERVER
    """What the judged program is called."""
    hint: str = ""
    """Advice that fits what was seen, in place of the rule's."""
    screen: bool = False
    """`output` is what a terminal showed at the end."""


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: str
    rule: str | None
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    blocked_by: str | None = None
    """What kept the check from finishing, even if it found a fault of another rule on the way."""
    note: str = ""
    scored: bool = True
    launches: int = 0
    seconds: float = 0.0
    kept: tuple[str, ...] = ()
    """The rules that the server was seen to keep in this check's game."""
    hidden: bool = False


@dataclass(frozen=True)
class RuleResult:
    id: str
    title: str
    hint: str
    verdict: Verdict
    max_points: float
    blocked_by: str | None = None

    @property
    def points(self) -> float:
        return self.max_points if self.verdict is Verdict.PASS else 0


@dataclass(frozen=True)
class Deduction:
    """A source rule that is broken. It costs its points once, however many places break it."""

    id: str
    title: str
    points: float
    offences: tuple[Offence, ...]


@dataclass(frozen=True)
class Result:
    protocol: str
    command: str
    rules: tuple[RuleResult, ...]
    checks: tuple[CheckResult, ...]
    again: str = ""
    """The command that judges the same server in the same way."""
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    deductions: tuple[Deduction, ...] = ()
    manual_max: float = 0
    """The points that a person gives, on top of `max_score`."""
    subject: str = SERVER
    judge_seconds: float = 0.0
    """The CPU time that the checks took in wirejudge's own code."""

    @property
    def score(self) -> float:
        return round(max(0, sum(rule.points for rule in self.rules) - sum(d.points for d in self.deductions)), 6)

    @property
    def max_score(self) -> float:
        return round(sum(rule.max_points for rule in self.rules), 6)

    @property
    def launches(self) -> int:
        return sum(check.launches for check in self.checks)

    @property
    def cut_short(self) -> bool:
        return any(check.blocked_by == DEADLINE for check in self.checks)

    @property
    def exit_status(self) -> int:
        verdicts = {check.verdict for check in self.checks} | {rule.verdict for rule in self.rules}
        if Verdict.ERROR in verdicts:
            return 2
        return 1 if verdicts & {Verdict.FAIL, Verdict.BLOCKED} or any(d.points for d in self.deductions) else 0

    def rule(self, rule_id: str | None) -> Rule | None:
        return next((Rule(r.id, r.max_points, r.title, r.hint) for r in self.rules if r.id == rule_id), None)

    def faults(self) -> list[tuple[CheckResult, Finding]]:
        """The findings worth reading: the first of each failed rule, then those that carry no points."""
        found = [(check, finding) for check in self.checks for finding in check.findings]
        found.sort(key=lambda pair: not pair[0].scored)
        first: dict[str, tuple[CheckResult, Finding]] = {}
        for check, finding in found:
            first.setdefault(finding.rule or check.id, (check, finding))
        order = {rule.id: place for place, rule in enumerate(self.rules)}
        return sorted(first.values(), key=lambda pair: order.get(pair[1].rule or "", len(order)))
