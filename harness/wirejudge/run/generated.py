"""The checks that play generated games: a corpus, which carries points, and the live search, which does not."""

import itertools
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from wirejudge.adapter.fuzzing import judge_plan
from wirejudge.adapter.transcripts import transcript_check
from wirejudge.adapter.trial import Trial
from wirejudge.errors import UsageError
from wirejudge.explore.attempt import Attempt, attempt
from wirejudge.explore.diagnose import diagnose
from wirejudge.results import Finding
from wirejudge.spec.plan import Plan, read_corpus
from wirejudge.spec.suite import LAST_STAGE, Check, Suite
from wirejudge.spec.transcript import TranscriptFile
from wirejudge.text import count, read_saved
from wirejudge.wire.dialogue import Dialogue
from wirejudge.wire.play import Play
from wirejudge.wire.sessions import NoStart

SHORT_SEARCH = 6
LIVE = "fuzz/live"


def _play(suite: Suite[Any], plan: Plan, play: Play | Dialogue) -> None:
    if isinstance(play, Dialogue):
        play.replay(plan.actions)
    elif plan.format > 1:
        play.do(*plan.actions)
    elif suite.play_format_1:
        suite.play_format_1(suite.game(play), plan.actions)
    else:
        raise UsageError(f"{suite.corpus} was written for a Fuzzer. Write it anew with: wirejudge corpus")


def _starts(trial: Trial) -> None:
    with trial.launch():
        pass


START = Check("start", "The server starts and listens.", None, _starts, stage=-1, vital=True)


def completed(suite: Suite[Any]) -> Suite[Any]:
    """A suite with a model, with the checks that the engine adds."""
    start = [] if any(check.vital for check in suite.checks) else [START]
    stage = max([0, *(check.stage for check in suite.checks if check.stage < LAST_STAGE)])
    examples = [
        replace(check, id=f"transcript/{path.stem}", stage=stage, redundant=True)
        for path in suite.examples
        for check in [transcript_check(suite, TranscriptFile(str(path), read_saved(path)))]
    ]
    return replace(suite, checks=[*start, *suite.checks, *_corpus_checks(suite, stage), *examples])


def _corpus_checks(suite: Suite[Any], stage: int) -> list[Check]:
    """Until a suite has committed a corpus, its games are drawn from a fixed seed."""
    plans = read_corpus(suite.corpus)
    if not plans and suite.corpus and suite.corpus.exists():
        raise UsageError(f"{suite.corpus} has no game. Remove it, and write it anew with: wirejudge corpus")
    if suite.actions and not plans:
        from wirejudge.explore.generate import draw  # Hypothesis is slow to import

        plans = list(itertools.islice(draw(suite, 0), suite.corpus_size))
    return [
        Check(
            f"corpus/game-{n}",
            f"Generated game {n}.",
            None,
            partial(_play, suite, plan),
            stage,
            modelled=True,
            args=plan.args,
        )
        for n, plan in enumerate(plans, 1)
    ]


def _findings(trial: Trial, plan: Plan, *, thorough: bool) -> Iterator[Finding]:
    if trial.suite.fuzzer:
        yield from filter(None, [judge_plan(trial, trial.suite.fuzzer, plan, thorough=thorough)])
        return
    script = partial(_play, trial.suite, plan)
    try:
        played = attempt(trial.sessions, trial.knowledge, plan.args, script)
        found = diagnose(trial.sessions, trial.knowledge, played, plan.args, script) if played.objections else played
    except NoStart as breach:
        rule = trial.suite.arguments_rule
        yield replace(breach.evidence, rule=rule.id if rule else None)
    else:
        if not isinstance(found, Attempt):
            yield found[0]
            trial.knowledge = trial.knowledge.with_lesson(found[1])


def _search(trial: Trial, seed: int, *, thorough: bool) -> Iterator[Iterable[Finding]]:
    """The findings of one game after another. Hypothesis is slow to import, so that waits until here."""
    if trial.suite.vocabulary:
        from wirejudge.solution.learning import search

        return ([found] if found else [] for found in search(trial, seed))
    from wirejudge.explore.generate import draw

    return (_findings(trial, plan, thorough=thorough) for plan in draw(trial.suite, seed))


def live_check(seed: int, seconds: float | None) -> Check:
    """What it finds fails the run but costs no points, since another run would play other games."""

    def run(trial: Trial) -> None:
        deadline, games = time.monotonic() + (seconds or 0), 0
        for games, findings in enumerate(_search(trial, seed, thorough=bool(seconds)), 1):
            for finding in findings:
                rule = trial.suite.rule(finding.rule)
                if not (trial.knows(rule) if rule else trial.findings):
                    remark = f"{finding.remark} Found by the live search, with seed {seed}.".strip()
                    trial.report(replace(finding, remark=remark), rule)
            if time.monotonic() >= deadline if seconds else games >= SHORT_SEARCH:
                break
        trial.note = f"The live search played {count(games, 'game')}, with seed {seed}."

    return Check(LIVE, "New generated games.", None, run, LAST_STAGE + 1, scored=False)
