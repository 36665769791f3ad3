"""Several checks in one launch, each going on from where the one before left the game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from wirejudge.errors import Untestable
from wirejudge.explore.attempt import Attempt
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.naming import rules_kept
from wirejudge.oracle.worlds import TooManyWorlds
from wirejudge.spec.model import Action
from wirejudge.spec.suite import Check
from wirejudge.wire.breach import Abandoned, Breach
from wirejudge.wire.dialogue import Dialogue
from wirejudge.wire.listener import Haste
from wirejudge.wire.play import Play
from wirejudge.wire.session import Session
from wirejudge.wire.sessions import NoStart, Sessions


@dataclass
class Turnout:
    """What came of a shared game. A check that it does not name has yet to be played."""

    played: dict[str, Attempt] = field(default_factory=dict)
    """By their ids, the checks that were played through without an objection."""
    untestable: dict[str, str] = field(default_factory=dict)
    """Those that could not be played, each with the reason."""
    unended: frozenset[str] = frozenset()
    """Those that were played up to an ending which the game never got through."""
    stopped_at: Check | None = None
    """The check in whose turn something went wrong."""
    breach: Breach | None = None
    """What that was, if it looked like a new fault."""


class _SharedPlay(Play):
    """Pauses and endings are put off, so that the whole game needs just one of each."""

    def __init__(self, session: Session, knowledge: Knowledge, haste: Haste | None) -> None:
        super().__init__(session, knowledge, haste=haste)
        self.ending: Callable[[], object] | None = None
        self.owes_a_pause = self.skipped = False

    def do(self, *actions: Action, without: frozenset[str] = frozenset()) -> bool:
        before = len(self.played)
        taken = super().do(*actions, without=without)
        sent = sum(step.action.is_message for step in self.played[before:])
        self.skipped |= sent < sum(action.is_message for action in actions)
        return taken

    def pause(self) -> None:
        self.listener.settle()
        self.owes_a_pause = True

    def finish(self, ending: Callable[[], object]) -> None:
        self.ending = ending

    def pause_if_owed(self) -> None:
        if self.owes_a_pause:
            self.owes_a_pause = False
            super().pause()

    @property
    def features(self) -> frozenset[str]:
        return self._monitor.context.features

    @property
    def is_over(self) -> bool:
        return self._monitor.context.exits

    @property
    def actions(self) -> int:
        return len(self.played)

    def outcome(self) -> Attempt:
        """Of the game since the last outcome."""
        kept, self._monitor.evidence = frozenset(rules_kept(self.session.suite, self._monitor.evidence)), set()
        return Attempt(self.plan, kept=kept, hindered_by=self.hindered_by)


class _NoRoom(Exception):
    pass


class _SharedDialogue(Dialogue):
    """Endings are put off. A referee's game may follow another on one server, so only a check knows if it has room."""

    ending: Callable[[], object] | None = None
    skipped = is_over = is_followed = False

    def needs_room(self, has_room: bool) -> None:
        if self.is_followed and not has_room:
            raise _NoRoom

    def finish(self, ending: Callable[[], object]) -> None:
        self.ending = ending

    def pause_if_owed(self) -> None:
        """No pause is ever put off."""

    @property
    def features(self) -> frozenset[str]:
        return self.monitor.features

    def outcome(self) -> Attempt:
        self.is_followed, note, self.note = True, self.note, ""
        kept, hindered_by = frozenset(self.monitor.kept), frozenset(self.monitor.hindered_by)
        return Attempt(self.plan, kept=kept, hindered_by=hindered_by, note=note)


def play_together(
    sessions: Sessions, knowledge: Knowledge, args: Sequence[str], checks: Sequence[Check], haste: Haste | None
) -> Turnout:
    """The game ends early at a check for which it has no room left. Raises NoStart if the server does not start."""
    turnout, suite = Turnout(), sessions.suite
    triggers = [rare for lesson in knowledge.lessons if (rare := lesson.trigger - suite.unavoidable)]
    with sessions.open(args) as session:
        play = _SharedDialogue(session, knowledge) if suite.referee else _SharedPlay(session, knowledge, haste)
        check, ending, unended = checks[0], None, list[str]()
        try:
            with session.checking(""):
                for check in checks:
                    if check is checks[-1]:
                        play.pause_if_owed()
                    play.ending, play.skipped, actions = None, False, play.actions
                    try:
                        check.run(play)
                    except _NoRoom:
                        break
                    except TooManyWorlds:
                        raise
                    except Untestable as reason:
                        if actions != play.actions:  # the game may be in any state, and the cause in another check
                            turnout.stopped_at, turnout.unended = check, frozenset(unended)
                            return turnout
                        turnout.untestable[check.id] = str(reason)
                        continue
                    if play.skipped and turnout.played and not (check.rule and knowledge.is_broken(check.rule.id)):
                        break
                    if any(trigger <= play.features for trigger in triggers):
                        # The game now has what brings a known fault about, whose excuse could hide another's.
                        turnout.stopped_at, turnout.unended = check, frozenset(unended)
                        return turnout
                    turnout.played[check.id], ending = play.outcome(), play.ending or ending
                    unended += [check.id] * bool(play.ending or play.is_over)
                    if play.is_over:
                        break
                play.pause_if_owed()
                if ending and not play.is_over:
                    ending()
                play.end()
        except NoStart:
            raise
        except (Breach, Abandoned, Untestable) as error:
            turnout.stopped_at, turnout.breach = check, error if isinstance(error, Breach) else None
            turnout.played.pop(check.id, None)
            turnout.unended = frozenset(unended)
        else:
            end = play.outcome()
            for each in unended:
                turnout.played[each] = replace(end, kept=turnout.played[each].kept | end.kept)
    return turnout
