"""Framings that read past a flaw and report it, so that it costs one rule and the message can still be judged."""

from collections.abc import Mapping

from wirejudge.spec.framing import Buffered, FramingError

LINE_ENDS, LENGTHS, HEAD_BODY, SYNTAX = FLAWS = ("line-ends", "lengths", "head-body", "syntax")
BARE_LF = {LINE_ENDS: "a line of this ends in a bare LF, and should end in CRLF"}
LINE_LIMIT, SIZE_LIMIT = 65536, 4 << 20


class Framed(bytes):
    """A message as transcripts write it."""

    wire: bytes
    """The bytes that it came as."""
    flaws: Mapping[str, str]
    """For each kind of flaw that it has, what is wrong."""


def framed(text: bytes, wire: bytes, flaws: Mapping[str, str]) -> Framed:
    message = Framed(text)
    message.wire, message.flaws = wire, flaws
    return message


class Strict(Buffered):
    def sent(self, data: bytes) -> None:
        """Told of what goes the other way, on which the extent of a reply may depend."""

    def rest(self, *, closed: bool) -> Framed | None:
        """What can be made of the pending bytes, now that no more are coming."""
        return None

    def _line(self, start: int = 0) -> tuple[bytes, int, bool] | None:
        """The line that starts there, where the next one starts, and whether it ends in CRLF."""
        end = self._buffer.find(b"\n", start, start + LINE_LIMIT + 2)
        line = bytes(self._buffer[start : end if end >= 0 else start + LINE_LIMIT + 2])
        if len(line.removesuffix(b"\r")) > LINE_LIMIT:
            raise FramingError(f"a line of more than {LINE_LIMIT:,} bytes")
        return None if end < 0 else (line.removesuffix(b"\r"), end + 1, line.endswith(b"\r"))

    def _cut(self, end: int) -> bytes:
        wire = bytes(self._buffer[:end])
        del self._buffer[:end]
        return wire


class TextLines(Strict):
    """Lines that are sent with `end`. If that is CRLF, one that comes with a bare LF is flawed."""

    def __init__(self, end: bytes = b"\r\n") -> None:
        super().__init__()
        self.end = end

    def pop(self) -> Framed | None:
        if not (found := self._line()):
            return None
        line, after, has_cr = found
        return framed(line, self._cut(after), {} if has_cr or self.end == b"\n" else BARE_LF)

    def encode(self, message: bytes) -> bytes:
        return message + self.end
