"""`wirejudge export`: take a graded class back to its platform."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wirejudge.cli import screen
from wirejudge.errors import UsageError
from wirejudge.files import write_atomically
from wirejudge.text import count, printable


class Platform(StrEnum):
    APLUS = "aplus"
    CANVAS = "canvas"
    MOODLE = "moodle"


def export(
    platform: Annotated[Platform, typer.Argument(metavar="aplus|canvas|moodle", help="Where the grades go.")],
    graded: Annotated[Path, typer.Argument(metavar="GRADED_DIR", help="The --out folder of `wirejudge grade`.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to upload.")],
    exercise_id: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="A+: the exercise, unless the download gave it.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help='Canvas: a column, as "Name (4567)".')] = None,
    gradebook: Annotated[Path | None, typer.Option(metavar="FILE", help="Canvas: the exported gradebook.")] = None,
    names: Annotated[
        Path | None, typer.Option(metavar="DOWNLOAD", help="Canvas: says whose the anonymous files are.")
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Canvas: also write the feedback as a zip.")
    ] = None,
    feedback_column: Annotated[str | None, typer.Option(metavar="NAME", help="Moodle: where feedback goes.")] = None,
    worksheet: Annotated[Path | None, typer.Option(metavar="FILE", help="Moodle: the grading worksheet.")] = None,
) -> None:
    """Write grades in a form that a platform imports. It says what that will change, and who is unmatched."""
    from wirejudge.grading.exports import aplus, canvas, moodle
    from wirejudge.grading.exports.graded import Ledger, read_grades

    for option, value, owner in (
        ("--exercise-id", exercise_id, Platform.APLUS),
        ("--column", column, Platform.CANVAS),
        ("--gradebook", gradebook, Platform.CANVAS),
        ("--names", names, Platform.CANVAS),
        ("--feedback", feedback, Platform.CANVAS),
        ("--feedback-column", feedback_column, Platform.MOODLE),
        ("--worksheet", worksheet, Platform.MOODLE),
    ):
        if value is not None and owner is not platform:
            raise UsageError(f"{option} is for {owner}, not {platform}.")
    for source in filter(None, (gradebook, worksheet, names, graded / "manual.csv")):
        if source.resolve() in (out.resolve(), feedback and feedback.resolve()):
            raise UsageError(f"The export would overwrite {source}. Give another name.")
    ledger = Ledger()
    grades = read_grades(graded, ledger)
    if platform is Platform.APLUS:
        content = aplus.render(grades, ledger, exercise_id)
    elif platform is Platform.CANVAS:
        content, users = canvas.render(canvas.with_names(grades, names) if names else grades, ledger, column, gradebook)
    elif worksheet:
        content = moodle.render(grades, ledger, worksheet, feedback_column)
    else:
        raise UsageError("Download the assignment's grading worksheet from Moodle, and give it with --worksheet.")
    remarks = [f"Left out {line}" for line in ledger.left_out]
    remarks += (f"No grade for {student}." for student in ledger.unmatched)
    remarks += (f"Replaces {line}" for line in ledger.replaced)
    remarks += (f"Warning: {line}" for line in ledger.warnings)
    if remarks:
        screen.show([(printable(line), "yellow") for line in remarks], stderr=True)
    if not ledger.exported:
        raise UsageError(f"No submission can be exported, so {out} is not written.")
    if feedback:
        write_atomically(feedback, canvas.feedback(users))
    write_atomically(out, content)
    done = f"{out}: {ledger.exported} of {count(len(grades), 'submission')}. {ledger.outlook()}"
    screen.show([(printable(done), "green")], stderr=True)
