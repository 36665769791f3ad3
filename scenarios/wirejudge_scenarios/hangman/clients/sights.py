"""Recognising a line's fields on a screen, however a client words and draws them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_NO_LETTER = r"[\W_]"
_SIGNS = re.compile(r"([^\w\s-])(?: ?\1)+")


@dataclass(frozen=True)
class Sight:
    what: str
    is_in: Callable[[str], object]
    """Whether one line of the screen has it."""

    def is_on(self, lines: Sequence[str]) -> bool:
        return any(map(self.is_in, lines))


def mask(text: str) -> Sight:
    """Evenly spaced out or boxed in, with any sign or none for a hidden letter: `-oo-`, `_ O O _`, `[ ][o][o][ ]`."""
    cells = [_NO_LETTER if letter == "-" else letter for letter in text.strip("-")]
    layouts = (f"{_NO_LETTER}{{{gap}}}".join(cells) + "(?![a-z])" for gap in range(6))
    return Sight(f"the mask {text}", re.compile("|".join(layouts), re.IGNORECASE).search)


def tries(number: int) -> Sight:
    """As a number, or as a row of that many signs, such as hearts."""

    def is_in(line: str) -> bool:
        rows = [len(found[0].replace(" ", "")) for found in _SIGNS.finditer(line)]
        return number in rows or bool(re.search(rf"(?<!\d)0*{number}(?!\d)", line))

    return Sight(f"the tries, {number}", is_in)


def guesser(name: str, *, is_own: bool = False) -> Sight:
    return Sight(f"the guesser {name}", re.compile(name + r"|\byour?\b" * is_own, re.IGNORECASE).search)
