"""A transcript as a check. It spells out its expectations and names its own rule, so it needs no diagnosis."""

from dataclasses import replace
from functools import partial
from typing import Any

from wirejudge.adapter.trial import Halt, Trial
from wirejudge.spec.suite import LAST_STAGE, Check, Suite
from wirejudge.spec.transcript import TranscriptFile, Verb, parse
from wirejudge.text import printable
from wirejudge.wire.breach import Abandoned
from wirejudge.wire.dialogue import Dialogue
from wirejudge.wire.replay import Replay
from wirejudge.wire.session import Session


def _driver(trial: Trial, session: Session) -> object:
    suite = trial.suite
    return suite.game(Dialogue(session, trial.knowledge)) if suite.referee else suite.driver(trial, session)


def transcript_check(suite: Suite[Any], file: TranscriptFile) -> Check:
    """A mistake in the file is raised here, before anything runs."""
    transcript = parse(file.text, file.path, suite)

    def run(trial: Trial) -> None:
        try:
            with trial.launch(transcript.args) as session:
                replay = Replay(
                    session,
                    file.path,
                    driver=partial(_driver, trial, session),
                    on_other_text=lambda breach, rule: trial.blame(breach, rule, fatal=False, firm=True),
                )
                report = partial(trial.report, rule=check.rule)
                replay.play(transcript.steps, (lambda b: report(b.evidence)) if trial.sessions.exhaustive else None)
        except Abandoned as abandoned:
            raise Halt(abandoned.rule) from None
        finally:
            trial.findings[:] = [replace(found, transcript=file.text, path=file.path) for found in trial.findings]

    name = printable(file.path.removesuffix(".transcript").lstrip("/"))
    check = Check(f"transcript/{name}", transcript.title or name, suite.rule(transcript.rule), run, LAST_STAGE)
    if unless := tuple(rule for rule in suite.rules if rule.id in transcript.unless):
        check = replace(check, unless=unless, optional=True)
    if transcript.steps[0].verb is Verb.CHECK:
        played = next(each for each in suite.checks if each.id == transcript.steps[0].text)
        return replace(check, run=played.run, modelled=played.modelled, args=played.args)
    return check
