"""The model's opinion during play, against the zoo."""

import contextlib
import select
import shlex

import pytest

from tests import judging
from tests.zoo import catalog
from wirejudge.oracle.live import LiveMonitor
from wirejudge.run.registry import find_suite
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.transcript import parse
from wirejudge.wire.request import Request
from wirejudge_clients.commands import enter
from wirejudge_clients.hangman.view import HangmanView
from wirejudge_clients.table import Table

SUITE = find_suite("hangman")
ON_THE_WIRE = ("wide-", "outer-", "crlf", "byte-", "reset-", "reverse-", "invalid-", "bad-")


@contextlib.contextmanager
def tables(folder, server):
    """Two terminals in raw mode, neither of which knows the word."""
    with judging.started(folder, *shlex.split(catalog.command(server)), "foobar", 20) as process:
        request = Request(SUITE, ("127.0.0.1",), int(process.stdout.readline()), raw=True)
        both = [Table(request, HangmanView, piped=True) for _ in range(2)]
        yield both
        for table in both:
            for seat in table.present:
                table.leave(seat)
            table.selector.close()


def type_in(table, *lines):
    def answered():
        select.select([table.selector], [], [], 0.04)
        return table.turn() or not any(map(table.view.awaited, table.present))

    for line in lines:
        enter(table, line)
        assert judging.eventually(answered)


@pytest.mark.parametrize("server", [name for name in catalog.UNUSUAL if name.startswith(ON_THE_WIRE)])
def test_a_correct_server_is_not_accused(tmp_path, server):
    with tables(tmp_path, server) as (ours, theirs):
        ours.connect("Ann")
        theirs.connect("Ann")
        type_in(theirs, "z", "zz", "", "Q", "x y", "q")
        type_in(ours, "z", "o", "o", "/new Bob", "1", "/switch Ann", "f", "b", "a", "r")
        assert ours.view.ending()
        assert ours.objections + theirs.objections == []
        assert parse(ours.view.recording(), "game", SUITE).args[0] == "foobar"


@pytest.mark.parametrize(
    "server", ["right-costs", "wrong-costs-two", "repeated-hit-costs", "name-capitalized", "late-full-tries"]
)
def test_a_fault_is_seen_without_the_word(tmp_path, server):
    with tables(tmp_path, server) as (table, _):
        table.connect("aNN")
        type_in(table, "o", "z", "o", "/new Bob")
        assert table.objections[0].rule.id == catalog.FAULTY[server].rule


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        (["< Welcome"], "line.format"),
        (["< a -a- 5 Bob"], "join.unnamed"),
        (["> Ann", "< That name is already taken"], None),
        (["> Ann", "< Welcome", "< --- 5"], "line.format"),
        (["> Ann", "< --- 5", "> a", "< a -a- 5"], "line.format"),
        (["> Ann", "< --- 5", "> a", "< a -a- 5 Bob"], None),
        (["> Ann", "< --- 1", "< x --- 0 Bob", "< a -a- 0 Bob"], "end.final-line"),
        (["> Ann", "< --- 5", "> z", "< a -a- 5 Bob", "< z -a- 4 Ann", "< z -a- 3 Ann"], None),
        (["> Ann", "< -a- 2", "< b ba- 1 Bob"], "guess.right"),
        (["> Ann", "< --- 5", "< zz --- 4 Bob", "< a -a- 4 Bob Smith", "< b ba- 4 Bob"], None),
        (["> Ann", "< Taken", "> Bob", "< --- 5", "> a", "< a -a- 5 Bob"], None),
        (["> Ann", "< --- 5", "> 42", "< Letters only"], None),
    ],
)
@pytest.mark.parametrize("args", [(), ("bad", "5"), ("bad", "many")])
def test_the_last_line_is_judged(args, lines, rule):
    events = [Event(Kind.SEND if line[0] == ">" else Kind.RECEIVE, "A", line[2:]) for line in lines]
    monitor = LiveMonitor(SUITE, args)
    *earlier, last = (monitor.take(event, at) for at, event in enumerate([Event(Kind.CONNECT, "A"), *events]))
    assert not any(earlier)
    assert (last and last.rule.id) == rule


def test_control_characters_are_spelt_out(tmp_path):
    with tables(tmp_path, "bad-guess-echoed") as (table, _):
        table.connect("Ann")
        type_in(table, r"\x1b[2J", "o")
        shown = "\n".join(line.text for line in table.unshown)
    assert r"\x1b[2J ------ 19 Ann" in shown
    assert "\x1b" not in shown
