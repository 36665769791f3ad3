"""Options that several commands have, and the assignment that they add up to."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from wirejudge.errors import UsageError
from wirejudge.grading.assignment import Assignment
from wirejudge.run.job import client_settings, parse_settings
from wirejudge.run.registry import find_suite, suite_with
from wirejudge.spec.suite import Suite
from wirejudge.text import suggestion

_LEVELS = ("auto", "bubblewrap", "user", "none")

AssignmentFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The assignment file: what to build and run, and the points.")
]
ClientCommand = Annotated[str | None, typer.Option(metavar="CMD", help="Judge the client that this command starts.")]
Protocol = Annotated[
    str | None, typer.Option(metavar="NAME|FOLDER", help="An installed protocol or a folder, if not the default.")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting of the suite. Repeatable.")
]
TimeoutScale = Annotated[float | None, typer.Option(metavar="FACTOR", help="Multiply every deadline, by up to 1000.")]
ServerPort = Annotated[
    int | None, typer.Option(metavar="PORT", help="Connect to this local port, such as one that a container forwards.")
]
Isolation = Annotated[str | None, typer.Option(metavar="LEVEL", help=f"One of: {', '.join(_LEVELS)}.")]


def parse_address(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:(\S+):)?([0-9]{1,5})", text)
    if not found or not 0 < int(found[2]) < 65536:
        raise UsageError(f"'{text}' is no address. Give PORT or HOST:PORT, with a port from 1 to 65535.")
    return (found[1] or "localhost").strip("[]"), int(found[2])


def suite_from(protocol: str | None, settings: list[str] | None) -> Suite[Any]:
    return suite_with(protocol, parse_settings(find_suite(protocol), settings or ()))


def assignment_from(
    path: Path | None,
    server_cmd: str | None,
    protocol: str | None,
    settings: list[str] | None,
    timeout_scale: float | None,
    server_port: int | None,
    isolation: str | None,
    client_cmd: str | None = None,
) -> Assignment:
    """The assignment file, or the plainest assignment, with what the options change."""
    if isolation and isolation not in _LEVELS:
        raise UsageError(f"There is no isolation '{isolation}'. {suggestion(isolation, _LEVELS)}")
    if server_cmd is not None and client_cmd is not None:
        raise UsageError("Give --server-cmd or --client-cmd, not both.")
    command = server_cmd if client_cmd is None else client_cmd
    if path:
        from wirejudge.grading.assignment_file import load

        assignment = load(path)
        if protocol and find_suite(protocol).name != find_suite(assignment.protocol).name:
            raise UsageError(f"{path} is an assignment in {assignment.protocol}, not {protocol}.")
    elif command is None:
        raise UsageError('Give the command that starts the server, as --server-cmd "...", or an --assignment FILE.')
    else:
        assignment = Assignment(protocol or find_suite(None).name, command)
    if client_cmd is not None:
        settings = [*(settings or ()), *client_settings(find_suite(assignment.protocol))]
    limits = assignment.limits
    return replace(
        assignment,
        run=assignment.run if command is None else command,
        settings={**assignment.settings, **parse_settings(find_suite(assignment.protocol), settings or ())},
        limits=limits if timeout_scale is None else replace(limits, timeout_scale=timeout_scale),
        server_port=assignment.server_port if server_port is None else server_port,
        isolation=isolation or assignment.isolation,
    )
