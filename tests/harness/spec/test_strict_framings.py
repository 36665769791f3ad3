"""The framings of format 2: CRLF lines, RESP, HTTP and IRC."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.feeding import parse
from wirejudge.spec.framing import FramingError
from wirejudge.spec.http import Http, HttpPatterns
from wirejudge.spec.irc import Irc
from wirejudge.spec.resp import Resp, RespPatterns
from wirejudge.spec.strict import TextLines
from wirejudge.text import from_wire

OK = b"HTTP/1.1 200 OK\r\n"
STREAMS = {
    "lines": (TextLines, b"a b\r\n\r\n\xff\r\n", [b"a b", b"", b"\xff"], b"half\r"),
    "resp": (
        Resp,
        b"+OK\r\n-ERR no\r\n:-3\r\n$4\r\na\r\n\xff\r\n$0\r\n\r\n$-1\r\n*2\r\n*0\r\n:1\r\n",
        [b"+OK", b"-ERR no", b":-3", rb'"a\r\n\xff"', b'""', b"nil", b"[ [ ] :1 ]"],
        b"*2\r\n$3\r\nab",
    ),
    "http": (
        Http,
        b"HTTP/1.1 100 Continue\r\n\r\n"
        + (OK + b"content-length:2\r\n\r\nhi")
        + (OK + b"Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n2\r\n\r\n\r\n0\r\n\r\n"),
        [b'HTTP/1.1 200 OK | content-length: 2 | "hi"', rb'HTTP/1.1 200 OK | Transfer-Encoding: chunked | "a\r\n"'],
        OK + b"Content-Length: 5\r\n\r\nab",
    ),
    "irc": (
        Irc,
        b"PING :x\r\n\r\n:s 353 a = #t :a\r\n:s 353 a = #t :b\r\n:s 366 a #t :End\r\n",
        [b"PING :x", b":s 353 a = #t :a b", b":s 366 a #t :End"],
        b":s NOTI",
    ),
}
each_stream = pytest.mark.parametrize(("kind", "data", "messages", "tail"), STREAMS.values(), ids=STREAMS)
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@each_stream
def test_whole_split_anywhere_and_a_byte_at_a_time(kind, data, messages, tail):
    for cuts in [(), range(len(data)), *([cut] for cut in range(len(data)))]:
        found = parse(framing := kind(), data, cuts)
        assert (found, framing.pending) == (messages, b"")
        assert not any(message.flaws for message in found)


@each_stream
def test_trailing_data_waits(kind, data, messages, tail):
    assert parse(framing := kind(), data + tail) == messages
    assert framing.pending == tail


@each_stream
@seeded
@given(st.data())
def test_a_damaged_stream_is_read_alike_however_it_is_cut(kind, data, messages, tail, chance):
    def outcome(cuts):
        try:
            return [(message, message.flaws) for message in parse(kind(), damaged, cuts)]
        except FramingError:
            return None

    at, gap = chance.draw(st.integers(0, len(data))), chance.draw(st.integers(0, 3))
    damaged = data[:at] + chance.draw(st.binary(max_size=3) | st.sampled_from([b"\n", b"9", b" "])) + data[at + gap :]
    assert outcome(()) == outcome(range(len(damaged)))


@seeded
@given(st.binary(max_size=40))
def test_any_bytes_come_through_and_match_only_themselves(value):
    def bulk(value):
        return from_wire(parse(Resp(), b"$%d\r\n%b\r\n" % (len(value), value))[0])

    def response(value):
        return from_wire(parse(Http(), OK + b"Content-Length: %d\r\n\r\n%b" % (len(value), value))[0])

    for patterns, message in ((RespPatterns(), bulk), (HttpPatterns(), response)):
        pattern = patterns.literal(message(value))
        assert patterns.compare(pattern, message(value), {}) is None
        assert patterns.compare(pattern, message(value + b" "), {})


@pytest.mark.parametrize(
    ("kind", "data", "flaw"),
    [
        (TextLines, b"a\n", "line-ends"),
        (Irc, b"PING x\n", "line-ends"),
        (Resp, b"$1\r\na\n", "line-ends"),
        (Http, OK + b"Content-Length: 0\n\r\n", "line-ends"),
        (Http, OK + b"Content-Length : 0\r\n\r\n", "syntax"),
        (Http, (OK + b"Content-Length: 1\r\n\r\nab") * 2, "lengths"),
    ],
)
def test_what_the_protocol_forbids_is_seen_and_read_past(kind, data, flaw):
    assert list(parse(kind(), data)[-1].flaws) == [flaw]


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        (TextLines, b"x" * 70_000, "more than 65,536 bytes"),
        (Irc, b"x" * 70_000, "more than 65,536 bytes"),
        (Resp, b"$%d\r\n" % 2**40, "more than the limit"),
        (Resp, b"*%d\r\n" % 2**40, "more than the limit"),
        (Resp, b"*1\r\n" * 33, "more than 32 deep"),
        (Resp, b"$1\r\nabc\r\n", "does not end after"),
        (Resp, b"OK\r\n", "not RESP"),
        (Http, OK + b"Content-Length: %d\r\n\r\n" % 2**40, "more than the limit"),
        (Http, OK + b"A: b\r\n" * 20_000, "headers of more than"),
        (Http, OK + b"\r\n" + bytes(5 << 20), "a body of more than"),
        (Http, b"hello\r\n", "no HTTP status line"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(kind, data, cause):
    with pytest.raises(FramingError, match=cause):
        parse(kind(), data)


def test_requests_are_completed():
    assert Resp().encode(b'SET a "b c"') == b"*3\r\n$3\r\nSET\r\n$1\r\na\r\n$3\r\nb c\r\n"
    assert Http().encode(b"GET /a | A: b") == b"GET /a HTTP/1.1\r\nA: b\r\nHost: localhost\r\n\r\n"
