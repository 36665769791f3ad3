"""The suite for a Hangman client on a terminal: we play both its user and the server."""

from collections.abc import Mapping

from wirejudge import Setting, Suite, python_module
from wirejudge_scenarios.hangman.clients import checks, rules
from wirejudge_scenarios.hangman.clients.host import Host


def suite_for(settings: Mapping[str, Setting]) -> Suite[Host]:
    suite = Suite(
        name="hangman",
        subject="client",
        terminal=True,
        rules=rules.ALL,
        driver=lambda trial, session: Host(session),
        arguments=("{host}", "{port}"),
        reference=python_module("wirejudge", "play", "hangman", "{host}:{port}"),
        settings=settings,
        revision="1",
        default=True,
    )
    checks.add_to(suite)
    return suite
