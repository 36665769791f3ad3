"""One launch of a suite with a model, and what came of it."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from wirejudge.errors import Untestable
from wirejudge.oracle import symptoms
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.naming import rules_kept
from wirejudge.oracle.worlds import TooManyWorlds
from wirejudge.results import Finding
from wirejudge.spec.model import GOING
from wirejudge.spec.plan import Plan
from wirejudge.spec.rule import Objection
from wirejudge.wire.breach import Abandoned, Breach
from wirejudge.wire.dialogue import Dialogue
from wirejudge.wire.listener import Haste
from wirejudge.wire.play import Play
from wirejudge.wire.session import Session
from wirejudge.wire.sessions import Sessions

Script = Callable[[Any], object]
"""It is handed a Play, or in a suite with a referee a Dialogue."""
RUNS = 5
"""How often a game is played that does not always go the same way."""


@dataclass(frozen=True)
class Attempt:
    plan: Plan
    """What was played, up to the action that failed."""
    features: tuple[frozenset[str], ...] = ()
    """Those of each action."""
    objections: tuple[Objection, ...] = ()
    """The one to report first."""
    finding: Finding | None = None
    """The evidence for that objection, with no rule yet."""
    kept: frozenset[str] = frozenset()
    """The ids of the rules that the server was seen to keep."""
    hindered_by: frozenset[str] = frozenset()
    """The ids of the rules whose known faults changed the game."""
    abandoned: bool = False
    slowest: float = 0.0
    excused: frozenset[tuple[str, frozenset[str]]] = frozenset()
    """Pairs of a broken rule's id and a symptom of its fault that showed in the game."""
    has_last_words: bool = False
    """A client went with something unanswered, which the server may play at any time or never."""
    undecided: str = ""
    """Why the monitor could not follow the game to its end."""
    hasty: bool = False
    """It failed by a silence that was not waited out in full."""
    note: str = ""


def attempt(
    sessions: Sessions,
    knowledge: Knowledge,
    args: Sequence[str],
    script: Script,
    *,
    without: frozenset[str] = frozenset(),
    haste: Haste | None = None,
    check_id: str = "",
) -> Attempt:
    """Play until the first new fault. A Breach that is not the monitor's, such as a failed start, is passed on."""
    if sessions.suite.referee:
        return _refereed(sessions, knowledge, args, script, without, check_id)
    with sessions.open(knowledge.arguments or args) as session:
        play = Play(session, knowledge, without=without, haste=haste)
        breach, fatal, undecided = None, set[str](), ""
        try:
            with session.checking(check_id):
                script(play)
                play.end()
        except Abandoned as abandoned:
            fatal.add(abandoned.rule)
        except TooManyWorlds as cap:
            undecided = str(cap)
        except Breach as raised:
            if not raised.objections:
                raise
            breach = raised
    return Attempt(
        play.plan,
        tuple(step.features for step in play.played),
        breach.objections if breach else (),
        breach.evidence if breach else None,
        frozenset(rules_kept(sessions.suite, play.listener.monitor.evidence)),
        frozenset(fatal or play.hindered_by),
        bool(fatal),
        play.listener.slowest,
        play.excused,
        any(step.action.verb in GOING and not step.certain for step in play.played),
        undecided,
        bool(haste and breach and breach.objections[0].symptom & symptoms.SILENCES),
    )


def _refereed(
    sessions: Sessions,
    knowledge: Knowledge,
    args: Sequence[str],
    script: Script,
    without: frozenset[str],
    check_id: str,
) -> Attempt:
    """A game is played again if a fault that comes by chance has ended it, or our own slowness may have spoilt it."""
    for _ in range(RUNS):
        with contextlib.ExitStack() as held:

            def launch() -> Session:
                held.close()
                return held.enter_context(sessions.open(args))

            play, stop = Dialogue(launch(), knowledge, without=without, relaunch=launch), None
            try:
                with play.session.checking(check_id):
                    script(play)
                    play.end()
            except Abandoned as abandoned:
                stop = abandoned
            except Breach as breach:
                if not breach.objections:
                    raise
                if symptoms.DOUBTFUL not in breach.objections[0].symptom:
                    return Attempt(play.plan, (), breach.objections, breach.evidence, frozenset(play.monitor.kept))
                doubt = breach.evidence.message
                continue
        doubt, hindered_by = "", {stop.rule} if stop else play.monitor.hindered_by
        if not (stop and stop.by_chance):
            break
    if doubt:
        raise Untestable(f"This machine was too slow for the server's timers, {RUNS} times in a row: {doubt}")
    kept = frozenset(play.monitor.kept)
    return Attempt(play.plan, kept=kept, hindered_by=frozenset(hindered_by), abandoned=bool(stop), note=play.note)
