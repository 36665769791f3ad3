"""Recognising a line's fields on a screen, however a client words and draws them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_NO_LETTER = r"[\W_]"


@dataclass(frozen=True)
class Sight:
    field: str
    value: str
    pattern: str

    def __str__(self) -> str:
        return f"the {self.field} {self.value}"

    def is_on(self, lines: Sequence[str]) -> bool:
        return bool(re.search(self.pattern, "".join(f"{' ' * 40}{line}{' ' * 40}\n" for line in lines), re.IGNORECASE))


def mask(text: str) -> Sight:
    """Evenly spaced out or boxed in, with any sign or none for a hidden letter: `-oo-`, `_ O O _`, `[ ][o][o][ ]`."""
    cells = [_NO_LETTER if letter == "-" else letter for letter in text.strip("-")]
    return Sight("mask", text, "|".join(f"{_NO_LETTER}{{{gap}}}".join(cells) + r"(?![a-z])" for gap in range(6)))


def tries(number: int) -> Sight:
    """As a number, or as a row of that many signs, such as hearts."""
    signs = rf"(?:^|(?<=(?P<before>.)))(?!(?P=before))(?P<sign>[^\w\s-])(?: ?(?P=sign)){{{number - 1}}}(?! ?(?P=sign))"
    return Sight("tries", str(number), rf"(?<!\d)0*{number}(?!\d)" + f"|{signs}" * (number > 1))


def guesser(name: str, *, is_own: bool = False) -> Sight:
    return Sight("guesser", name, name + r"|\byour?\b" * is_own)
