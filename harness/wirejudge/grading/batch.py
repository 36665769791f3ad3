"""Grading a class. Each result is stored as it comes, and the outputs are made from the store."""

import contextlib
import fcntl
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.grading import executors, isolation
from wirejudge.grading.assignment import Assignment, job_for
from wirejudge.grading.controls import read_solution
from wirejudge.grading.course import Course
from wirejudge.grading.effort import Effort
from wirejudge.grading.examiner import Order, not_played, read_file, read_files, remove
from wirejudge.grading.intake import take_in
from wirejudge.grading.machine import UnfitMachine, grade_one
from wirejudge.grading.outputs import Summary, read_marks, write_outputs
from wirejudge.grading.own_settings import own_files, with_texts
from wirejudge.grading.records import Evaluation, Status, Submission, Unplayable
from wirejudge.grading.roster import Roster
from wirejudge.grading.store import Store
from wirejudge.process import platform
from wirejudge.run.folder_files import files_of
from wirejudge.text import count, printable

Progress = Callable[[int, int], None]
_WORTH_PREPARING = 3


@dataclass(frozen=True)
class Batch:
    source: Path
    out: Path
    assignment: Assignment
    jobs: int | None = None
    scheduler: str | None = None
    rerun: bool = False
    only: tuple[str, ...] = ()
    """The submissions or students to grade. The others stay as they are."""
    exercise: int | None = None

    @property
    def tag(self) -> str:
        return hashlib.sha256(bytes(self.out.resolve())).hexdigest()[:12]

    @property
    def hidden(self) -> tuple[str, ...]:
        return str(self.source.resolve()), str(self.out.resolve())


@contextlib.contextmanager
def _workplace(batch: Batch) -> Iterator[Path]:
    """The output folder for this run alone, swept of what a killed run left."""
    if batch.out.resolve() == batch.source.resolve():
        raise UsageError("The results need a folder of their own, not that of the submissions.")
    try:
        batch.out.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (batch.out / ".lock").open("w")
    except OSError as error:
        raise UsageError(f"Cannot write to {batch.out}: {error.strerror}.") from None
    work = batch.out / ".work"
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"Another run is writing to {batch.out}.") from None
        for stale in (work, *Path(tempfile.gettempdir()).glob(f"wirejudge-{batch.tag}-*")):
            remove(stale)
        work.mkdir(mode=0o700)
        try:
            yield work
        finally:
            remove(work)


def _run(batch: Batch, store: Store, wanted: Mapping[str, Submission], on_progress: Progress) -> Effort:
    assignment, waiting = batch.assignment, list(wanted.items())[::-1]
    job, ours = job_for(assignment), version("wirejudge")
    tag = f"{batch.tag}-{os.urandom(4).hex()}"  # a new one has the machine checked again
    folder = job.suite.folder if batch.scheduler else None
    brought = (
        {str(path.relative_to(folder)): read_file(path) for path in files_of(folder, job.suite.withheld)}
        if folder
        else {}
    )
    job = replace(job, protocol=job.suite.protocol)
    order = Order(assignment, {}, job, batch.hidden, tag, brought)
    order = replace(order, solution=read_solution(assignment), prepares=len(wanted) >= _WORTH_PREPARING)
    place = executors.cluster(batch.scheduler, batch.jobs) if batch.scheduler else executors.local(batch.jobs)
    with place as (executor, width):
        effort, running = Effort(), dict[Future[Evaluation], str]()
        while waiting or running:
            on_progress(len(wanted) - len(waiting) - len(running), len(wanted))
            while waiting and len(running) < width:
                key, submission = waiting.pop()
                own = replace(order, files=read_files(submission, assignment))
                running[executor.submit(grade_one, own, ours)] = key
            # With a timeout, since Ctrl-C may reach another thread, which does not wake this one.
            for future in wait(running, 0.5, FIRST_COMPLETED).done:
                if isinstance(error := future.exception(), UsageError):
                    raise UnfitMachine(str(error))
                problem = Unplayable(Status.ERROR, printable(f"The judge failed: {error!r}"))
                evaluation = not_played(job, problem) if error else future.result()
                store.save(running.pop(future), evaluation)
                effort += evaluation.effort
    return effort


def grade(batch: Batch, say: Callable[[str], None], on_progress: Progress) -> Summary:
    platform.lift_limits()
    assignment = with_texts(batch.assignment)
    batch = replace(batch, assignment=assignment)
    if not batch.source.exists():
        raise UsageError(f"{batch.source}: there is no such file or folder")
    with _workplace(batch) as work:
        store = Store(batch.out / ".results", assignment)
        intake = take_in(
            batch.source,
            assignment.files,
            work,
            skip=[batch.out],
            optional=own_files(assignment),
            deadline=assignment.deadline,
            exercise=batch.exercise,
        )
        course = Course(assignment, store, Roster(batch.out, store), intake.submissions, batch.only)
        read_marks(batch.out, assignment, course.ids)  # a mistake there should not wait until the end
        due = [(key, attempt) for key, attempt in course.attempts if _is_due(batch, store, key)]
        unchanged, unplayable = len(course.attempts) - len(due), sum(bool(each.problem) for each in course.taken)
        others = {"that cannot be run": unplayable, "kept": len(course.kept)}
        rest = "".join(f", {many} {what}" for what, many in others.items() if many)
        say(f"{count(len(course.ids), 'submission')}: {len(due)} to run, {unchanged} unchanged{rest}.")
        if due:
            where = batch.scheduler and f"Sending them to {batch.scheduler}, where they wait for its workers."
            say(where or str(isolation.choose(assignment, batch.hidden)))
            first = f"The reference {job_for(assignment).suite.subject}"
            say(f"{first} {'and the solution go' if assignment.solution else 'goes'} first, to check the machine.")
            began = time.monotonic()
            effort = _run(batch, store, dict(due), on_progress)
            say(effort.describe(time.monotonic() - began, None if batch.scheduler else platform.cores()))
        marks = read_marks(batch.out, assignment, course.ids)
        marks = replace(marks, warnings=(*course.warnings(), *marks.warnings))
        levels = {each.isolation for key, _ in course.attempts if (each := store.load(key))}
        notes = [str(isolation.Isolation(level)) for level in sorted(levels - {""})]
        return write_outputs(batch.out, assignment, course.graded(marks), intake.entries, marks, notes, course.kept)


def _is_due(batch: Batch, store: Store, key: str) -> bool:
    stored = None if batch.rerun else store.load(key)
    return (
        stored is None or stored.status is Status.ERROR or batch.assignment.isolation not in ("auto", stored.isolation)
    )
