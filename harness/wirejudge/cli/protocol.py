"""Commands that are about a protocol rather than someone's server."""

import os
from typing import Annotated

import typer

from wirejudge.cli import options, screen
from wirejudge.errors import UsageError
from wirejudge.reports.failure import number
from wirejudge.run.registry import find_suite
from wirejudge.spec.vocabulary import CORPUS
from wirejudge.text import count, printable, read_saved


def serve(context: typer.Context, protocol: Annotated[str, typer.Argument(metavar="PROTOCOL")]) -> None:
    """Run a protocol's reference server. What follows PROTOCOL is handed to it."""
    suite = find_suite(protocol, draft=True)
    command = suite.reference or suite.solution
    if not command:
        raise UsageError(f"{protocol} has no reference server.")
    try:
        os.execvp(command[0], [*command, *context.args])
    except OSError as error:
        raise UsageError(f"Cannot start {command[0]}, the reference server of {protocol}: {error.strerror}.") from None


def corpus(
    protocol: Annotated[str, typer.Argument(metavar="PROTOCOL")],
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the candidates.")] = 0,
    settings: options.Settings = None,
) -> None:
    """Draw a protocol's generated games anew, and store them. They carry points, so not during a course."""
    from wirejudge.explore.generate import choose_corpus
    from wirejudge.files import write_atomically

    if find_suite(protocol, draft=True).vocabulary:
        return _corpus_from_solution(protocol, seed)
    suite = options.suite_from(protocol, settings)
    path = suite.fuzzer.corpus if suite.fuzzer else suite.corpus
    if not suite.can_fuzz or not path:
        raise UsageError(f"{protocol} has no corpus.")
    plans, reached, known = choose_corpus(suite, seed, 1000 if suite.fuzzer else 200)
    write_atomically(path, "".join(f"{plan.to_json()}\n" for plan in plans))
    actions = sum(len(plan.actions) for plan in plans)
    print(f"{path}: {len(plans)} games of {actions} actions, which reach {reached} of {known} edges")
    return None


def _corpus_from_solution(protocol: str, seed: int) -> None:
    """Nothing is written or removed until every game has been made."""
    from wirejudge.files import write_atomically
    from wirejudge.run.workers import interrupt_on_signals
    from wirejudge.solution import learning

    suite = find_suite(protocol, draft=True)
    assert suite.folder
    folder = suite.folder / CORPUS
    old = {path: learning.MARK in read_saved(path) for path in folder.glob("*.transcript")}
    for path in (path for path, is_drawn in old.items() if not is_drawn):
        raise UsageError(f"{path} was not drawn by this command, which rewrites that folder. Move it out.")
    interrupt_on_signals()
    with screen.progress("Playing games on the solution") as display:
        files = learning.corpus(learning.sessions_of(suite), seed, display.advance)
    for name, text in files.items():
        write_atomically(folder / name, text)
    for path in (path for path in old if path.name not in files):
        path.unlink()
    print(printable(f"{os.path.relpath(folder)}: {count(len(files), 'game')}. Judging now needs no solution."))


def rules(
    protocol: Annotated[str | None, typer.Argument(metavar="PROTOCOL")] = None, settings: options.Settings = None
) -> None:
    """List a protocol's rules, with their points."""
    suite = options.suite_from(protocol, settings)
    width = max((len(rule.id) for rule in suite.rules), default=5)
    rows = [f"{rule.id:{width}} {number(rule.points):>3}  {rule.title}" for rule in suite.rules]
    total = f"{'total':{width}} {number(sum(rule.points for rule in suite.rules)):>3}"
    screen.show((row, "") for row in (*rows, total))
