"""`wirejudge vet`: judge a suite, by servers that are known to be right and wrong."""

import shlex
from collections.abc import Iterator
from typing import Annotated

import typer

from wirejudge.cli import options, screen
from wirejudge.errors import UsageError
from wirejudge.process import command
from wirejudge.reports import failure, terminal
from wirejudge.results import Result, Verdict
from wirejudge.run.job import Job
from wirejudge.run.registry import find_suite
from wirejudge.text import count, listed, printable


def vet(
    protocol: Annotated[str, typer.Argument(metavar="PROTOCOL", help="A protocol's name or folder.")],
    reference: Annotated[str | None, typer.Option(metavar="CMD", help="A correct server, if not the suite's.")] = None,
    faulty: Annotated[
        list[str] | None, typer.Option(metavar="CMD", help="A server with a fault, if not the suite's. Repeat it.")
    ] = None,
    correct: Annotated[
        list[str] | None, typer.Option(metavar="CMD", help="A further correct server, if not the suite's. Repeat it.")
    ] = None,
    timeout_scale: options.TimeoutScale = None,
) -> None:
    """Test a suite on correct and faulty servers. Each faulty one must lose a rule, and each rule must be lost."""
    from wirejudge.run.schedule import judge
    from wirejudge.run.workers import interrupt_on_signals

    suite = find_suite(protocol)
    own = suite.reference or suite.solution
    if reference is None and not own:
        raise UsageError(f"{suite.name} names no reference server. Give one, as --reference CMD.")
    servers = [shlex.join(own) if reference is None else reference, *(faulty or suite.faulty)]
    others = correct or suite.correct
    for server in (*servers, *others):
        command.split(server)
    interrupt_on_signals()

    def judged(server: str, *, exhaustive: bool = False) -> tuple[str, Result]:
        name = printable(server.replace(f"{suite.folder}/", "") if suite.folder else server)
        with screen.progress(name) as display:
            scale = 1 if timeout_scale is None else timeout_scale
            return name, judge(Job(protocol, server, timeout_scale=scale, exhaustive=exhaustive), display.advance)

    name, result = judged(servers[0])
    if result.exit_status:
        verdict = f"The suite does not pass its reference, {name}, so no faulty server was tried."
        screen.show([*terminal.failures(result), *terminal.table(result, 200), (verdict, "red")])
        raise typer.Exit(result.exit_status)
    screen.show([(f"PASS    {name}: the reference gets {_score(result)}", "green")])
    charged = 0
    for name, result in (judged(server, exhaustive=True) for server in others):
        charged += bool(result.exit_status)
        screen.show(_strictness(name, result))
    exercised, uncaught = set[str](), 0
    for name, result in map(judged, servers[1:]):
        lost = _with(result, Verdict.FAIL)
        exercised.update(lost)
        uncaught += not lost or result.exit_status == 2
        screen.show(_outcome(name, result))
    idle = [rule.id for rule in suite.rules if rule.id not in exercised]
    problems = [f"The suite charges {count(charged, 'correct server')}. Loosen those expectations."] * bool(charged)
    problems += [f"{count(uncaught, 'faulty server')} lost no rule, or could not be judged."] * bool(uncaught)
    problems += [f"No faulty server exercises: {', '.join(idle)}."] * bool(idle)
    problems += ["Name some with --faulty CMD, or as 'faulty' in the suite."] * (len(servers) == 1)
    fine = f"All is well: {count(len(servers) - 1, 'faulty server')} caught, and every rule exercised."
    screen.show([("", ""), *([(problem, "red") for problem in problems] or [(fine, "green")])])
    raise typer.Exit(1 if problems else 0)


def _with(result: Result, verdict: Verdict) -> list[str]:
    return [rule.id for rule in result.rules if rule.verdict is verdict]


def _score(result: Result) -> str:
    return f"{failure.number(result.score)}/{failure.number(result.max_score)}"


def _strictness(name: str, result: Result) -> Iterator[terminal.Line]:
    """Each expectation that a correct server breaks. Those that it breaks in the same way are named together."""
    if not result.exit_status:
        yield f"PASS    {name}: gets {_score(result)}", "green"
        return
    yield f"STRICT  {name}: is correct, but gets {_score(result)}", "red"
    places: dict[tuple[str | None, str], list[str]] = {}
    for check, finding in ((each, found) for each in result.checks for found in each.findings):
        place = finding.remark[3:-1] if finding.remark.startswith("At ") else finding.path or check.id
        places.setdefault((finding.rule, finding.message), []).append(place)
    for (rule, message), where in places.items():
        yield from ((f"  {listed(where, 2)} ({rule or 'no rule'})", ""), (f"    {message}", ""))
    yield from ((f"  {error}", "") for error in failure.errors(result))


def _outcome(name: str, result: Result) -> Iterator[terminal.Line]:
    lost, blocked = _with(result, Verdict.FAIL), _with(result, Verdict.BLOCKED)
    if result.exit_status == 2:
        yield from ((f"ERROR   {name}: {error}", "red") for error in failure.errors(result))
    elif lost:
        also = f", which blocks {', '.join(blocked)}" if blocked else ""
        yield f"CAUGHT  {name}: loses {', '.join(lost)}{also} ({_score(result)})", "yellow" if lost[1:] else ""
    elif result.exit_status:
        cause = next((finding.message for _, finding in result.faults()), "").partition("\n")[0]
        yield f"UNCLEAR {name}: fails, but breaks no rule. {cause}", "red"
    else:
        yield f"MISSED  {name}: passes every check", "red"
