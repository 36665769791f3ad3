from dataclasses import replace

import pytest

from tests.judging import ONE_GUESS
from wirejudge.errors import UsageError
from wirejudge.run.registry import find_suite
from wirejudge.spec.quoting import quote, unquote
from wirejudge.spec.transcript import AT_TERMINAL, Step, Verb, parse, write
from wirejudge.text import decode_saved, from_wire

EVERY_STEP = r"""args: 'two words' 4

Ann connects
Bob connects
server settles
Ann > a
Ann, Bob < a * ...
Ann << b
Ann finds c
Ann awaits d
Ann never e
Ann stops-on f
Ann writes "\xff\"\\\r\n"
Ann quiet
Ann half-closes
Ann closed
Bob leaves "x"
Cy resets
Di ends
server prints its port
server settles
model agrees
model waits
model plays turn 'two words'
server exits
"""


def read(text):
    return parse(text, "t", replace(find_suite("hangman"), moves=True))


def test_every_step_is_written_as_it_is_read():
    transcript = read(EVERY_STEP)
    assert {step.verb for step in transcript.steps} == set(Verb) - {
        Verb.CHECK,
        Verb.READ,
        *AT_TERMINAL,
    }  # tested elsewhere
    assert write(transcript.args, transcript.steps) == EVERY_STEP


def test_headers_title_and_signs():
    transcript = read("# Title\nArgs : foobar 4\nrule: guess.right\n# remark\n\tAnn§a\nAnn >\n")
    assert (transcript.title, transcript.args, transcript.rule) == ("Title", ("foobar", "4"), "guess.right")
    assert transcript.steps == (Step(Verb.SAY, ("Ann",), "a"), Step(Verb.SAY, ("Ann",), ""))


def test_a_comment_may_hold_anything():
    assert read("# a\u200db\x1b\n" + ONE_GUESS).title == r"a\u200db\x1b"


def test_any_bytes_can_be_quoted():
    text = from_wire(bytes(range(256)) + "é\x85\u2028\U000e0001".encode())
    assert quote(text).isprintable()
    assert unquote(quote(text)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \n\n"])
def test_however_an_editor_saves_it(encoding, end):
    assert read(decode_saved(ONE_GUESS.replace(">", "§").replace("\n", end).encode(encoding))) == read(ONE_GUESS)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "has no steps"),
        ("Ann > a", 1, "such as 'args: "),
        ("\nargs: foobar", 2, "takes 2 values (word tries), not 1"),
        ("args: 'foobar 4", 1, "No closing quotation"),
        ("args: a 1\nargs: a 1", 2, "given twice"),
        ("arg: a 1", 1, "Did you mean 'args'?"),
        ("rule: guess.rigth", 1, "Did you mean 'guess.right'?"),
        ("Ann", 1, "is not a step"),
        ("server exit", 1, "Did you mean 'server exits'?"),
        ("Ann leave", 1, "Did you mean 'leaves'?"),
        ("Ann resets now", 1, "nothing may follow"),
        ("Ann, Ann < a", 1, "listed twice"),
        ("Ann writes a", 1, "double quotes"),
        (r'Ann writes "\q"', 1, "unknown escape"),
        (r'Ann writes "\Uffffffff"', 1, "is no character"),
        (r'Ann writes "\ud800"', 1, "is no character"),
        ("Ann > \x1b[2J", 1, r'control character "\x1b"'),
        ("Ann > a\nAnn connects", 2, "already connected"),
        ("Ann leaves\n\nAnn > a", 3, "gone since line 1"),
    ],
)
def test_a_mistake_has_a_place_and_a_cause(text, line, cause):
    with pytest.raises(UsageError) as raised:
        read(text)
    assert str(raised.value).startswith(f"t:{line}: ")
    assert cause in str(raised.value)
