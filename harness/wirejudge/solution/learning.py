"""What is made with the solution: a recording that passes, a corpus, and a search for differences."""

import contextlib
import itertools
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from wirejudge.adapter.transcripts import transcript_check
from wirejudge.adapter.trial import Halt, Trial
from wirejudge.errors import UsageError
from wirejudge.explore.shrink import Shrinker
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.process.launcher import Habits, Launcher
from wirejudge.results import Finding
from wirejudge.solution import games, telling
from wirejudge.solution.games import Game, Turn
from wirejudge.solution.observing import Observation, Observer
from wirejudge.solution.telling import Unfit
from wirejudge.spec.plan import Plan
from wirejudge.spec.suite import Suite
from wirejudge.spec.transcript import TranscriptFile, Verb, parse
from wirejudge.spec.vocabulary import Topic, Vocabulary
from wirejudge.wire.sessions import Sessions, program_of

MARK = "# Drawn by wirejudge corpus"
_CANDIDATES, _SHRINKING = 3, 120
_PASSED_OVER = 50
_ADVICE = "If that is the server's choice, give a pattern for it as 'free' in [fuzz]."


def sessions_of(suite: Suite[Any], command: str = "", *, alone: bool = True) -> Sessions:
    program = program_of(suite, command or shlex.join(suite.solution))
    return Sessions(suite, suite.settings, Launcher(program, Habits(), alone=alone))


def first_fault(sessions: Sessions, text: str) -> Finding | None:
    trial = Trial(sessions, None, Knowledge())
    with contextlib.suppress(Halt):
        transcript_check(sessions.suite, TranscriptFile("the game", text)).run(trial)
    return next(iter(trial.findings), None)


def _require_pass(solution: Sessions, text: str) -> None:
    if fault := first_fault(solution, text):
        raise Unfit(f"The solution fails a game that was taken from its own replies: {fault.message}\n{_ADVICE}")


def rerecord(server: Sessions, verbatim: str, path: str) -> tuple[str, str]:
    """The steps of a recording, with what varies between launches loosened, and any doubt that remains."""
    recorded = parse(verbatim, path, server.suite)

    def play(observer: Observer) -> None:
        for is_heard, steps in itertools.groupby(recorded.steps, lambda step: step.verb in (Verb.EXPECT, Verb.CLOSED)):
            for step in steps:
                for name in step.clients if is_heard else ():
                    observer.hear(name)
                if not is_heard:
                    observer.take(step)
            if is_heard:
                observer.listen()

    first = telling.observe(server, recorded.args, play, recorded.steps)
    told = telling.tell(server.suite, telling.again(server, recorded.args, first))
    text = telling.written(server.suite, recorded.args, told.steps)
    _require_pass(server, text)
    return text, told.doubt


def _observe(solution: Sessions, turns: Sequence[Turn]) -> Observation:
    return telling.observe(solution, (), partial(games.play, solution.suite, turns))


def _transcript(solution: Sessions, first: Observation, *, once: bool = False) -> str:
    told = telling.tell(solution.suite, [first] if once else telling.again(solution, (), first))
    if told.doubt:
        raise Unfit(f"The solution does not repeat itself: {told.doubt}\n{_ADVICE}")
    return telling.written(solution.suite, (), told.steps, ends_quiet=True)


def _vocabulary(suite: Suite[Any]) -> Vocabulary:
    if not suite.vocabulary or not suite.vocabulary.topics:
        raise UsageError(f"{suite.name} has nothing to draw games from. Record a transcript, or give a rule 'shapes'.")
    return suite.vocabulary


def _edges(seen: Observation) -> set[object]:
    """The situations that a game reaches: each kind of request with its kind of reply, and after each other."""
    kinds = [(step.verb, re.sub(r"\d+", lambda n: str(len(n[0])), step.text[:60])) for step in seen.steps]
    heads = [(verb, text.partition(" ")[0]) for verb, text in kinds]
    return {*kinds, *itertools.pairwise(kinds), *zip(heads, heads[1:], heads[2:], heads[3:], strict=False)}


