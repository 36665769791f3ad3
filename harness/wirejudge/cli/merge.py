"""`wirejudge merge`: from a handout's listings to a transcript."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from wirejudge.cli import options, screen
from wirejudge.errors import UsageError
from wirejudge.run.registry import find_suite
from wirejudge.text import count, printable, read_saved


def merge(
    files: Annotated[
        list[Path], typer.Argument(metavar="LISTING...", help="What each player typed (after §) and got.")
    ],
    args: Annotated[str | None, typer.Option(metavar="WORDS", help="The server's arguments in that game.")] = None,
    protocol: options.Protocol = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it here, rather than print it.")] = None,
    private: Annotated[
        bool, typer.Option("--private", help="Take lines that seem to contradict each other as each player's own.")
    ] = False,
) -> None:
    """Merge a handout's listings into a transcript. There is one listing for each player."""
    from wirejudge.files import write_atomically
    from wirejudge.spec import listings, transcript

    suite = find_suite(protocol)
    wanted = " ".join(suite.parameters).upper()
    try:
        values = shlex.split(args or "")
    except ValueError as error:
        raise UsageError(f"--args cannot be split into words: {error}.") from None
    if args is not None and len(values) != len(suite.parameters):
        raise UsageError(
            f"--args takes {count(len(suite.parameters), 'value')} ({wanted or 'none'}), not {len(values)}."
        )
    if out and out.resolve() in (file.resolve() for file in files):
        raise UsageError(f"{out} is one of the listings, and is left as it is. Name another --out.")
    found = [each for file in dict.fromkeys(files) for each in listings.read(read_saved(file), str(file))]
    steps = listings.merge(found, suite.patterns, private=private)
    text = f"# The listings of {', '.join(each.label for each in found)}\n{transcript.write(values, steps)}"
    notes = []
    if out:
        write_atomically(out, text)
        notes.append(f"Wrote {out}: {count(len(found), 'player')}, {count(len(steps), 'step')}.")
    else:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()
    if wanted and not values:
        example = shlex.join(suite.parameters.values())
        notes.append(f"To play it, add a line 'args: {wanted}' such as 'args: {example}', or merge again with --args.")
    if notes:
        screen.show([(printable(note), "") for note in notes], stderr=True)
