"""Launching the judged program, once for each session."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wirejudge.process.launcher import Launcher, Program, StartFailure
from wirejudge.results import Finding
from wirejudge.spec import transcript
from wirejudge.spec.suite import Setting, Suite
from wirejudge.spec.transcript import Step, Verb
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.session import Session


class NoStart(Breach):
    """The server could not be played at all."""


def program_of(suite: Suite[Any], command: str) -> Program:
    return Program(
        command,
        arguments=tuple(suite.arguments),
        parameters=tuple(suite.parameters),
        needs_arguments=suite.arguments_rule is not None,
        stdin=suite.stdin,
        subject=suite.subject,
        interactive=suite.terminal,
        files=suite.files,
        deadlines=suite.deadlines,
    )


@dataclass(frozen=True)
class Sessions:
    suite: Suite[Any]
    settings: Mapping[str, Setting]
    launcher: Launcher
    exhaustive: bool = False
    """No check is blocked, and a transcript goes on past a mismatch. That shows all that a correct server breaks."""

    @contextlib.contextmanager
    def open(self, args: Sequence[object] = ()) -> Iterator[Session]:
        """A session with a freshly started server, by default with the suite's usual arguments."""
        values = [str(value) for value in args] or list(self.suite.parameters.values())
        with contextlib.ExitStack() as held:
            try:
                server, address = held.enter_context(self.launcher.start(values))
            except StartFailure as failure:
                script, arguments = transcript.write(values, [Step(Verb.PRINTS_PORT)]), self.suite.describe(values)
                evidence = Finding(None, str(failure), arguments, output=failure.output, transcript=script)
                raise NoStart(Symptom.DIED, evidence) from None
            fixed, is_given = self.launcher.habits.fixed, self.launcher.passes
            session = Session(self.suite, server, address, values, fixed_port=fixed, is_given=is_given)
            held.callback(session.close)
            if self.suite.format > 1:
                files = {} if self.suite.json or not self.launcher.files else {"files": self.launcher.files}
                session.captures |= {"port": str(address.port), **files}
            yield session
