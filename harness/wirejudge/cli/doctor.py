"""`wirejudge doctor`: whether judging works on this machine."""

import textwrap

import typer

from wirejudge.cli import options
from wirejudge.run.workers import interrupt_on_signals
from wirejudge.text import printable


def doctor(assignment: options.AssignmentFile = None) -> None:
    """Say what works on this machine, and how to mend the rest. Exits 0 if judging works, or else 2."""
    from wirejudge.doctor import Health, diagnose
    from wirejudge.grading.assignment_file import load

    interrupt_on_signals()
    works = True
    for found in diagnose(load(assignment) if assignment else None):
        works = works and found.health is not Health.BROKEN
        first, *rest = map(printable, f"{found.subject}: {found.detail}\n{found.advice}".strip().splitlines())
        print(
            f"{found.health.value:5}{first}", *(textwrap.indent(line, " " * 5) for line in rest), sep="\n", flush=True
        )
    print("Judging works here." if works else "Judging does not work here.")
    raise typer.Exit(0 if works else 2)
