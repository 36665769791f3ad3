"""Servers for ordinary tests."""

import contextlib
from typing import Any

from wirejudge.adapter.trial import Trial
from wirejudge.errors import UsageError
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.spec.rule import Rule
from wirejudge.wire.breach import Breach
from wirejudge.wire.dialogue import Dialogue
from wirejudge.wire.play import Play
from wirejudge.wire.session import Session
from wirejudge.wire.sessions import Sessions


class _StrictTrial(Trial):
    """A test has no points to share out, so any fault ends it."""

    def blame(self, breach: Breach, *suspects: Rule, fatal: bool = True, firm: bool = False, aspect: str = "") -> Rule:
        raise breach


class Servers(contextlib.ExitStack):
    """The servers of one test."""

    def __init__(self, sessions: Sessions) -> None:
        super().__init__()
        self._sessions = sessions

    def start(self, *args: object) -> Session:
        names = self._sessions.suite.parameters
        if args and len(args) != len(names):
            raise UsageError(f"The server takes these arguments: {' '.join(names) or 'none'}. It was given {args}.")
        launcher = self._sessions.launcher
        if launcher.habits.port is None:
            with self._sessions.open(args):
                pass  # it takes two launches to tell whether servers can run side by side
        if launcher.habits.fixed:
            self.close()  # an earlier server of this test may hold the only port
        return self.enter_context(self._sessions.open(args))

    def start_game(self, *args: object) -> Any:
        suite, session = self._sessions.suite, self.start(*args)
        if suite.model:
            return suite.game(Dialogue(session) if suite.referee else Play(session))
        return suite.driver(_StrictTrial(self._sessions, None, Knowledge()), session)
