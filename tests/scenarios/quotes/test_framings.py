"""The framings that dialect files spell out."""

import pytest

from wirejudge import FramingError
from wirejudge_clients.quotes.framings import LIMIT, named


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("length 2", b"\0\2hi"),
        ("length 4 little", b"\2\0\0\0hi"),
        ("digits 8", b"00000002hi"),
        ("digits until 0d 0a", b"2\r\nhi"),
        ("until 00", b"hi\0"),
    ],
)
def test_frames_are_written_and_read_a_byte_at_a_time(name, frame):
    framing, messages = named(name)(), []
    for byte in frame * 2 + frame[:1]:
        framing.feed(bytes([byte]))
        messages += filter(None, [framing.pop()])
    assert (framing.encode(b"hi"), messages, framing.pending) == (frame, [b"hi", b"hi"], frame[:1])


@pytest.mark.parametrize(
    ("name", "piece", "times"),
    [("digits 4", b"-1", 2), ("digits 9", b"9", 9), ("digits until 3a", b"1", 30), ("until 00", b"a", LIMIT + 1)],
)
def test_what_can_be_no_frame_is_refused(name, piece, times):
    framing = named(name)()
    framing.feed(piece * times)
    with pytest.raises(FramingError):
        framing.pop()
