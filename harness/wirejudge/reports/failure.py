"""A failure in plain text, for a student at midnight. Every other report builds on this wording."""

import itertools
import shlex
from collections import Counter
from collections.abc import Sequence

from wirejudge.results import CheckResult, Deduction, Finding, Result, RuleResult, Verdict
from wirejudge.spec.event import SERVER, Event, Kind
from wirejudge.spec.rule import Rule
from wirejudge.text import count

_FIRST, _LAST = 4, 14
_FORMS = {
    Kind.CONNECT: "{client} connects",
    Kind.SEND: "{client} > {text}",
    Kind.WRITE: '{client} writes "{text}"',
    Kind.RECEIVE: "{client} < {text}",
    Kind.LEAVE: "{client} leaves",
    Kind.RESET: "{client} resets",
    Kind.HALF_CLOSE: "{client} half-closes",
    Kind.CLOSED: "{client} is disconnected",
    Kind.TYPE: "user types {text}",
    Kind.SHOW: "screen shows {text}",
    Kind.EXIT: "{subject} {text}",
    Kind.GAP: "[{text}]",
}
_CLIENT_FORMS = _FORMS | {
    Kind.CONNECT: "{subject} connects to {client}",
    Kind.LEAVE: "{client} hangs up",
    Kind.CLOSED: "{subject} hangs up",
}


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def points(value: float) -> str:
    return "1 point" if value == 1 else f"{number(value)} points"


def _line(event: Event, subject: str) -> str:
    text = "(an empty line)" if not event.text and event.kind in (Kind.SEND, Kind.RECEIVE, Kind.TYPE) else event.text
    forms = _FORMS if subject == SERVER else _CLIENT_FORMS
    several = event.kind is Kind.CLOSED and (", " in event.client or event.client.endswith(" others"))
    return (
        forms[event.kind]
        .replace(" is ", " are " if several else " is ")
        .format(client=event.client, text=text, subject=subject)
    )


def _condensed(events: Sequence[Event], marked: bool) -> list[Event]:
    """Without what a reader takes for granted, and with a line that many got in a row shown once."""
    events = [event for event in events if event.kind is not Kind.OUTPUT]
    groups: list[list[Event]] = []
    for place, event in enumerate(events):
        following = events[place + 1] if place + 1 < len(events) else None
        if event.kind is Kind.CONNECT and following and (following.kind, following.client) == (Kind.SEND, event.client):
            continue
        group = groups[-1] if groups and (following or not marked) else []
        alike = group and (group[0].kind, group[0].text) == (event.kind, event.text)
        if alike and event.kind in (Kind.RECEIVE, Kind.CLOSED) and event not in group:
            group.append(event)
        else:
            groups.append([event])
    return [Event(group[0].kind, _names([event.client for event in group]), group[0].text) for group in groups]


