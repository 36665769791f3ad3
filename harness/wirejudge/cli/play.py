"""The `play` command: it finds or starts the server, and leaves the rest to the suite's client."""

import contextlib
import os
import shlex
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any

import typer

from wirejudge.cli.options import ServerPort, Settings, parse_address
from wirejudge.cli.screen import show
from wirejudge.errors import UsageError
from wirejudge.files import write_atomically
from wirejudge.run.job import parse_settings
from wirejudge.run.registry import find_suite, suite_with
from wirejudge.spec.suite import Suite
from wirejudge.text import count, printable, read_saved, suggestion
from wirejudge.wire.sessions import Sessions, program_of


def _arguments(suite: Suite[Any], text: str) -> tuple[str, ...]:
    try:
        args = tuple(shlex.split(text))
    except ValueError as error:
        raise UsageError(f"--args: {error}.") from None
    if len(args) != len(suite.parameters):
        wanted = f"{count(len(suite.parameters), 'value')} ({' '.join(suite.parameters).upper() or 'none'})"
        raise UsageError(f"--args takes {wanted}, not {len(args)}.")
    return args


def _require_writable(path: Path) -> None:
    """Better to hear it now than after the game."""
    if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"{path}: the recording cannot be written there.")


def _complete(record: Path, rule: str | None, fresh: Sessions | None) -> int:
    """Give a recording its rule, and loosen it by playing it again. If that fails, it stays as it was recorded."""
    title, _, steps = read_saved(record).partition("\n")
    status = 0
    if fresh and not steps.count("\n#"):  # a comment stands for a message that the model objected to
        from wirejudge.solution.learning import rerecord
        from wirejudge.solution.telling import Unfit

        try:
            steps, doubt = rerecord(fresh, steps, str(record))
            said = "Played again on fresh launches, with what varies loosened. It passes on its own server."
            said += f"\nRead it closely, as the server is erratic: {doubt}" * bool(doubt)
        except Unfit as error:
            said, status = f"The recording is kept as it came, and may not pass. {error}", 1
        show([(printable(line), "red" * status) for line in said.splitlines()], stderr=True)
    write_atomically(record, f"{title}\n" + f"rule: {rule}\n\n" * bool(rule) + steps)
    return status


def play(
    protocol: Annotated[str, typer.Argument(metavar="PROTOCOL")],
    address: Annotated[str | None, typer.Argument(metavar="[[HOST:]PORT]")] = None,
    server_cmd: Annotated[
        str | None, typer.Option(metavar="CMD", help="Start this server, show its last lines, and stop it afterwards.")
    ] = None,
    args: Annotated[
        str | None,
        typer.Option(metavar="VALUES", help="The server's arguments, in quotes. With an address: those that it has."),
    ] = None,
    name: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help="Join by this name. Repeatable.")] = None,
    raw: Annotated[
        bool,
        typer.Option("--raw", help=r"Send lines unchecked, with escapes such as \xNN; a final \c sends no line end."),
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the game as a transcript, however it ends.")
    ] = None,
    rule: Annotated[str | None, typer.Option(metavar="ID", help="The rule that the recording is to check.")] = None,
    bot: Annotated[bool, typer.Option("--bot", help="Let a bot play.")] = False,
    pace: Annotated[float | None, typer.Option(metavar="SECONDS", help="How long the bot takes over a move.")] = None,
    strategy: Annotated[str | None, typer.Option(metavar="NAME", help="Which bot, if the game has several.")] = None,
    settings: Settings = None,
    server_port: ServerPort = None,
) -> None:
    """Play a game by hand. The server is running already, or --server-cmd starts it."""
    from wirejudge.process.launcher import Habits, Launcher, StartFailure
    from wirejudge.run.workers import interrupt_on_signals
    from wirejudge.wire.request import Request

    changed = parse_settings(find_suite(protocol, draft=True), settings or ())
    suite = suite_with(protocol, changed, draft=True)
    if address is None and server_cmd is None and suite.solution:
        server_cmd = shlex.join(suite.solution)
    if rule is not None and not (record and suite.rule(rule)):
        cure = f"There is no rule '{rule}'. {suggestion(rule, (each.id for each in suite.rules))}"
        raise UsageError(cure if record else "--rule is for a --record.")
    if (address is None) == (server_cmd is None):
        raise UsageError('Give either the [HOST:]PORT of a running server, or --server-cmd "..." to start one.')
    if server_port is not None and not 0 < server_port < 65536:
        raise UsageError(f"The server's port must be from 1 to 65535, not {server_port}.")
    if strategy is not None and not bot:
        raise UsageError("--strategy is for a --bot.")
    if pace is not None and not 0 <= pace <= 3600:
        raise UsageError(f"The pace must be from 0 to 3600 seconds, not {pace}.")
    if record:
        _require_writable(record)
    values = () if args is None else _arguments(suite, args)
    client = suite.client or entry_points(group="wirejudge.consoles")["plain"].load()
    interrupt_on_signals()
    try:
        with contextlib.ExitStack() as held:
            server = None
            if server_cmd is None:
                host, port = parse_address(address or "")
                hosts: tuple[str, ...] = (host,)
            else:
                values = values or suite.play_args or tuple(suite.parameters.values())
                program = replace(program_of(suite, server_cmd), server_port=server_port)
                server, found = held.enter_context(Launcher(program, Habits(), alone=False).start(values))
                hosts, port = found.hosts, found.port
            chosen, names = {**suite.settings, **changed}, tuple(name or ())
            status = client(
                Request(suite, hosts, port, server, values, chosen, names, raw, record, bot, pace, strategy)
            )
        if record and record.is_file() and not status:
            fresh = None
            if server and not suite.client:
                fresh = Sessions(suite, chosen, Launcher(program, Habits(), alone=False))
            status = _complete(record, rule, fresh)
    except StartFailure as failure:
        show([(printable(str(failure)), "red"), *((f"  {line}", "") for line in failure.output)], stderr=True)
        status = 1
    except KeyboardInterrupt:
        status = 130
    raise typer.Exit(status)
