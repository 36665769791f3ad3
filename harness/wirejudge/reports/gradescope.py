"""Gradescope's results.json, with a test for each rule. All output is plain text."""

import json
from collections.abc import Iterator

from wirejudge.reports import failure
from wirejudge.reports.json_report import tidy
from wirejudge.results import Result, Verdict
from wirejudge.text import clip, printable


def _output(text: str) -> dict[str, object]:
    lines = (printable(clip(line, 2000)) for line in clip(text, 20_000).split("\n"))
    return {"output": "\n".join(lines), "output_format": "text"}


def _test(name: str, passed: bool, text: str, score: float = 0, max_score: float = 0) -> dict[str, object]:
    return {
        "name": printable(clip(name, 200)),
        "name_format": "text",
        "score": tidy(score),
        "max_score": tidy(max_score),
        "status": "passed" if passed else "failed",
        "visibility": "visible",
        **_output(text),
    }


def _tests(result: Result) -> Iterator[dict[str, object]]:
    """Faults of no rule come first, since a failed build explains all the rest."""
    texts, hidden = {}, {check.rule for check in result.checks if check.hidden}
    for check, finding in result.faults():
        rule = result.rule(finding.rule)
        text = failure.failure(check, finding, rule, result.again)
        if rule:
            texts[rule.id] = text
            hidden -= set() if check.hidden else {rule.id}
        else:
            yield _test(f"{check.id}: {check.title}", False, text)
    untestable = failure.untestable(result)
    for judged in result.rules:
        passed = judged.verdict is Verdict.PASS
        reason = "" if passed else f"Not judged: {failure.remark(judged) or 'it was not run'}."
        text = texts.get(judged.id, "" if judged.verdict is Verdict.FAIL else reason)
        test = _test(f"{judged.id}: {judged.title}", passed, text, judged.points, judged.max_points)
        if judged.id in untestable:  # without a status, and out of 0, Gradescope does not show it in red
            text = f"No fault was found, and it earns none of its {failure.points(judged.max_points)}."
            test = _test(f"{judged.id} (not testable): {judged.title}", True, f"{untestable[judged.id]} {text}")
            del test["status"]
        yield test | {"visibility": "after_published"} if judged.id in hidden else test
    for broken in result.deductions:
        yield _test(
            f"{broken.id}: {broken.title}", not broken.points, "\n".join(failure.deduction(broken)), -broken.points
        )


def render(result: Result) -> str:
    """Gradescope has no mark for a grader's fault. Without a score or tests, it has no grade to record."""
    if result.exit_status == 2:
        apology = "No grade: this is a fault of the grader, not of your submission. Tell the course staff."
        return json.dumps(_output("\n".join([apology, "", *failure.errors(result)])), indent=1) + "\n"
    lines = [failure.summary(result)]
    if result.cut_short:
        lines.append("The run was cut short by its deadline. Rules that were not judged earn no points.")
    if result.manual_max:
        lines.append(f"Staff give up to {failure.points(result.manual_max)} more.")
    lines += (f"Note: {note}" for note in result.notes)
    totals = {"score": tidy(result.score), "execution_time": round(result.seconds)}
    return json.dumps({**totals, **_output("\n".join(lines)), "tests": list(_tests(result))}, indent=1) + "\n"