def _names(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 5 else f"{names[0]} and {len(names) - 1} others"


def conversation(finding: Finding) -> list[str]:
    events = _condensed(finding.events, finding.column is not None)
    if len(events) > _FIRST + _LAST + 1:
        events = [*events[:_FIRST], Event(Kind.GAP, text="..."), *events[-_LAST:]]
    lines = [f"{finding.subject}: {finding.arguments}"] if finding.arguments else []
    lines += (_line(event, finding.subject) for event in events)
    if finding.column is None:
        return [*lines, finding.message]
    return [*lines, " " * (len(f"{events[-1].client} < ") + finding.column) + f"^ {finding.message}"]


def headline(check: CheckResult, rule: Rule | None) -> str:
    if rule and check.scored:
        return f"FAIL {rule.id} ({points(rule.points)})  {rule.title}"
    if not check.launches:
        return f"FAIL {check.id}  {check.title}"
    return f"FAIL {rule.id if rule else check.id} (no points)  {rule.title if rule else check.title}"


def output_heading(finding: Finding) -> str:
    if finding.screen:
        return "Its screen, without what was typed:"
    return f"The {finding.subject} printed:" if finding.transcript else "It printed:"


def evidence(finding: Finding) -> list[str]:
    lines = conversation(finding)
    if finding.remark:
        lines += ["", finding.remark]
    is_just_the_port = len(finding.output) == 1 and finding.events and finding.output[0].isdigit()
    if finding.output and (finding.screen or not is_just_the_port):
        lines += ["", output_heading(finding), *(f"| {line}" for line in finding.output)]
    return lines


def replay(again: str, finding: Finding) -> str:
    return f"{again} {shlex.quote(finding.path)}" if finding.path else ""


def debug(again: str, finding: Finding) -> str:
    """How to play the failure on a server that is running already, as under a debugger."""
    if not finding.path or finding.subject != SERVER or not again.startswith("wirejudge check"):
        return ""
    words = shlex.split(again)
    kept = (pair for pair in itertools.pairwise(words) if pair[0] in ("--protocol", "--assignment", "--set"))
    start = "start the server yourself" + f" ({finding.arguments})" * bool(finding.arguments)
    return f"{start}, then: " + shlex.join([*words[:2], "--attach", "PORT", *itertools.chain(*kept), finding.path])


def hint(finding: Finding, rule: Rule | None) -> str:
    return finding.hint or (rule.hint if rule else "")


def failure(check: CheckResult, finding: Finding, rule: Rule | None, again: str) -> str:
    advice = [f"Hint: {text}"] if (text := hint(finding, rule)) else []
    advice += [f"Again: {replay(again, finding)}"] if finding.path else []
    advice += [f"Debug: {text}"] if (text := debug(again, finding)) else []
    body = [*evidence(finding), *([""] if advice else []), *advice]
    return "\n".join([headline(check, rule), "", *(f"  {line}".rstrip() for line in body)])


def deduction(broken: Deduction) -> list[str]:
    cost = f"FAIL {broken.id} ({points(broken.points)})" if broken.points else f"NOTE {broken.id} (no points)"
    places = [f"  {offence.file}:{offence.line}: {offence.message}" for offence in broken.offences]
    return [f"{cost}  {broken.title}", *places[:10], *([f"  and {len(places) - 10} more"] if places[10:] else [])]


def errors(result: Result) -> list[str]:
    """Each distinct reason for which the run could not judge."""
    return list(dict.fromkeys(check.note for check in result.checks if check.verdict is Verdict.ERROR))


def remark(rule: RuleResult) -> str:
    return f"blocked by {rule.blocked_by}" if rule.blocked_by else ""


def untestable(result: Result) -> dict[str, str]:
    """The rules that were not judged although their checks were asked for, each with the reason."""
    unjudged = {rule.id for rule in result.rules if rule.verdict is Verdict.SKIPPED}
    skipped = (check for check in reversed(result.checks) if check.verdict is Verdict.SKIPPED and check.note)
    reasons = {check.rule: check.note for check in skipped}
    return {rule.id: reasons[rule.id] for rule in result.rules if rule.id in unjudged and rule.id in reasons}


def untestable_lines(result: Result) -> list[str]:
    """Those rules by their reasons, under a heading that says whose fault it is not."""
    by_reason: dict[str, list[str]] = {}
    for rule_id, reason in untestable(result).items():
        by_reason.setdefault(reason, []).append(rule_id)
    heading = f"Not testable, so without points, but no fault was found in the {result.subject}:"
    return [heading] * bool(by_reason) + [f"  {', '.join(ids)}: {reason}" for reason, ids in by_reason.items()]


def summary(result: Result) -> str:
    """One line: the score, and what stands between it and full marks."""
    score = f"Score: {number(result.score)}/{number(result.max_score)}"
    if result.exit_status == 2:
        return f"{score}, which is no grade: the {result.subject} could not be judged."
    score += ", cut short by the deadline" * result.cut_short
    if result.exit_status == 0 and all(check.id.startswith("transcript/") for check in result.checks):
        return f"{count(len(result.checks), 'transcript')} passed. Run the whole suite for a score."
    verdicts, untried = Counter(rule.verdict for rule in result.rules), len(untestable(result))
    numbers = {
        "failed": verdicts[Verdict.FAIL],
        "blocked": verdicts[Verdict.BLOCKED],
        "not testable": untried,
        "not judged": verdicts[Verdict.SKIPPED] - untried,
    }
    tally = [f"{count(found, 'rule')} {word}" for word, found in numbers.items() if found]
    if unscored := sum(bool(check.launches) and not (check.scored and found.rule) for check, found in result.faults()):
        tally.append(f"{count(unscored, 'failure')} without points")
    if deducted := sum(each.points for each in result.deductions):
        tally.append(f"{points(deducted)} deducted")
    return f"{score} ({', '.join(tally)})" if tally else score
