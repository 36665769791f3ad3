import pytest

from wirejudge.spec import screen_pattern
from wirejudge.wire.screen import FLOOD, Screen
from wirejudge_scenarios.hangman.clients import sights


def after_input(before, then):
    screen = Screen(lambda answer: None)
    screen.feed(before)
    screen.note_input()
    screen.feed(then)
    return screen.shown()


@pytest.mark.parametrize(
    ("before", "then", "is_shown"),
    [
        (b"", b"Tries: \x1b[1;31m27\x1b[0m\r\n", True),
        (b"Tries: 27\r\n", b"Next?\r\n", False),
        (b"Tries: 27\r\n", b"x\r\n" * 10 + b"y" * 500, False),
        (b"\x1b[3;1HTries: 28", b"\x1b[3;9H7", True),
        (b"\x1b[3;1HTries: 27", b"\x1b[9;1HBob", True),
        (b"", b"Tries: 27\x1b[2J\x1b[H", True),
        (b"", b"Tries: 27\r\n" + b"x\r\n" * 99, True),
        (b"", b"\x1b[1;2;3;4H\x1b[?5m\xff\x1b[9JTries: 27", True),
        (b"", b"\x1b]0;Tries: 27\x07", False),
    ],
    ids=["colours", "old", "scrolled", "patched", "kept", "erased", "gone by", "bad codes", "title"],
)
def test_what_counts_as_shown(before, then, is_shown):
    assert screen_pattern.is_among("tries 27", after_input(before, then)) == is_shown


def test_keys_that_the_program_draws_itself_are_not_shown():
    screen = Screen(lambda answer: None)
    screen.feed(b"\x1b[5;1HName: ")
    before = screen.shown(looking=False)
    screen.feed(b"Ann")
    screen.note_echo("Ann", before)
    assert not screen_pattern.is_among("Ann", screen.shown())
    screen.feed(b"\r\nHello, Ann")
    assert screen_pattern.is_among("Ann", screen.shown())


def test_the_cursor_is_reported_and_a_flood_is_not_read():
    screen = Screen((answers := []).append)
    screen.feed(b"ab\x1b[6n" + b"\0" * FLOOD + b"late")
    assert (answers, screen.is_flooded, screen.visible) == (["\x1b[1;3R"], True, ["ab"])


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("bob 7", "7 tries | BOB", "bobby 7"),
        ("7", "left:7.", "17"),
        ("12", "[12]", "1 2"),
        ("-oo-", "- o o -", "-o--"),
        ("(won|winner)", "A WINNER!", "wonder"),
        ('"no more"', "No  more left", "more or no"),
        ("pict*", "pictures", "depict"),
    ],
)
def test_patterns(pattern, matching, other):
    assert screen_pattern.is_among(pattern, [matching])
    assert not screen_pattern.is_among(pattern, [other])


@pytest.mark.parametrize("line", ["-o-n", "Word: _ O _ N", "[ ][o][ ][n]", "*o*n (3)", "│ · │ o │ · │ n │"])
def test_a_mask_in_any_layout(line):
    assert sights.mask("-o-n").is_on([line])
    assert not sights.mask("-oon").is_on([line])


@pytest.mark.parametrize("line", ["3 left", "lives=03", "♥ ♥ ♥", "Lives ***"])
def test_tries_as_a_number_or_as_signs(line):
    assert [number for number in (2, 3, 4) if sights.tries(number).is_on([line])] == [3]


def test_what_is_drawn_elsewhere_while_the_user_types_is_shown():
    screen = Screen(lambda answer: None)
    screen.feed(b"\x1b[2;1H-oo- 12\x1b[5;1HGuess: o")
    screen.note_echo("o", [])
    assert {"-oo- 12", "Guess: "} == set(screen.shown())
