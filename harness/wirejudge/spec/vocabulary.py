"""What games are drawn from, for a protocol whose solution says what should come back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wirejudge.spec.rule import Rule

CORPUS = "corpus"
"""The folder of such games that carry points."""
SPLIT, JOINED, LEAVE = DELIVERY = ("split", "joined", "leave")


@dataclass(frozen=True)
class Shape:
    """Messages that a client sends one after another. They may hold the names of values."""

    messages: tuple[str, ...]
    is_raw: bool = False
    """It is one exact write."""
    is_declared: bool = False
    """It is from `shapes`, not from a transcript. Such ones share their values, so games prefer them."""


@dataclass(frozen=True)
class Topic:
    """What a game about one rule may do."""

    rule: Rule
    shapes: tuple[Shape, ...]
    rests_on: frozenset[str]
    """The ids of earlier rules, whose topics are part of each of its games."""
    clients: int
    delivery: tuple[str, ...]
    has_transcripts: bool


@dataclass(frozen=True)
class Vocabulary:
    topics: Sequence[Topic]
    values: Mapping[str, Sequence[str]]
    opening: Sequence[str]
    """What each client sends first on each connection."""
    free: Sequence[str]
    """Patterns. Where the solution's message matches one, any message that matches it will do."""
    games: int
    """For each rule."""