def _chosen(solution: Sessions, topic: Topic, seed: int) -> Iterator[tuple[Game, Observation]]:
    """A rule that has no transcript first gets a game which as few other faults as possible keep from being played."""
    vocabulary = _vocabulary(solution.suite)
    drawn = itertools.islice(games.draw(vocabulary, topic, seed), _CANDIDATES * vocabulary.games)
    pool = [(game, seen, _edges(seen)) for game in drawn for seen in [_observe(solution, game.turns)]]
    reached = set[object]()
    if not topic.has_transcripts:
        plain = next(games.draw(vocabulary, topic, seed, plain=True))
        yield plain, _observe(solution, plain.turns)
    for _ in range(vocabulary.games):
        game, seen, edges = pool.pop(max(range(len(pool)), key=lambda at: len(pool[at][2] - reached)))
        reached |= edges
        yield game, seen


def corpus(solution: Sessions, seed: int, on_rule: Callable[[int, int], None]) -> dict[str, str]:
    """The transcripts of the games that are to carry points, by their file names."""
    topics, files = _vocabulary(solution.suite).topics, {}
    for done, topic in enumerate(topics):
        on_rule(done, len(topics))
        for number, (game, seen) in enumerate(_chosen(solution, topic, seed), 1):
            _require_pass(solution, text := _transcript(solution, seen))
            unless = ", ".join(each.rule.id for each in game.company)
            head = f"# Generated game {number} of {topic.rule.id}.\n{MARK}, with seed {seed}.\nrule: {topic.rule.id}\n"
            files[f"{topic.rule.id}-{number}.transcript"] = head + f"unless: {unless}\n" * bool(unless) + f"\n{text}"
    return files


def search(trial: Trial, seed: int) -> Iterator[Finding | None]:
    """Plays games on both servers, as long as some avoid the known faults.

    For each it yields the difference, made short, if there is one.
    """
    vocabulary, solution = _vocabulary(trial.suite), sessions_of(trial.suite)

    def difference(turns: Sequence[Turn]) -> Finding | None:
        """One launch of the solution is enough to see that there is none."""
        first = _observe(solution, turns)
        if not first.steps or not first_fault(trial.sessions, _transcript(solution, first, once=True)):
            return None
        return first_fault(trial.sessions, _transcript(solution, first))

    draws = [games.draw(vocabulary, topic, seed) for topic in vocabulary.topics]
    passed_over = 0
    while passed_over < _PASSED_OVER * len(draws):
        for game in map(next, draws):
            passed_over += 1
            if not any(trial.knows(each.rule) for each in (game.topic, *game.company)):
                passed_over = 0
                yield (found := difference(game.turns)) and _shrunk(game, found, difference)


def _shrunk(game: Game, found: Finding, difference: Callable[[Sequence[Turn]], Finding | None]) -> Finding:
    """It names the last rule that is still part of the game, by a turn, a delivery or its number of clients."""

    def fails(plan: Plan) -> Plan | None:
        nonlocal found
        shorter = difference(plan.actions)
        found = shorter or found
        return plan if shorter else None

    shrinker = Shrinker(Plan((), game.turns), fails, _SHRINKING)
    for plainer in ({"delivery": ""}, {"client": game.turns[0].client}):
        shrinker.fails(shrinker.best.having(replace(turn, **plainer) for turn in shrinker.best.actions))
    for _ in range(3):
        shrinker.drop_actions(keep_last=False)
    turns = shrinker.best.actions
    needed = [
        topic
        for topic in (*game.company, game.topic)
        if any(turn.rule == topic.rule.id or turn.delivery in topic.delivery for turn in turns)
        or 1 < len({turn.client for turn in turns}) <= topic.clients
    ]
    return replace(found, rule=needed[-1].rule.id, path="", remark="")
