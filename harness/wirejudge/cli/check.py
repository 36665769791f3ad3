"""`wirejudge check`: judge one server."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from wirejudge.adapter.transcripts import transcript_check
from wirejudge.cli import options, screen
from wirejudge.errors import UsageError
from wirejudge.grading.assignment import job_for
from wirejudge.reports import formats, github, terminal
from wirejudge.results import CheckResult, Result, Verdict
from wirejudge.run import selection
from wirejudge.run.archive import OUT
from wirejudge.run.job import COMMAND_VARIABLE, Job, choose_seed, deadline_in, read_transcripts
from wirejudge.run.schedule import interim, judge
from wirejudge.run.workers import interrupt_on_signals
from wirejudge.text import printable


def check(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE|ID]...", help="Play just these transcripts, or the rules or checks with these ids."
        ),
    ] = None,
    server_cmd: Annotated[
        str | None, typer.Option(metavar="CMD", help=f"The command that starts the server, if not ${COMMAND_VARIABLE}.")
    ] = None,
    client_cmd: options.ClientCommand = None,
    attach: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Play one game on a server that is running already.")
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="With --attach: wait for Enter before each step.")] = False,
    protocol: options.Protocol = None,
    assignment: options.AssignmentFile = None,
    submission: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With an assignment: where the files are, if not here.")
    ] = None,
    isolation: options.Isolation = None,
    server_port: options.ServerPort = None,
    settings: options.Settings = None,
    timeout_scale: options.TimeoutScale = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="How many launches may overlap. Default: 6, or 3 on one core.")
    ] = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="Give every check a launch of its own, which is slower.")
    ] = False,
    fuzz: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Also search for faults with new games. Costs no points.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The seed of that search.")] = None,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", help="Where transcripts of failures go, if not wirejudge-out.", show_default=False),
    ] = OUT,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the result as JSON.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report for a browser.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the result as JUnit XML.")] = None,
    aplus: Annotated[Path | None, typer.Option(metavar="DIR", help="Write A+'s points and feedback.")] = None,
    gradescope: Annotated[Path | None, typer.Option(metavar="FILE", help="Write Gradescope's results.")] = None,
    deadline: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Be done by then, and report what was judged.")
    ] = None,
) -> None:
    """Judge a server or a client. Exits 0 if it conforms, 1 if it does not, and 2 if it could not be judged."""
    reports = formats.requested(context.params.get)
    shown: set[str] = set()
    with _reporting_errors(reports, protocol):
        if not assignment and (submission or isolation):
            raise UsageError("--submission and --isolation need an --assignment.")
        if attach is None and step:
            raise UsageError("--step needs --attach.")
        if attach is not None and (server_cmd or client_cmd or server_port or fuzz or seed or reports):
            raise UsageError("--attach starts nothing and gives no grade, so it takes no command, search or report.")
        protocol = protocol or selection.protocol_in(names or ())
        if attach is not None:
            server_cmd = "attached"
        elif server_cmd is None and client_cmd is None and not assignment:
            server_cmd = os.environ.get(COMMAND_VARIABLE) or None
        plan = options.assignment_from(
            assignment, server_cmd, protocol, settings, timeout_scale, server_port, isolation, client_cmd
        )
        job = replace(job_for(plan), jobs=jobs, alone=alone, out=str(out), deadline=deadline_in(deadline))
        job = replace(job, seed=choose_seed(seed, fuzz), fuzz=fuzz)
        job = _narrowed(job, names) if names else job
        if attach is not None:
            from wirejudge.cli.attach import play_attached

            sys.exit(play_attached(job, attach, stepping=step))
        if fuzz:
            screen.show([(f"Fuzzing for {fuzz:g} s after the scored checks, with --seed {job.seed}.", "")], stderr=True)
        interrupt_on_signals()
        with screen.progress(f"Judging {job.suite.name}") as display:

            def on_interim(so_far: Result) -> None:
                formats.write(reports, so_far, interim=True)
                if lines := list(terminal.faults(so_far, shown)):
                    display.show(lines)

            if assignment:
                from wirejudge.grading.alone import check_alone

                result = check_alone(assignment, plan, submission, job, display.advance, on_interim)
            else:
                on_interim(interim(job))
                result = judge(job, display.advance, on_interim=on_interim)
    lines = [*terminal.failures(result, shown), *terminal.table(result, shutil.get_terminal_size((200, 0)).columns)]
    screen.show(lines + [(annotation, "") for annotation in github.publish(result)])
    formats.write(reports, result)
    raise typer.Exit(result.exit_status)


def _narrowed(job: Job, names: Sequence[str]) -> Job:
    ids = [name for name in names if selection.is_id(job, name)]
    paths = [name for name in names if name not in ids]
    for name in paths:
        selection.refuse_near_miss(job, name)
    files = read_transcripts(map(selection.file_in, paths))
    if not ids:
        return replace(job, transcripts=files, only_transcripts=True)
    ids += (transcript_check(job.suite, file).id for file in files)
    return selection.selecting(replace(job, transcripts=(*job.transcripts, *files)), ids)


@contextlib.contextmanager
def _reporting_errors(reports: Mapping[str, Path], protocol: str | None) -> Iterator[None]:
    """If we fail, the reports say so, lest a platform take an earlier one for the student's grade."""
    try:
        yield
    except Exception as error:
        note = "\n".join(map(printable, (str(error) if isinstance(error, UsageError) else repr(error)).splitlines()))
        failed = CheckResult("setup", "The judge is set up.", None, Verdict.ERROR, note=note)
        result = Result(printable(protocol or ""), "", (), (failed,))
        formats.write(reports, result)
        screen.show((annotation, "") for annotation in github.publish(result))
        raise
