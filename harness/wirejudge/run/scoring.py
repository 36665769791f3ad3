"""From the results of checks to the verdicts of rules."""

from collections.abc import Sequence
from dataclasses import replace

from wirejudge.results import DEADLINE, CheckResult, RuleResult, Verdict
from wirejudge.spec.rule import Rule
from wirejudge.spec.suite import Check


def conclude_stage(results: Sequence[CheckResult]) -> list[CheckResult]:
    """Leave each fault with one check: with those of its own rule, or else the first that met it."""
    claimed = {result.rule for result in results if any(f.rule == result.rule for f in result.findings)}
    concluded = []
    for result in results:
        kept = tuple(
            finding for finding in result.findings if finding.rule == result.rule or finding.rule not in claimed
        )
        claimed |= {finding.rule for finding in kept}
        verdict = Verdict.FAIL if kept and result.verdict is not Verdict.ERROR else result.verdict
        blocked_by = None if result.blocked_by == result.rule else result.blocked_by
        concluded.append(replace(result, findings=kept, verdict=verdict, blocked_by=blocked_by))
    return concluded


def judge_rules(
    rules: Sequence[Rule], checks: Sequence[Check], results: Sequence[CheckResult], *, whole: bool
) -> tuple[RuleResult, ...]:
    """`whole` says that every check was selected."""
    judged = {rule.id: _judge_rule(rule, checks, results, whole) for rule in rules}
    if any(result.blocked_by == DEADLINE for result in results) and all(
        rule.points == rule.max_points for rule in judged.values()
    ):
        # Games that could have broken any rule went unplayed. The rule that was judged last stands for them.
        for rule in [each for each in (*rules, *(check.rule for check in checks)) if each and each.points][-1:]:
            judged[rule.id] = replace(judged[rule.id], verdict=Verdict.BLOCKED, blocked_by=DEADLINE)
    return tuple(judged.values())


def _found(result: CheckResult) -> str | None:
    return next((finding.rule for finding in result.findings), None)


def _judge_rule(rule: Rule, checks: Sequence[Check], results: Sequence[CheckResult], whole: bool) -> RuleResult:
    """`checks` are all that the rule has, and `results` those of every check that counts in this run."""
    by_id = {result.id: result for result in results}
    own = [(check, by_id.get(check.id)) for check in checks if check.rule == rule and check.scored]
    verdicts = [result.verdict if result else None for _, result in own]
    blocked = [(check, result.blocked_by) for check, result in own if result and result.blocked_by]
    finished = [r for _, r in own if r and not r.blocked_by and r.verdict is not Verdict.SKIPPED]
    untestable = set(verdicts) == {Verdict.SKIPPED}  # other games may touch on such a rule, but do not test it
    if all(check.modelled for check, _ in own) and (own or whole) and not untestable:  # any game can show that it holds
        finished += [result for result in results if result.scored and rule.id in result.kept]
        if not own:
            modelled = [(check, by_id.get(check.id)) for check in checks if check.modelled]
            blocked = [(check, by) for check, r in modelled if r and (by := r.blocked_by or _found(r))]
            verdicts = [r.verdict for _, r in modelled if r and r.verdict is Verdict.ERROR]

    verdict, blocked_by = Verdict.PASS, None
    if any(f.rule == rule.id for result in results if result.scored for f in result.findings):
        verdict = Verdict.FAIL
    elif Verdict.ERROR in verdicts:
        verdict = Verdict.ERROR
    elif blocked and (
        not finished or any(not (check.optional or check.modelled) or by == DEADLINE for check, by in blocked)
    ):
        verdict, blocked_by = Verdict.BLOCKED, min(blocked, key=lambda pair: pair[0].optional)[1]
    elif None in verdicts or not finished:
        verdict = Verdict.SKIPPED
    return RuleResult(rule.id, rule.title, rule.hint, verdict, rule.points, blocked_by)
