"""Whole games of random legal and illegal moves. Hypothesis is slow to import, so each function does it."""

import itertools
from collections.abc import Mapping
from typing import Any

from wirejudge import Setting
from wirejudge_scenarios.labyrinth import boards, checks, tactics, wire

_QUICK_FAILURES = ("hang-up", "wrong-type")
"""A hang or a wrong id costs a whole timeout, and has scripted checks."""


def launches(settings: Mapping[str, Setting]) -> Any:
    from hypothesis import strategies as st

    return st.integers(2 if settings["dialect"] == "memo" else 6, 6).map(lambda size: checks.arguments(settings, size))


def games(referee: object) -> Any:
    """A few doomed players, then stretches of legal turns that each end in something unusual, then an ending."""
    from hypothesis import strategies as st

    def one(*choices: Any) -> Any:
        return st.tuples(*(st.just(each) if isinstance(each, str) else st.sampled_from(each) for each in choices))

    doomed = st.lists(one("fail", list("012345"), ["setup", "home", "won"], _QUICK_FAILURES), max_size=2)
    legal = st.lists(one("turn", [*tactics.DARING, "pass", "seek", "near01", "near12"]), min_size=8, max_size=16)
    unusual = one("turn", [*boards.ILLEGAL, *_QUICK_FAILURES]) | one("style", wire.STYLES)
    stretches = st.lists(st.builds(lambda turns, last: [*turns, last], legal, unusual), min_size=3, max_size=5)
    ending = one("finish", ["pass", "seek"])
    return st.builds(lambda first, parts, last: [*itertools.chain(first, *parts), last], doomed, stretches, ending)
