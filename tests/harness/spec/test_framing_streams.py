"""The framings whose messages need not be lines."""

import json
import random

import pytest

from tests.feeding import parse
from wirejudge.framing import FramingError, JsonStream, LengthPrefix

VALUES = [
    rb'{"a":"}\"\\"}',
    '"ä😀"'.encode(),
    b"[1,\n[2e-3]]",
    b"true",
    b"null",
    b'""',
    b'"' + b"x]" * 50 + b'"',
    b"-1.5",
]
BLOBS = [b"", b"\n\0", "ä😀".encode(), bytes(300)]
STREAMS = [
    (JsonStream, b"".join(VALUES) + b" ", VALUES),
    (JsonStream, b" \r\n".join([b"", *VALUES, b""]), VALUES),
    (LengthPrefix, b"".join(map(LengthPrefix().encode, BLOBS)), BLOBS),
]


@pytest.mark.parametrize(("kind", "data", "messages"), STREAMS, ids=["packed", "spaced", "lengths"])
def test_whole_split_anywhere_and_a_byte_at_a_time(kind, data, messages):
    for cuts in [(), range(len(data)), *([cut] for cut in range(len(data)))]:
        framing = kind()
        assert parse(framing, data, cuts) == messages
        assert framing.pending == b""


@pytest.mark.parametrize("tail", [b'{"a": "\\', b"12", b"tru", b'"\xc3'])
def test_trailing_json_waits(tail):
    framing = JsonStream()
    assert parse(framing, b"{} " + tail) == [b"{}"]
    assert framing.pending == tail


@pytest.mark.parametrize("tail", [b"\0\0", b"\0\0\0\2x"])
def test_a_trailing_length_waits(tail):
    framing = LengthPrefix()
    assert parse(framing, b"\0\0\0\1a" + tail) == [b"a"]
    assert framing.pending == tail


def test_what_is_at_the_limits_passes():
    assert parse(JsonStream(6, 3), b'[[[]]]  "abcd"123456 ') == [b"[[[]]]", b'"abcd"', b"123456"]
    assert parse(LengthPrefix(2), b"\0\0\0\2ab") == [b"ab"]


@pytest.mark.parametrize("bytewise", [False, True])
@pytest.mark.parametrize(
    ("kind", "limits", "data", "cause"),
    [
        (JsonStream, (6,), b'"abcde"', "more than 6 bytes"),
        (JsonStream, (6,), b'["abcdef', "more than 6 bytes"),
        (JsonStream, (6,), b"1234567", "more than 6 bytes"),
        (JsonStream, (99, 3), b"[[[[", "more than 3 deep"),
        (JsonStream, (), b"hello", "not JSON"),
        (JsonStream, (), b"{'a': 1}", "not JSON"),
        (JsonStream, (), b"{}]", "not JSON"),
        (LengthPrefix, (2,), b"\0\0\0\3", "over the limit"),
        (LengthPrefix, (), b"text", "over the limit"),
    ],
)
def test_what_cannot_be_a_message(kind, limits, data, cause, bytewise):
    with pytest.raises(FramingError, match=cause):
        parse(kind(*limits), data, range(len(data) * bytewise))


def random_value(chance, depth=0):
    text = "".join(chance.choices('a"\\{}[] \nä😀', k=chance.choice([0, 3, 80])))
    items = [random_value(chance, depth + 1) for _ in range(chance.randrange(3) if depth < 4 else 0)]
    return chance.choice([text, chance.random() * 1e30, -7, None, False, items, {text: items}])


@pytest.mark.parametrize("kind", [JsonStream, LengthPrefix])
def test_random_messages_come_through_random_cuts(kind):
    chance = random.Random(1)
    for _ in range(200):
        style = {"ensure_ascii": chance.random() < 0.5, "indent": chance.choice([None, 1])}
        messages = [json.dumps(random_value(chance), **style).encode() for _ in range(4)]
        data = b"".join(map(kind().encode, messages))
        assert parse(kind(), data, sorted(chance.choices(range(len(data)), k=9))) == messages


def test_noise_is_read_alike_however_it_is_cut():
    def outcome(data, cuts):
        try:
            return parse(JsonStream(), data, cuts)
        except FramingError:
            return None

    chance = random.Random(2)
    for _ in range(3000):
        data = bytes(chance.choices(b'{}[["""\\ 1x', k=8))
        assert outcome(data, ()) == outcome(data, range(8)), data
