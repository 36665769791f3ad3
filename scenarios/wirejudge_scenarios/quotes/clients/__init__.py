"""The suite for the quote game's client on a terminal: we play both its user and the server, by a dialect file."""

from collections.abc import Mapping
from functools import partial

from wirejudge import Setting, Suite, python_module
from wirejudge_clients.quotes.dialect import Dialect, abridged
from wirejudge_scenarios.quotes.clients import checks, rules
from wirejudge_scenarios.quotes.clients.host import Host


def suite_for(settings: Mapping[str, Setting], dialect: Dialect) -> Suite[Host]:
    suite = Suite(
        name="quotes",
        subject="client",
        terminal=True,
        rules=rules.ALL,
        driver=lambda trial, session: Host(session, dialect),
        arguments=("{host}", "{port}"),
        reference=python_module("wirejudge", "play", "quotes", "{host}:{port}"),
        framing=partial(dialect.framing, as_server=True),
        abridged=abridged,
        json=True,
        settings=settings,
        file_settings={"dialect": "dialect.toml"},
        manual={"pictures appear": 6, "protocol described": 6, "no threads": 3},
        revision="1",
    )
    checks.add_to(suite)
    return suite
