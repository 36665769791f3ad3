"""Starting a protocol's folder around the command of a solution."""

import json
import os
import shlex
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.files import write_atomically
from wirejudge.process import command
from wirejudge.process.launcher import Habits, Launcher, Program, StartFailure
from wirejudge.run.folder_suite import FILE
from wirejudge.run.folder_wire import FORMAT, FRAMINGS
from wirejudge.text import printable, suggestion

_TEXT = """\
format = {format}
framing = "{framing}"

# Your own server. Bundles and grading do without it, and leave out its files if they lie in this folder.
solution = {solution}

# What is appended to the command of a server that is judged, and to the solution's unless it has a placeholder.
arguments = {arguments}

# For `wirejudge vet`: further correct servers, which show where the suite is too strict, and faulty ones.
correct = []
faulty = []

# A folder of which each launch gets a fresh copy. {{files}} stands for its path.
# files = "files"

# Messages that the server may send at any time.
# [unasked]
# ignore = ["NOTICE ..."]
# answer = {{ "PING {{token}}" = "PONG {{token}}" }}

# Where the solution's message matches one of these, any message that matches it will do.
[fuzz]
free = []

# What the placeholders of 'shapes' stand for in generated games.
[values]
# key = ["a", "b"]

# One table for each rule, the plainest first.
[[rule]]
id = "basics"
points = 1
title = "The plainest requests are answered."
# shapes = ["GET {{key}}"]
"""


def _arguments(server_cmd: str) -> str:
    """Those with which the solution listens: the port, or else none."""
    problems = []
    for arguments in (("{port}",), ()):
        launcher = Launcher(Program(server_cmd, arguments), Habits())
        try:
            with launcher.start(()) as (_, address):
                if not arguments or launcher.offered == address.port:
                    return " ".join(arguments)
        except StartFailure as failure:
            problems.append("\n".join([str(failure), *(f"  | {line}" for line in failure.output)]))
    raise UsageError(f"The solution does not start, so nothing was written. {problems[0]}")


def start_folder(folder: Path, server_cmd: str, framing: str) -> None:
    if framing not in FRAMINGS:
        raise UsageError(f"There is no framing '{framing}'. {suggestion(framing, FRAMINGS)}")
    if (folder / FILE).exists():
        raise UsageError(f"{folder / FILE} exists already, and is left as it is. Name another folder.")
    words = command.split(server_cmd)
    # A command that needs the folder's files cannot be tried before they are there.
    arguments = "{port}" if "files" in command.placeholders(server_cmd) else _arguments(server_cmd)
    solution = " ".join(_from(folder, word, is_program=not place) for place, word in enumerate(words))
    values = {"solution": json.dumps(solution, ensure_ascii=False), "arguments": json.dumps(arguments)}
    write_atomically(folder / FILE, _TEXT.format(format=FORMAT, framing=framing, **values))
    name = shlex.quote(str(folder) if "/" in str(folder) else f"./{folder}")
    steps = [
        f"Write your rules in {folder / FILE}.",
        f"Record a game for each: wirejudge play {name} --rule basics --record {name}/basics.transcript",
        f"Draw more from the solution: wirejudge corpus {name}",
        f"Try it on another correct server: wirejudge vet {name} --correct CMD",
        f"Write an assignment: wirejudge init --protocol {name}",
    ]
    lines = [f"Wrote {folder / FILE}. Next:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]
    print("\n".join(map(printable, lines)))


def _from(folder: Path, word: str, *, is_program: bool) -> str:
    """A word of the command, with a path as the folder's file must write it."""
    if word and not Path(word).is_absolute() and ("/" in word or not is_program) and os.path.exists(word):  # noqa: PTH110
        word = os.path.relpath(word, folder)
        word = f"./{word}" if is_program and "/" not in word else word
    return word if command.placeholders(word) and " " not in word else shlex.quote(word)
