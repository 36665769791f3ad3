"""The report for a terminal, as lines with a colour each, so that pytest and rich can both print it."""

from collections.abc import Iterable, Iterator

from wirejudge.reports import failure
from wirejudge.results import Result, Verdict
from wirejudge.text import count

Line = tuple[str, str]
COLOURS = {
    Verdict.PASS: "green",
    Verdict.FAIL: "red",
    Verdict.BLOCKED: "yellow",
    Verdict.SKIPPED: "",
    Verdict.ERROR: "red",
}


def faults(result: Result, shown: set[str]) -> Iterator[Line]:
    """Each broken rule with its conversation, unless it is among those `shown`, to which it is added."""
    for check, finding in result.faults():
        if (finding.rule or check.id) not in shown:
            shown.add(finding.rule or check.id)
            head, _, body = failure.failure(check, finding, result.rule(finding.rule), result.again).partition("\n")
            yield head, "red"
            yield body + "\n", ""


def failures(result: Result, shown: Iterable[str] = ()) -> Iterator[Line]:
    yield from faults(result, set(shown))
    for deduction in result.deductions:
        head, *places = failure.deduction(deduction)
        yield head, "red" if deduction.points else "yellow"
        yield "\n".join(places) + "\n", ""


def table(result: Result, width: int) -> Iterator[Line]:
    """The rules, the notes and the score."""
    rules = [rule for rule in result.rules if rule.verdict is not Verdict.SKIPPED]
    id_width = max((len(rule.id) for rule in rules), default=0)
    for rule in rules:
        earned = f"{failure.number(rule.points)}/{failure.number(rule.max_points)}"
        row = f"{rule.verdict.upper():7} {rule.id:{id_width}} {earned:>5}  {failure.remark(rule) or rule.title}"
        yield row if len(row) <= max(width, 60) else row[: max(width, 60) - 3] + "...", COLOURS[rule.verdict]
    if len(rules) < len(result.rules):
        reasons, judged = set(failure.untestable(result).values()), {rule.id for rule in rules}
        for check in result.checks:
            if check.verdict is Verdict.SKIPPED and check.note not in reasons:
                yield f"SKIPPED {check.id}: {check.note}", ""
            elif check.verdict is Verdict.PASS and check.rule not in judged and not reasons:
                yield f"PASS    {check.id}", "green"
    yield from ((line, "") for line in failure.untestable_lines(result))
    yield "", ""
    for note in result.notes:
        yield f"Note: {note}", ""
    for error in failure.errors(result):
        yield f"ERROR {error}", "red"
    effort = f"{count(result.launches, 'launch', 'launches')} in {result.seconds:.1f} s"
    yield f"{failure.summary(result)}  [{effort}]", "red" if result.exit_status else "green"
