"""What a protocol's author writes: rules, checks, and the suite that holds them."""

from __future__ import annotations

import functools
import inspect
import itertools
import shlex
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from wirejudge.errors import UsageError
from wirejudge.source import SourceReport
from wirejudge.spec import json_pattern, pattern
from wirejudge.spec.event import SERVER, Event
from wirejudge.spec.form import Form
from wirejudge.spec.framing import Framing, Lines
from wirejudge.spec.fuzzer import Fuzzer
from wirejudge.spec.model import Model
from wirejudge.spec.referee import Referee
from wirejudge.spec.rule import Objection, Rule
from wirejudge.spec.unasked import Unasked
from wirejudge.spec.vocabulary import Vocabulary
from wirejudge.text import printable

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Driver = TypeVar("Driver")
Setting = bool | int | float | str
LAST_STAGE = 100
CLIENT = "client"
"""The setting that --client-cmd turns on. A suite that has it answers with a variant that judges a client."""


def python_module(name: str, *arguments: str) -> tuple[str, ...]:
    """The command that runs a module of this installation, whatever files lie in the working directory."""
    return sys.executable, "-P", "-m", name, *arguments


@dataclass(frozen=True)
class Check:
    """One question to a server.

    Checks of one stage overlap. Each knows the faults that earlier stages found, and no others, so its
    verdict does not depend on which check happened to finish first.
    """

    id: str
    title: str
    rule: Rule | None
    run: Callable[[Any], None]
    """It is handed a Play if the check is `modelled`, and otherwise a Trial."""
    stage: int = 0
    vital: bool = False
    """If it cannot be finished, all later stages are blocked."""
    optional: bool = False
    """Its rule can pass on the other checks when this one is blocked."""
    redundant: bool = False
    """It is blocked once any rule is known to be broken, as it would only show that fault again."""
    generated: bool = False
    """It plays a generated game, and finds out for itself which rule a fault breaks."""
    aspect: str = ""
    """A label for its findings, so that later checks can steer around just this kind of fault."""
    scored: bool = True
    hidden: bool = False
    """Its result names its rule, and tells nothing of its game."""
    modelled: bool = False
    """It only says what the clients do. The monitor judges the game, and the engine finds the broken rule."""
    args: tuple[str, ...] = ()
    """The server's arguments for a modelled check, if not the usual ones."""
    needs: tuple[Rule, ...] = ()
    """It is blocked if one of these rules is known to be broken."""
    unless: tuple[Rule, ...] = ()
    """If one of these is known to be broken it can still pass, but a failure is put down to that rule."""


@dataclass(frozen=True)
class SharedGame:
    """Checks that follow one another in one launch, for as long as nothing goes wrong."""

    checks: tuple[str, ...]
    """Their ids, in the order of play."""
    args: tuple[str, ...] = ()


