"""Pages for a browser: each is one file, with no script and nothing to fetch."""

from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from wirejudge.reports import failure
from wirejudge.reports.diagram import Diagram, lay_out
from wirejudge.results import SILENT, CheckResult, Finding, Result
from wirejudge.spec.event import Kind
from wirejudge.text import count


@dataclass(frozen=True)
class Card:
    """A finding with all that its card shows."""

    id: str
    title: str
    cost: str
    hint: str
    check: CheckResult
    finding: Finding
    diagram: Diagram
    silent: bool
    output: tuple[str, ...]
    """The excerpt of the server's output, unless the diagram has all of it in place."""
    replay: str
    debug: str


def _unscored(fault_id: str, result: Result) -> str:
    """A failed build has no points of its own, but it is not free."""
    blocked = sum(rule.blocked_by == fault_id for rule in result.rules)
    return f"blocks {count(blocked, 'rule')}" if blocked else "no points"


def _fault(check: CheckResult, finding: Finding, result: Result) -> Card:
    rule = result.rule(finding.rule)
    in_place = {event.text for event in finding.events if event.kind is Kind.OUTPUT}
    return Card(
        id=finding.rule or check.id,
        title=rule.title if rule else check.title,
        cost=failure.points(rule.points) if rule and check.scored else _unscored(finding.rule or check.id, result),
        hint=failure.hint(finding, rule),
        check=check,
        finding=finding,
        diagram=lay_out(finding),
        silent=SILENT in finding.aspects,
        output=() if in_place.issuperset(finding.output) else finding.output,
        replay=failure.replay(result.again, finding),
        debug=failure.debug(result.again, finding),
    )


def _faults(result: Result) -> list[Card]:
    return [_fault(check, finding, result) for check, finding in result.faults()]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("wirejudge.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(number=failure.number, points=failure.points, counted=count)
    environment.globals.update(
        faults_of=_faults, errors_of=failure.errors, summary_of=failure.summary, untestable_of=failure.untestable
    )
    return environment


def render_template(name: str, /, **values: object) -> str:
    """A page from templates/. Extend page.html for the frame, or report.html, given `result`, to add sections."""
    return _environment().get_template(name).render(values)


def render(result: Result) -> str:
    return render_template("report.html", result=result)
