"""Actions of several exchanges, phases and captured values, and how a dialect that loses step is explained."""

import base64
import json
from pathlib import Path

import pytest

from tests.zoo.quotes.server import png
from wirejudge_clients.quotes import leaderboard
from wirejudge_clients.quotes.conversation import Conversation
from wirejudge_clients.quotes.dialect import parse

PICTURE = base64.b64encode(png(9)).decode()
DIALECT = """
framing = "lines"
characters = ["Joker"]
[read]
text = "text"
picture = "picture"
board = "board"
error = "error"
wrong = "wrong"
[send]
name = "name {name}"
leaderboard = "board"
guess = "guess {guess}"
"""


def conversation(more='start = "start"'):
    return Conversation(parse(DIALECT + more, Path("d.toml")))


def act(talk, action, phase, *frames):
    """The messages that are sent, if each is answered by the next frame."""
    talk.begin(action, phase, name="Ann", guess="x")
    sent = []
    while talk.has_more():
        sent.append(talk.next_message())
        if frames[len(sent) - 1 :]:
            talk.add_frame(json.dumps(frames[len(sent) - 1]))
    return sent


def test_the_answer_may_come_from_any_exchange():
    talk = conversation('[then]\nleaderboard = "back {name}"\nright = "picture"')
    assert act(talk, "leaderboard", "menu", {"board": {"Ann": 3}}, {"text": "Menu"}) == ["board", "back Ann"]
    assert talk.reply.last("board") == {"Ann": 3}
    assert act(talk, "guess", "game", {"wrong": True}) == ["guess x"]
    assert act(talk, "guess", "game", {}, {"picture": "p"}) == ["guess x", "picture"]
    assert talk.reply.last("picture") == "p"


def test_messages_depend_on_the_phase():
    talk = conversation('quit = "bye"\n[send.menu]\nquit = []\n[send.after]\nname = "again"\n[then.menu]\nerror = "ok"')
    assert [act(talk, "name", phase, {}) for phase in ("name", "after")] == [["name Ann"], ["again"]]
    assert [act(talk, "quit", phase, {}) for phase in ("menu", "game")] == [[], ["bye"]]
    assert [act(talk, "leaderboard", phase, {"error": 1}, {}) for phase in ("menu", "game")] == [
        ["board", "ok"],
        ["board"],
    ]


def test_a_captured_value_is_sent_as_it_last_came():
    talk = conversation("""start = '{"t": "{token}", "n": {score}}'\n[capture]\ntoken = "t"\nscore = "n"\n""")
    assert "needs {token}, which no reply so far has given" in act(talk, "start", "menu")[0].message
    act(talk, "name", "name", {"t": 'a"b', "n": 1})
    act(talk, "leaderboard", "menu", {"n": 0})
    assert json.loads(act(talk, "start", "menu", {})[0]) == {"t": 'a"b', "n": 0}


@pytest.mark.parametrize(
    ("before", "reply", "key", "mends"),
    [
        ({"board": {}}, {"text": "Hi Ann"}, "'leaderboard' in [then.menu]", True),
        ({"board": {}}, {"text": "Hi Ann", "picture": PICTURE}, "'leaderboard' in [then.menu]", True),
        ({"error": "no"}, {"text": "Menu"}, "'error' in [then.menu]", True),
        (None, {"image": [PICTURE]}, "at 'image.0'. Change 'picture' in [read]", False),
        (None, {"error": "no"}, "at 'sessionId'. Take it in [capture]", False),
    ],
)
def test_a_slip_names_the_exchange_and_the_key(before, reply, key, mends):
    talk = conversation()
    act(talk, "name", "name", {"text": "Hi Ann", "sessionId": 81})
    if before:
        act(talk, "leaderboard", "menu", before)
    act(talk, "start", "menu", reply)
    slip = talk.slip()
    assert ("start was answered with {" in slip.message, key in slip.message, slip.mends) == (True, True, mends)


@pytest.mark.parametrize(
    ("played", "greeting", "reply"), [(0, {}, {"error": 1}), (0, {}, {}), (1, {"id": 81}, {"error": 1})]
)
def test_a_start_that_just_fails_is_no_slip(played, greeting, reply):
    talk = conversation()
    act(talk, "name", "name", greeting)
    for frame in [{"picture": PICTURE}] * played + [reply]:
        act(talk, "start", "menu", frame)
    assert talk.slip() is None


@pytest.mark.parametrize(
    "board",
    [
        {"Anna": 1, "Ann": -3},
        {"Ann": -3, "title": "Best"},
        {"Ann": {"wins": 1, "points": -3}},
        {"top": [{"points": -3, "rank": 1, "name": "ann"}]},
        [{"total": "-3", "who": "Ann"}],
        [[1, "Ann", -3]],
        ["Bob", 4, "Ann", -3],
        ["1. Bob: 4", "2. Ann: -3"],
        "Hello Ann!\nBob 4, Ann has -3",
        '[["Ann", -3]]',
    ],
)
def test_a_total_is_found_in_a_board_of_any_shape(board):
    assert (leaderboard.total([board], "Ann"), leaderboard.total([board], "Cat")) == (-3, None)
