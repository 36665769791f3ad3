"""Drawing games with Hypothesis, against the model and with no server, and choosing the few that reach most."""

import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import InvalidArgument

from wirejudge.oracle.checked_model import CheckedModel, guarded, mistake_in
from wirejudge.oracle.rehearsal import Position, rehearse
from wirejudge.spec.model import CONCURRENT, DELIVERY, SEND, Action
from wirejudge.spec.plan import Plan
from wirejudge.spec.suite import Suite

Drawn = TypeVar("Drawn")
LENGTH = 120
"""The most draws in one game. A game that the model does not end has this many."""
_CLIENTS = ("Ann", "Bob", "Cat")
_AT_ONCE = 4
_BATCH = 9
"""Hypothesis keeps the first tenth of a run's examples small, so runs are kept under ten."""


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, values))


def plans(suite: Suite[Any]) -> st.SearchStrategy[Plan]:
    if suite.fuzzer:
        return suite.fuzzer.plans()
    actions, referee = suite.actions, suite.referee
    assert actions
    if referee:
        launches = (suite.launches() if suite.launches else st.just(suite.parameters.values())).map(_texts)
        return launches.flatmap(lambda args: actions(referee(args)).map(lambda moves: Plan(args, tuple(moves))))
    model = CheckedModel(suite)
    styles = [{feature} for feature in sorted(DELIVERY.intersection(suite.features))]
    delivery = st.sampled_from([set[str](), *styles, *[{CONCURRENT}] * (CONCURRENT in suite.features), set()])

    @st.composite
    def games(draw: st.DrawFn) -> Plan:
        args = _texts(draw(suite.launches()) if suite.launches else suite.parameters.values())
        position, played = Position(model, model.start(args)), list[Action]()
        for _ in range(LENGTH):
            try:
                drawn = draw(guarded(actions, lambda strategy: strategy, position.state))
            except InvalidArgument as error:
                raise mistake_in(actions, f"nothing can be drawn in the state {position.state}: {error}") from None
            if isinstance(drawn, str):
                crowded = len(played) >= _AT_ONCE and all(each.follows for each in played[1 - _AT_ONCE :])
                drawn = Action(
                    draw(st.sampled_from(_CLIENTS)), SEND, drawn, frozenset(() if crowded else draw(delivery))
                )
            steps = list(position.steering([drawn] if isinstance(drawn, Action) else drawn))
            played += (step.action for step in steps)
            position = steps[-1].after if steps else position
            if any(outcome.exits for step in steps for outcome in step.outcomes):
                break
        return Plan(args, tuple(played))

    return games()


def draw(suite: Suite[Any], seed: int) -> Iterator[Plan]:
    """Games without end. A seed gives the same ones, with the same version of Hypothesis."""
    strategy = plans(suite)
    for batch in itertools.count():
        yield from examples(strategy, f"{seed} {batch}")


def examples(strategy: st.SearchStrategy[Drawn], seed: str) -> list[Drawn]:
    drawn: list[Drawn] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=_BATCH,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def keep(example: Drawn) -> None:
        drawn.append(example)

    with tempfile.TemporaryDirectory(prefix="wirejudge-") as home:
        set_hypothesis_home_dir(home)  # rather than a folder among the student's files
        keep()
    return drawn[1:] or drawn  # the first is always the simplest


def edges(model: CheckedModel, plan: Plan) -> Iterator[object]:
    """The situations that a game reaches: each kind of action after each other, and with its client's past."""
    yield from ((place, len(value).bit_length()) for place, value in enumerate(plan.args))
    before, past = frozenset[str](), dict[str, set[object]]()
    for step in rehearse(model, plan):
        kind, own = step.tags.difference(model.suite.ordinary, DELIVERY), past.setdefault(step.action.client, set())
        yield from (step.tags, (before, kind), *((kind, earlier) for earlier in own))
        if not own:
            own.update(("arrived after", tag) for tag in before)
        own.update(step.features)
        before = kind


def _runs_of_moves(plan: Plan) -> Iterator[object]:
    """The situations that a referee's game reaches: its arguments, and each move after each one or two others."""
    moves = plan.actions
    yield from (plan.args, *moves, *itertools.pairwise(moves))
    yield from zip(*([move[0] for move in moves[skip:]] for skip in range(3)), strict=False)


def choose_corpus(suite: Suite[Any], seed: int, candidates: int) -> tuple[list[Plan], int, int]:
    """The few games that together reach most edges; how many they reach; and how many all candidates do."""
    reach: Callable[[Plan], Iterable[object]]
    games: Sequence[Plan] = list(itertools.islice(draw(suite, seed), candidates))
    if suite.fuzzer:
        reach, size = suite.fuzzer.edges, suite.fuzzer.corpus_size
    elif suite.referee:
        reach, size = _runs_of_moves, suite.corpus_size
    else:
        model, size = CheckedModel(suite), suite.corpus_size
        reach = lambda plan: edges(model, plan)  # noqa: E731
        if any(check.rule and check.rule == suite.features.get(CONCURRENT) for check in suite.checks):
            # What depends on timing has a scripted check, and so needs no place among the games that carry points.
            games = [p.having(replace(a, features=a.features - {CONCURRENT}) for a in p.actions) for p in games]
    pool = [(plan, set(reach(plan))) for plan in games]
    chosen, reached = [], set[object]()
    for _ in range(size):
        plan, new = max(pool, key=lambda pair: (len(pair[1] - reached), -len(pair[0].actions)))
        if new - reached:
            chosen.append(plan)
            reached |= new
    return chosen, len(reached), len(set[object]().union(*(found for _, found in pool)))