@dataclass
class Suite(Generic[Driver]):
    name: str
    rules: Sequence[Rule]
    driver: Callable[[Any, Any], Driver] = lambda trial, session: session
    """In a suite without a model: makes what a check is handed, from a Trial and a Session."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    """The placeholders of a server's command, in the order of `args:`, each with its usual value."""
    arguments: Sequence[str] = ()
    """What is appended to a command that has none of those placeholders."""
    play_args: tuple[str, ...] = ()
    """The values of the parameters for a game by hand, if the judge's own would not suit a person."""
    reference: Sequence[str] = ()
    """The command that starts the reference server."""
    framing: Callable[[], Framing] = Lines
    json: bool = False
    """Its messages are JSON, and so are the patterns of its transcripts."""
    settings: Mapping[str, Setting] = field(default_factory=dict)
    file_settings: Mapping[str, str] = field(default_factory=dict)
    """Settings that take a file's path or its text, each with the name under which a submission may bring its own."""
    arguments_rule: Rule | None = None
    """Broken by a server that starts with some arguments and not with others."""
    extra_text: Callable[[str], Rule | None] = lambda line: None
    """The rule that a line breaks by being no message of the protocol at all."""
    audit: Callable[[Sequence[str], Sequence[Event]], Objection | None] | None = None
    """An opinion of a game, from its arguments and its events: in live play, and for `model agrees` without a model."""
    stdin: Callable[[Sequence[str]], bytes] | None = None
    """From the arguments of a launch, all that the server finds on its standard input."""
    moves: bool = False
    """Its driver has moves, which transcripts can make with `model plays`."""
    fuzzer: Fuzzer | None = None
    manual: Mapping[str, float] = field(default_factory=dict)
    """The items that a person marks, with their points."""
    source_rules: Sequence[Rule] = ()
    """Their points are what they cost unless the assignment says otherwise."""
    read_source: Callable[[Mapping[str, bytes]], SourceReport] | None = None
    """Applies the source rules to a submission's own files, by path."""
    presets: Mapping[str, Path] = field(default_factory=dict)
    """For a language, the part of an assignment file that says which files to take, build and run."""
    revision: str = ""
    """Changes when the suite judges differently, so that stored results are not taken for current."""
    faulty: Sequence[str] = ()
    """Commands that start the author's faulty servers."""
    correct: Sequence[str] = ()
    """Commands that start further correct servers."""
    solution: Sequence[str] = ()
    """The command of a correct server that stays with the staff. Grading and bundles do without it."""
    withheld: Collection[Path] = ()
    """What lies in its folder and is the solution's, and so goes nowhere."""
    vocabulary: Vocabulary | None = None
    """What games are drawn from, if it is the solution that says what should come back."""
    format: int = 1
    """Of a protocol's folder. From 2 on, placeholders are filled in everywhere, and `quiet` means no byte at all."""
    language: pattern.Patterns | None = None
    """Its patterns, if they are neither plain lines nor JSON."""
    constants: Callable[[str], str | None] = lambda name: None
    """What `{file:PATH}` and its like stand for."""
    requests: Callable[[], Framing] | None = None
    """Reads what clients send, if `framing` cannot."""
    flaws: Mapping[str, Rule] = field(default_factory=dict)
    """The rule that each kind of flaw in a message's bytes breaks, if not that of the check which meets it."""
    unasked: Unasked | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Copied afresh for each launch, into the folder {files}."""
    deadlines: Mapping[str, float] = field(default_factory=dict)
    """The idle seconds for a `start` and for a `reply`, if not the usual ones."""
    folder: Path | None = None
    """Where it lives, if it is not installed."""
    variant: Callable[[Mapping[str, Setting]], Suite[Any]] | None = None
    """The suite to use instead, given all the settings. For those that change the framing, arguments or checks."""
    client: Callable[[Any], int] | None = None
    """Runs `wirejudge play` on a Request, and returns its exit status. Without one, a plain console does."""
    subject: str = SERVER
    """What reports call the judged program. Any but a server is a client: it is given {host} and {port}, where we
    listen, and `Session.connect` accepts its connection."""
    terminal: bool = False
    """The judged client runs on a terminal, at which `Session.terminal` types and reads."""
    default: bool = False
    checks: list[Check] = field(default_factory=list)
    shared: list[SharedGame] = field(default_factory=list)
    model: Model[Any] | Callable[[Sequence[str]], Referee] | None = None
    """A Model, or a function that makes a Referee from the server's arguments."""
    features: Mapping[str, Rule] = field(default_factory=dict)
    """Which rule a fault breaks. The first entry whose tags, parted by spaces, all belong to the fault decides."""
    ordinary: Collection[str] = ()
    """The features that other games cannot do without, and so keep even if the server gets them wrong."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """Keyed like `features`, with the broken rule's id as one more tag. The first match replaces the rule's hint."""
    forms: Sequence[Form] = ()
    game: Callable[[Any], Any] = lambda play: play
    """Makes what a check is handed, from a Play or, with a referee, from a Dialogue."""
    abridged: Callable[[str], str] = lambda message: message
    """A message as reports show it, where its own words are too many to read."""
    actions: Callable[[Any], SearchStrategy[Any]] | None = None
    """From a state, what may be done next in a generated game: a message's text, an Action, or several.
    From a new referee, a whole game: a list of moves, each a tuple of its name and arguments."""
    launches: Callable[[], SearchStrategy[Sequence[object]]] | None = None
    """The server's arguments in generated games, if not the usual ones."""
    corpus: Path | None = None
    """The generated games that carry points. `wirejudge corpus` writes it."""
    corpus_size: int = 4
    examples: Sequence[Path] = ()
    """Transcripts that are played last, as they are written, if nothing else has failed."""
    play_format_1: Callable[[Any, Sequence[Any]], None] | None = None
    """Plays the actions of a corpus from before the suite had a model."""
    find_arguments: Callable[[Callable[[], Any]], Sequence[object]] | None = None
    """Works out what a server that ignores its first argument plays with, given a function that starts a game."""

    @property
    def protocol(self) -> str:
        """What finds this suite again, from any folder."""
        return str(self.folder or self.name)

    @property
    def judges_client(self) -> bool:
        return self.subject != SERVER

    @property
    def referee(self) -> Callable[[Sequence[str]], Referee] | None:
        return self.model if callable(self.model) else None

    @property
    def unavoidable(self) -> frozenset[str]:
        """The tags that no game can be made to do without."""
        return frozenset({*self.ordinary, *(rule.id for rule in self.rules)})

    @property
    def can_fuzz(self) -> bool:
        return bool(self.fuzzer or (self.model and self.actions) or self.vocabulary)

    @property
    def patterns(self) -> pattern.Patterns:
        return self.language or (json_pattern if self.json else pattern)

    def request_framing(self) -> Framing:
        return (self.requests or self.framing)()

    def ignores(self, message: str) -> bool:
        return self.unasked is not None and self.unasked.covers(message)

    def describe(self, args: Sequence[str]) -> str:
        """The values of a launch, for a report. They are named, unless the server is given them just as they are."""
        if tuple(self.arguments) != tuple(f"{{{name}}}" for name in self.parameters):
            args = [f"{name}={value}" for name, value in zip(self.parameters, args, strict=True)]
        return printable(shlex.join(args))

    def rule(self, rule_id: str | None) -> Rule | None:
        return next((rule for rule in self.rules if rule.id == rule_id), None)

    def check(
        self, rule: Rule, *, stage: int = 0, args: Sequence[object] = (), runs: int = 1, **options: Any
    ) -> Callable[[Callable[[Driver], None]], Callable[[Driver], None]]:
        """Register a function that plays one launch of the server. Its docstring is the check's title.

        Without a model, a check that depends on timing gives `runs`: if it fails, it is played that often in all,
        and the failure says how often it showed. `options` are the other fields of a Check.
        """

        def register(play: Callable[[Driver], None]) -> Callable[[Driver], None]:
            name, taken = play.__name__.removeprefix("test_"), {check.id for check in self.checks}
            ids = (f"{rule.id}/{name}" + f"-{number}" * (number > 1) for number in itertools.count(1))
            check_id, title = next(each for each in ids if each not in taken), inspect.getdoc(play) or name

            @functools.wraps(play)
            def run(given: Any) -> None:
                if check.modelled:
                    play(self.game(given))
                else:
                    given.play(check, play, runs)

            known: dict[str, Any] = {"modelled": self.model is not None, "args": tuple(map(str, args))}
            check = Check(check_id, title.splitlines()[0], rule, run, stage, **known | options)
            self.checks.append(check)
            return play

        return register

    def share(self, *functions: Callable[[Driver], None], args: Sequence[object] = ()) -> None:
        """Let these checks follow one another in one game with these arguments, which saves a launch for each.

        Such a game can only pass a check. One that is in doubt is played alone, with its own arguments.
        """
        taken = {each for game in self.shared for each in game.checks}
        free = {inspect.unwrap(c.run): c.id for c in self.checks if c.modelled and not c.needs and c.id not in taken}
        ids = []
        for function in map(inspect.unwrap, functions):
            if function not in free:
                raise UsageError(
                    f"{function.__name__} cannot share a game. It must be a check of a suite with a model, "
                    "have no `needs`, and be in no other shared game."
                )
            ids.append(free.pop(function))
        self.shared.append(SharedGame(tuple(ids), tuple(map(str, args))))
