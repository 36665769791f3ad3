"""The store as a model, which judges the checks below, generated games and races."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from hypothesis import strategies as st

from wirejudge import Action, Outcome, Play, Resp, Suite

State = tuple[str, frozenset[tuple[str, str]]]
"""The first client, and the keys with their values."""
VALUES = ("tea", '"Hot Tea"', "9", "-2", "1.5", "7up", '""', r'"a\r\nb\r\n"', r'"\xff\x00"', '"café"')
ERROR = "-ERR* ..."


class Store:
    def __init__(self, suite: Suite[Any]) -> None:
        self.rule = suite.rule

    def start(self, args: Sequence[str]) -> State:
        return "", frozenset()

    def step(self, state: State, action: Action) -> Iterator[Outcome[State]]:
        first, data, words = state[0] or action.client, dict(state[1]), Resp.words(action.text)
        values = [*words[1:], *(data[key] for key in words[1:] if key in data)]
        match words:
            case ["PING"]:
                rule, reply = "ping", "+PONG"
            case ["ECHO", text]:
                rule, reply = "echo", Resp.bulk(text)
            case ["SET", key, value]:
                data[key], rule, reply = value, "store.get", "+OK"
            case ["GET", key]:
                rule, reply = "store.get", Resp.bulk(data[key]) if key in data else "nil"
            case ["DEL", *keys]:
                rule, reply = "store.del", f":{sum(data.pop(key, None) is not None for key in keys)}"
            case ["INCR", key] if re.fullmatch(r"-?\d+", data.get(key, "0")):
                data[key] = str(int(data.get(key, "0")) + 1)
                rule, reply = "incr.counts", f":{data[key]}"
            case ["INCR", _]:
                rule, reply = "incr.invalid", ERROR
            case _:
                rule, reply = "command.unknown", ERROR
        unusual = {
            rule.replace(".", "-"): rule not in ("store.get", "ping", "echo"),
            "empty": "" in values,
            "binary": not all(re.fullmatch("[ -~]*", value) for value in values),
            "company": action.client != first,
        }
        features = [name for name, applies in unusual.items() if applies]
        yield Outcome((first, frozenset(data.items())), self.rule(rule), {action.client: [reply]}, features=features)


def requests(state: State) -> st.SearchStrategy[str]:
    key, value = st.sampled_from("abn"), st.sampled_from(VALUES)
    shapes = ("SET {0} {1}", "SET {0} {1}", "GET {0}", "GET {0}", "INCR {0}", "INCR n", "DEL {0}", "DEL b a n")
    return st.builds(str.format, st.sampled_from((*shapes, "ECHO {1}", "PING", "BREW {0}")), key, value)


GAMES = {
    "ping": ["PING", "PING"],
    "echo": ["ECHO tea", 'ECHO "Hot Tea"'],
    "store.get": ["GET a", "SET a tea", "GET a", 'SET b "Hot Tea"', "SET a 9", "GET a", "GET b", "GET a", "GET c"],
    "store.del": [
        "SET a 1",
        "DEL a",
        "GET a",
        "DEL a",
        "SET a 1",
        "SET b 2",
        "SET c 3",
        "DEL n a m b",
        "GET b",
        "GET c",
    ],
    "incr.counts": [
        "INCR n",
        "INCR n",
        "GET n",
        "SET a 99",
        "INCR a",
        "GET a",
        "SET a -2",
        "INCR a",
        "INCR a",
        "INCR a",
    ],
    "incr.invalid": [each for value in ("tea", "1.5", "7up") for each in (f"SET a {value}", "INCR a", "GET a")],
    "command.unknown": ["BREW", "PING", "BREW a tea", "PING"],
    "value.empty": ['SET a ""', "GET a", 'ECHO ""', "INCR a", "GET a", "DEL a", "GET a"],
    "value.binary": [each for value in VALUES[-3:] for each in (f"SET a {value}", "GET a", f"ECHO {value}")],
}


def extend(suite: Suite[Any]) -> None:
    suite.model, suite.actions = Store(suite), requests
    features = {"concurrent": "incr.atomic", "joined": "stream.pipelined", "split": "stream.split"}
    features |= {"company": "clients.shared", "binary": "value.binary", "empty": "value.empty"}
    features |= {
        rule.replace(".", "-"): rule for rule in ("command.unknown", "incr.invalid", "store.del", "incr.counts")
    }
    suite.features = {tag: suite.rule(rule) for tag, rule in features.items()}

    def game(rule: str, stage: int, *actions: Action) -> None:
        def script(play: Play) -> None:
            play.do(*actions)

        script.__doc__ = suite.rule(rule).title
        suite.check(suite.rule(rule), stage=stage)(script)

    for place, (rule, texts) in enumerate(GAMES.items()):
        game(rule, 1 + (place > 2), *(Action("Ann", "send", text) for text in texts))
    plain = ("SET a tea", "GET a", "PING", "SET a 9", "GET a")
    game("stream.split", 3, *(Action("Ann", "send", text, {"split"}) for text in plain))
    game("stream.pipelined", 3, Action("Ann", "send", "PING"), *(Action("Ann", "send", t, {"joined"}) for t in plain))
    game(
        "clients.shared",
        3,
        *(Action(name, "send", text) for text in plain for name in ("Ann", "Bob")[text[0] == "G" :]),
    )
    racers = [Action(name, "send", "INCR n", {"concurrent"}) for name in ("Bob", "Cat")]
    game("incr.atomic", 4, *[Action("Ann", "send", "INCR n"), *racers] * 5, Action("Ann", "send", "GET n"))
