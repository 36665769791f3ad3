"""A Result as JSON, and back. Fields are only ever added; docs/grades.md lists them."""

import json
from dataclasses import asdict, fields
from typing import Any, TypeVar

from wirejudge.errors import UsageError
from wirejudge.results import CheckResult, Deduction, Finding, Result, RuleResult, Verdict
from wirejudge.source import Offence
from wirejudge.spec.event import Event, Kind

FORMAT = 1
Record = TypeVar("Record", Result, RuleResult, CheckResult, Finding, Event, Deduction, Offence)


def tidy(value: float) -> float:
    """Whole points without a decimal point."""
    return int(value) if value == int(value) else value


def to_data(result: Result) -> dict[str, Any]:
    data = asdict(result)
    for entry, rule in zip(data["rules"], result.rules, strict=True):
        entry.update(points=tidy(rule.points), max_points=tidy(rule.max_points))
    totals = {"score": tidy(result.score), "max_score": tidy(result.max_score), "launches": result.launches}
    return {"format": FORMAT, "protocol": result.protocol, **totals, **data}


def render(result: Result) -> str:
    return json.dumps(to_data(result), indent=1) + "\n"


def _build(kind: type[Record], data: dict[str, Any], /, **converted: Any) -> Record:
    known = {field.name: data[field.name] for field in fields(kind) if field.name in data}
    plain: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in known.items()}
    return kind(**plain | converted)


def from_data(data: dict[str, Any]) -> Result:
    if data.get("format") != FORMAT:
        raise UsageError(f"This result has format {data.get('format')}, and this wirejudge reads format {FORMAT}.")

    def finding(entry: dict[str, Any]) -> Finding:
        events = tuple(_build(Event, event, kind=Kind(event["kind"])) for event in entry["events"])
        return _build(Finding, entry, events=events)

    checks = tuple(
        _build(
            CheckResult,
            check,
            verdict=Verdict(check["verdict"]),
            findings=tuple(map(finding, check["findings"])),
        )
        for check in data["checks"]
    )
    rules = tuple(_build(RuleResult, rule, verdict=Verdict(rule["verdict"])) for rule in data["rules"])
    deductions = tuple(
        _build(Deduction, entry, offences=tuple(_build(Offence, offence) for offence in entry["offences"]))
        for entry in data.get("deductions", ())
    )
    return _build(Result, data, rules=rules, checks=checks, deductions=deductions)
