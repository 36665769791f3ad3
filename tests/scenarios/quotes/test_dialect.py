"""Dialect files and their selectors."""

import json
from pathlib import Path

import pytest

from wirejudge.errors import UsageError
from wirejudge_clients.quotes.dialect import Reply, filled, load, parse
from wirejudge_clients.quotes.selector import Selector, match

TOP = 'framing = "lines"\ncharacters = ["Joker", "Jack Sparrow"]\n'


@pytest.mark.parametrize(
    ("selector", "value"),
    [
        ("a.b", 0),
        ("list.1", "y"),
        ("list.2", None),
        ("a.b.c", None),
        ("text = score: {it} *", "12"),
        ("text = score", None),
        ("a.b if ok = false", 0),
        ("a.b if ok = true", None),
        ("text = * {it} if list.0 = X", "12 points"),
    ],
)
def test_selectors(selector, value):
    message = {"a": {"b": 0}, "list": ["x", "y"], "text": "Score: 12 points", "ok": False}
    assert Selector.parse(selector).pick(message) == value


def test_a_pattern_does_not_backtrack():
    assert match("*a" * 100 + "b", "a" * 100_000) is None


def test_values_are_escaped_in_json():
    message = filled(load("").send["guess"][0], {"guess": '"{name}\\', "name": "Ann"})
    assert json.loads(message)["payload"] == {"text": '"{name}\\'}


def test_the_answer_is_the_last_name_printed():
    reply = Reply()
    parse(TOP, Path("d.toml")).add_output(reply, ["guessed joker", "it was Joker, now JACK_SPARROW", "jokers"])
    assert reply.last("answer") == "Jack Sparrow"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('framing = "line"\n', 1, "'lines'"),
        ('framing = "lines"\ncharacters = ["_"]\n', 2, "needs a name"),
        ('framing = "lines"\n[output]\nanswer = "ANSWER: *"\n', 3, "needs {it}"),
        (TOP + 'arguments = "-t {timelimit}"\n', 3, "time_limit"),
        (TOP + '[send]\ngues = "{guess}"\n', 4, "guess"),
        (TOP + '[send]\nguess = "{gues}"\n', 4, "no placeholder {gues}"),
        (TOP + '[send]\nguess = "guess"\n', 4, "needs {guess}"),
        (TOP + "[send]\nmore = []\n", 4, "has no message"),
        (TOP + "[send]\nmore = '{\"type\": more}'\n", 4, "not valid"),
        (TOP + '[read]\npoints = "data when type = 3"\n', 4, "PATH = PATTERN"),
        (TOP + "[send]\nstart = 'go {token}'\n", 4, "[capture] takes no such value"),
        (TOP + "[capture]\ntoken = 't'\n[then.menu]\nerror = '{tokn}'\n", 6, "'token'"),
        (TOP + "[capture]\ntoken = 't'\n[[invalid]]\nsend = '{tokn}'\n", 6, "'token'"),
        (TOP + "[capture]\nname = 'n'\n", 4, "a word of its own"),
        (TOP + "[send.afer]\nname = '{name}'\n", 3, "'after'"),
        (TOP + "[then.game]\nwin = 'ok'\n", 4, "'won'"),
        (TOP + '[[invalid]]\nwrite = "0g"\n', 4, "hex"),
    ],
)
def test_a_mistake_gives_its_line_and_cause(text, line, cause):
    with pytest.raises(UsageError, match=rf"d\.toml:{line}:") as raised:
        parse(text, Path("d.toml"))
    assert cause in str(raised.value)
