"""Writing a first assignment file, which shows every choice that staff have."""

import json
import os
import shlex
import tomllib
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from wirejudge.cli import options
from wirejudge.errors import UsageError
from wirejudge.spec.suite import Setting, Suite
from wirejudge.text import printable, read_saved, suggestion

_GENERIC = """\
# Where the student's files go in the built folder. Each is found by its name. With none, all are taken.
files = []

# The staff's folder, on a copy of which the student's files are laid.
# template = "template"

# A script for sh, run once in the built folder. Status 127 counts as a fault of the machine.
# build = "make"

# Starts one server in the built folder. No shell runs it.
run = "./server"
"""
_GENERAL = """\
# A folder with a correct submission. It is judged before a class and before a bundle, to show that all this works.
# solution = "solution"

# Further games to play: *.transcript files, or folders of them.
transcripts = []

# The same, but a report shows only their rule, and students get no copy.
hidden = []

# Only if every server is to listen on one fixed port.
# server_port = 4321

# The level of isolation: "bubblewrap", "user" or "none". "auto" takes the best that works.
isolation = "auto"

# Further folders that builds and servers may read, such as a toolchain in a home folder.
readable = []
"""
_DEADLINE = """\
# Which attempt is graded, and what lateness costs. Only `wirejudge grade` reads this.
[deadline]
attempt = "last"  # or "best"
# due = 2030-01-31T23:59:00+02:00
# late_days = 3  # a later attempt does not count
# penalty_per_day = 10  # percent of the score, for each started day
# extensions = { "012345" = 2030-02-07T23:59:00+02:00 }
"""
_LIMITS = {
    "memory_mb": "Resident, for all processes of one launch or build.",
    "processes": "Processes and threads together.",
    "file_mb": "Of any one file that the build or the server writes.",
    "build_seconds": "Of CPU time.",
    "seconds": "For a whole submission, by the clock. One that takes longer goes to review.",
    "timeout_scale": "Multiplies every wait for the server.",
}


def init(
    path: Annotated[
        Path | None, typer.Argument(metavar="[PATH]", help="The assignment file, or with --server-cmd the folder.")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help="The students' language, such as scala, java, python or c.")
    ] = None,
    protocol: Annotated[str | None, typer.Option(metavar="NAME|FOLDER", help="The protocol of the assignment.")] = None,
    settings: options.Settings = None,
    server_cmd: Annotated[
        str | None, typer.Option(metavar="CMD", help="Start a protocol's folder around this solution.")
    ] = None,
    framing: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its messages, such as lines, crlf, resp, http, irc or json.")
    ] = None,
) -> None:
    """Write an assignment file, or start a protocol's folder. The latter takes your solution as --server-cmd."""
    if server_cmd is not None:
        if not path or preset or protocol:
            raise UsageError("With --server-cmd, name a new folder, and give neither --preset nor --protocol.")
        from wirejudge.cli.new_protocol import start_folder

        start_folder(path, server_cmd, framing or "lines")
        return
    if framing:
        raise UsageError("--framing is for a new protocol, which needs a --server-cmd.")
    file = path or Path("assignment.toml")
    suite = options.suite_from(protocol, settings)
    fragment = _fragment(suite, preset)
    text = _assignment_text(suite, fragment, _protocol_from(file.parent, suite))
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        raise UsageError(f"{file} exists already, and is left as it is. Name another file.") from None
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from None
    steps = ["Read it, and change what differs in your course."]
    if fragment is _GENERIC:
        presets = f" (--preset fills them in for: {', '.join(suite.presets)})" if suite.presets else ""
        steps.append(f"Set 'files', 'build' and 'run'{presets}.")
    if (template := tomllib.loads(fragment).get("template")) and not (file.parent / template).is_dir():
        steps.append(f"Put the staff's template in the folder {file.parent / template}.")
    steps.append("Put a correct submission in a folder beside it, and name that as 'solution'.")
    steps.append(f"Grade the class: wirejudge grade DOWNLOAD --assignment {shlex.quote(str(file))} --out grades")
    print(printable(f"Wrote {file}. Next:"))
    for number, step in enumerate(steps, 1):
        print(f"  {number}. {printable(step)}")


def _fragment(suite: Suite[Any], preset: str | None) -> str:
    if preset is None or not suite.presets:
        return _GENERIC
    if preset.lower() not in suite.presets:
        raise UsageError(f"{suite.name} has no preset '{preset}'. {suggestion(preset, suite.presets)}")
    return read_saved(suite.presets[preset.lower()])


def _protocol_from(folder: Path, suite: Suite[Any]) -> str:
    """How a file in `folder` names the suite. A bare name could be taken for an installed protocol's."""
    if not suite.folder:
        return suite.name
    relative = os.path.relpath(suite.folder, folder.resolve())
    return relative if relative.startswith(".") else f"./{relative}"


def _assignment_text(suite: Suite[Any], fragment: str, protocol: str) -> str:
    from wirejudge.grading.assignment import Limits
    from wirejudge.grading.assignment_file import FORMAT

    parts = [
        "# An assignment for wirejudge. The folders and files that it names are relative to this file.\n"
        f"format = {FORMAT}\ntitle = {_toml(suite.name.capitalize())}\nprotocol = {_toml(protocol)}\n",
        fragment,
        _GENERAL,
        _DEADLINE,
        _table("settings", "Variants of the protocol.", [(*item, "") for item in suite.settings.items()]),
        _table(
            "limits",
            "What one submission may use.",
            [(name, value, _LIMITS.get(name, "")) for name, value in asdict(Limits()).items()],
        ),
        _table("points", "What each rule earns.", [(rule.id, rule.points, rule.title) for rule in suite.rules]),
        _table(
            "deductions",
            "What breaking a source rule costs. At 0 it is only flagged.",
            [(rule.id, rule.points, rule.title) for rule in suite.source_rules],
        ),
        _table(
            "manual",
            "What a person marks, with the most that each item gives. For none, keep the table and empty it.",
            [(*item, "") for item in suite.manual.items()],
        ),
    ]
    return "\n".join(parts)


def _table(name: str, purpose: str, rows: Iterable[tuple[str, Setting, str]]) -> str:
    pairs = {f"{key if key.isidentifier() else _toml(key)} = {_toml(value)}": note for key, value, note in rows}
    width = max(map(len, pairs), default=0)
    lines = [f"{pair:{width}}  # {printable(note)}" if note else pair for pair, note in pairs.items()]
    return "\n".join([f"# {purpose}", f"[{name}]", *lines, ""])


def _toml(value: Setting) -> str:
    return json.dumps(value, ensure_ascii=False)
