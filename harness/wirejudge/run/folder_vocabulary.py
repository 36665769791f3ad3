"""The keys of protocol.toml that say which games to draw for the solution, and what the transcripts add to them."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wirejudge.run.folder_wire import patterns_at, validating
from wirejudge.spec.framing import FramingError
from wirejudge.spec.rule import Rule
from wirejudge.spec.suite import Suite
from wirejudge.spec.text_pattern import PLACEHOLDER, choices, filled
from wirejudge.spec.transcript import Transcript, Verb
from wirejudge.spec.vocabulary import DELIVERY, JOINED, SPLIT, Shape, Topic, Vocabulary
from wirejudge.text import from_wire, suggestion, to_wire
from wirejudge.toml_file import TomlTable

RULE_KEYS = ("shapes", "clients", "delivery")
_LONGEST_RUN = 8


def _values(table: TomlTable, suite: Suite[Any]) -> dict[str, list[str]]:
    values = {}
    for name, given in table.values.items():
        is_list = isinstance(given, list) and given and all(type(each) in (str, int) for each in given)
        if not is_list or not name.isidentifier() or name in ("client", "port", "files"):
            raise table.error(name, f"'{name}' must be a plain name of your own, with a list of texts or whole numbers")
        with validating(table, name):
            values[name] = [filled(str(each), suite.constants) for each in given]
    return values


def _templates(table: TomlTable, key: str, values: Mapping[str, object], suite: Suite[Any]) -> list[str]:
    known = [*values, "client", "port", "files"]
    with validating(table, key):
        for name in PLACEHOLDER.findall(" ".join(table.texts(key))):
            if name.removeprefix("size:") not in known and suite.constants(name) is None:
                raise ValueError(f"{{{name}}} is not in [values]. {suggestion(name, known)}")
        return [choice for text in table.texts(key) for choice in choices(text)]


def _is_whole(data: bytes, suite: Suite[Any]) -> bool:
    framing = suite.request_framing()
    framing.feed(data)
    try:
        while framing.pop() is not None:
            pass
    except FramingError:
        return False
    return not framing.pending


def _shapes_in(transcript: Transcript, suite: Suite[Any]) -> Iterator[Shape]:
    """Each run of sending steps by one client, unless it needs a capture or stops within a message."""
    sending = (Verb.SAY, Verb.WRITE)
    for clients, group in itertools.groupby(transcript.steps, lambda step: step.verb in sending and step.clients):
        steps = list(group)
        names = {name for step in steps for name in PLACEHOLDER.findall(step.text) if ":" not in name}
        if not clients or len(steps) > _LONGEST_RUN or names - {"port", "files"}:
            continue
        if all(step.verb is Verb.SAY for step in steps):
            yield Shape(tuple(step.text for step in steps))
            continue
        encode = suite.framing().encode
        data = b"".join(encode(to_wire(each.text)) if each.verb is Verb.SAY else to_wire(each.text) for each in steps)
        yield from [Shape((from_wire(data),), is_raw=True)] * _is_whole(data, suite)


def _verbs(shape: Shape) -> set[str]:
    return {word.lower() for word in shape.messages[0].split()[:1]}


def read_vocabulary(
    top: TomlTable, suite: Suite[Any], transcripts: Sequence[Transcript], needs: Mapping[str, Sequence[Rule]]
) -> Vocabulary:
    """A command belongs to the first rule that sends it. Later rules that send it too rest on that one."""
    fuzz, values = top.table("fuzz"), _values(top.table("values"), suite)
    fuzz.only(("opening", "free", "games"))
    opening = _templates(fuzz, "opening", values, suite)
    reserved = {verb for text in opening for verb in _verbs(Shape((text,)))}
    topics, owners = list[Topic](), dict[str, str]()
    for rule, table in zip(suite.rules, top.tables("rule"), strict=False):
        own = [each for each in transcripts if each.rule == rule.id]
        shapes = [shape for each in own for shape in _shapes_in(each, suite) if reserved.isdisjoint(_verbs(shape))]
        declared = _templates(table, "shapes", values, suite)
        shapes += [Shape(tuple(text.split("\n")), is_declared=True) for text in declared]
        rests_on = {owners.setdefault(verb, rule.id) for shape in shapes for verb in _verbs(shape)}
        rests_on = (rests_on | {each.id for each in needs[rule.id]}) - {rule.id}
        for kind in (kind for kind in table.texts("delivery") if kind not in DELIVERY):
            raise table.error("delivery", f"there is no delivery '{kind}'. {suggestion(kind, DELIVERY)}")
        seen = max((len({name for step in each.steps for name in step.clients}) for each in own), default=1)
        clients, delivery = table.whole("clients", min(max(seen, 1), 4), 1, 4), table.texts("delivery")
        if shapes or (topics and any(key in table for key in RULE_KEYS)):
            topics.append(Topic(rule, tuple(dict.fromkeys(shapes)), frozenset(rests_on), clients, delivery, bool(own)))
    if topics and not any(key in table for table in top.tables("rule") for key in ("clients", "delivery")):
        topics[-1] = replace(topics[-1], clients=max(3, topics[-1].clients), delivery=(SPLIT, JOINED))
    return Vocabulary(topics, values, opening, patterns_at(fuzz, "free", suite), fuzz.whole("games", 4, 1, 50))
