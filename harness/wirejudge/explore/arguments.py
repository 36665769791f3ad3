"""Finding out that a server ignores its arguments, and what it plays with instead."""

import contextlib
from dataclasses import replace
from typing import Any

from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.knowledge import Knowledge, Lesson
from wirejudge.oracle.rehearsal import rehearse
from wirejudge.results import Finding
from wirejudge.spec.event import Kind
from wirejudge.spec.plan import Plan
from wirejudge.wire.breach import Abandoned, Breach
from wirejudge.wire.play import Play
from wirejudge.wire.sessions import Sessions


def ignored_arguments(
    sessions: Sessions, knowledge: Knowledge, plan: Plan, finding: Finding, lesson: Lesson
) -> tuple[Finding, Lesson]:
    """The finding and the lesson, put in those terms if changing an argument changes nothing that the server sends."""
    suite, model = sessions.suite, CheckedModel(sessions.suite)
    lenient = knowledge.with_lesson(lesson)

    def due(args: tuple[str, ...]) -> list[object]:
        return [outcome.sends for step in rehearse(model, Plan(args, plan.actions)) for outcome in step.outcomes]

    def sent(args: tuple[str, ...]) -> list[str] | None:
        with contextlib.suppress(Breach), sessions.open(args) as session:
            with contextlib.suppress(Breach, Abandoned):
                Play(session, lenient).do(*plan.actions)
            return [event.text for event in session.events if event.kind is Kind.RECEIVE]
        return None

    ignored, before = [], sent(plan.args)
    known = [tuple(suite.parameters.values()), *(check.args for check in suite.checks if check.args)]
    for place, name in enumerate(suite.parameters):
        others = ((*plan.args[:place], args[place], *plan.args[place + 1 :]) for args in known)
        if before and (other := next((args for args in others if due(args) != due(plan.args)), None)):
            ignored += [name] * (sent(other) == before)
    if not ignored:
        return finding, lesson
    names = f"argument{'s' * (len(ignored) > 1)} {' and '.join(name.upper() for name in ignored)}"
    finding = replace(
        finding,
        message=f"{finding.message}: the server ignores its {names}",
        remark="It sends the same when it is started with other values.",
        hint=f"read the {names} from the command line, as in: CMD {' '.join(suite.parameters).upper()}.",
    )
    if next(iter(suite.parameters)) in ignored and (found := _played_with(sessions, knowledge)):
        return finding, replace(lesson, arguments=found, excuses=(), trigger=frozenset())
    return finding, lesson


def _played_with(sessions: Sessions, knowledge: Knowledge) -> tuple[str, ...]:
    suite = sessions.suite
    with contextlib.ExitStack() as held, contextlib.suppress(Breach, Abandoned):

        def start_game() -> Any:
            held.close()  # the last server may hold the only port
            return suite.game(Play(held.enter_context(sessions.open()), knowledge, told=()))

        return tuple(map(str, suite.find_arguments(start_game))) if suite.find_arguments else ()
    return ()
