"""One run of a check that names the broken rule itself, and the policy that makes one fault cost one rule."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.naming import rule_of_symptom
from wirejudge.results import SILENT, Finding
from wirejudge.spec.rule import Rule
from wirejudge.spec.suite import Check
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.session import Session
from wirejudge.wire.sessions import NoStart, Sessions

FATAL = "fatal"
"""The aspect of a fault after which the game could not go on."""
_SILENCES = (Symptom.SILENCE, Symptom.UNFINISHED, Symptom.LINGERS)


class Halt(Exception):
    """The check cannot go on, for a fault of the rule `by`."""

    def __init__(self, by: str | None) -> None:
        super().__init__(by)
        self.by = by


class Trial:
    def __init__(
        self, sessions: Sessions, rule: Rule | None, knowledge: Knowledge, *, vital: bool = False, aspect: str = ""
    ) -> None:
        self._aspect = aspect
        self.vital = vital
        """Later stages need to know whether this check can be finished, so it plays on after a fault."""
        self.sessions, self.rule, self.knowledge = sessions, rule, knowledge
        self.suite, self.settings, self.launcher = sessions.suite, sessions.settings, sessions.launcher
        self.findings: list[Finding] = []
        self.note = ""

    def knows(self, rule: Rule, aspect: str = "") -> bool:
        """Whether this rule is known to be broken, or with `aspect` broken in that way."""
        return (rule.id, aspect) in self.knowledge.faults

    def needs(self, *rules: Rule, aspect: str = "") -> None:
        """Stop as blocked if one of these rules is known to be broken."""
        for rule in rules:
            if self.knows(rule, aspect) and not self.sessions.exhaustive:
                raise Halt(rule.id)

    @contextlib.contextmanager
    def launch(self, args: Sequence[object] = (), check_id: str = "") -> Iterator[Session]:
        """A session with a fresh server. A breach that nobody has blamed on a rule is a fault of the check's own."""
        try:
            with self.sessions.open(args) as session, session.checking(check_id):
                try:
                    yield session
                finally:
                    self._report_flaws(session)
        except Breach as breach:
            rule = self.suite.arguments_rule
            if breach.symptom is Symptom.HARMLESS:
                self.report(breach.evidence, self.rule)
            elif rule and rule.id in self.knowledge.examined and isinstance(breach, NoStart):
                self.blame(breach, rule, firm=True)
            elif breach.objections and self.suite.referee and not self.rule:
                self.blame(breach, rule_of_symptom(self.suite, breach.objections[0]))
            else:
                self.blame(breach)

    def _report_flaws(self, session: Session) -> None:
        for kind, flaw in session.flaws.items():
            rule = self.suite.flaws.get(kind, self.rule)
            if not (rule and self.knows(rule)):
                self.report(flaw.evidence, rule)

    def play(self, check: Check, function: Callable[[Any], None], runs: int) -> None:
        """Run a check's function. If it breaks its rule, run it `runs` times in all, and say how often it did."""

        def run(trial: Trial) -> None:
            with trial.launch(check.args, check.id) as session:
                function(self.suite.driver(trial, session))

        knowledge = self.knowledge
        try:
            run(self)
        except Halt as halt:
            if runs > 1 and self.rule and halt.by == self.rule.id:
                seen = 1
                for _ in range(runs - 1):
                    with contextlib.suppress(Halt):
                        run(again := Trial(self.sessions, self.rule, knowledge))
                    seen += any(finding.rule == halt.by for finding in again.findings)
                remark = f"This depends on timing: seen in {seen} of {runs} runs."
                self.findings[-1] = replace(self.findings[-1], remark=remark)
            raise

    def blame(self, breach: Breach, *suspects: Rule, fatal: bool = True, firm: bool = False, aspect: str = "") -> Rule:
        """Pin a breach on one rule. Returns that rule if the game can go on, and raises Halt if not.

        `suspects` are the rules that the symptom points to, the likeliest first.
        - If one of them is known to be broken, this is the same fault again, and costs nothing more.
        - If the likeliest has held in a plainer game, the cause is whatever this check adds, so it is the
          check's own rule that is broken. `firm` says that the symptom leaves no such doubt.
        """
        own = self.rule
        known = next((rule for rule in suspects if rule != own and self.knows(rule, FATAL * fatal)), None)
        if known:
            if fatal or own == suspects[0]:
                raise Halt(known.id)
            return known
        rule = suspects[0] if suspects else own
        if own and rule and (own in suspects or (not firm and rule.id in self.knowledge.examined)):
            rule = own
        aspects = (FATAL * fatal, SILENT * (breach.symptom in _SILENCES), aspect, self._aspect)
        self.report(replace(breach.evidence, aspects=tuple(filter(None, aspects))), rule)
        if fatal or not rule or (rule == own and not self.vital):
            raise Halt(rule.id if rule else None)
        return rule

    def reassign(self, rule: Rule) -> NoReturn:
        """Pin the last finding on another rule, after an experiment has shown the true cause."""
        self.findings[-1] = replace(self.findings[-1], rule=rule.id)
        raise Halt(rule.id)

    def report(self, evidence: Finding, rule: Rule | None) -> None:
        self.findings.append(replace(evidence, rule=rule.id if rule else None))
        self.knowledge = self.knowledge.with_findings(self.findings[-1:])
