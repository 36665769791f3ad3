"""The entry point: it names the commands, and turns our errors into plain lines and exit status 2."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import typer

_COMMANDS = {
    "check": "check",
    "serve": "protocol",
    "play": "play",
    "rules": "protocol",
    "init": "init",
    "grade": "grade",
    "export": "export",
    "bundle": "bundle",
    "doctor": "doctor",
    "merge": "merge",
    "vet": "vet",
    "corpus": "protocol",
}
"""Each with its module, of which only the one in use is loaded."""
_PASSING_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "allow_interspersed_args": False}


def app(only: Sequence[str] = ()) -> "typer.Typer":
    """With all the commands, or just the one that `only` names."""
    import typer

    group = typer.Typer(
        help="Start a server, play it with several clients, and say which rules of its protocol it keeps.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    group.callback()(lambda: None)  # a group, even when only one command is loaded
    for name in [name for name in _COMMANDS if name in only] or _COMMANDS:
        command = getattr(import_module(f"wirejudge.cli.{_COMMANDS[name]}"), name)
        group.command(context_settings=_PASSING_ON if name == "serve" else None)(command)
    return group


def main() -> None:
    """`serve` is launched many times in a run, so a server with an entry point starts before anything else loads."""
    if sys.argv[1:2] == ["serve"] and sys.argv[2:] and sys.platform != "win32":
        for server in entry_points(group="wirejudge.servers", name=sys.argv[2]):
            server.load()(sys.argv[3:])
            return
    _run_command()


def _run_command() -> None:
    import traceback

    from wirejudge.errors import UsageError
    from wirejudge.text import printable

    try:
        if sys.platform == "win32":
            raise UsageError("wirejudge needs Linux or macOS. On Windows, run it inside WSL.")
        app(sys.argv[1:2])(prog_name="wirejudge")
    except UsageError as error:
        print("wirejudge:", "\n".join(map(printable, str(error).splitlines())), file=sys.stderr)
        sys.exit(2)
    except Exception:
        print(
            f"{traceback.format_exc()}wirejudge: this is a fault of the judge, not of the server.",
            file=sys.stderr,
        )
        sys.exit(2)
