"""Bytes to messages and back. No I/O, so that servers and the judge can share it."""

import re
from typing import Protocol

_SPACE = b" \t\r\n"
_SPACES = re.compile(rb"[ \t\r\n]+")
_NUMBER = re.compile(rb"[-0-9][-+.0-9eE]*")
_IN_STRING = re.compile(rb'\\.?|"', re.DOTALL)
# A short plain string in one step, or else any byte that is not part of a scalar or a separator.
_IN_NEST = re.compile(rb'"[^"\\]{0,64}"|[^ \t\r\n,:0-9.+\-Eaeflnrstu]')


class FramingError(Exception):
    """The peer's bytes cannot be a message. Nothing more can be read from that stream."""


class Framing(Protocol):
    """One direction of one connection."""

    @property
    def pending(self) -> bytes:
        """Bytes that have been fed and are not yet part of a message."""

    def feed(self, data: bytes) -> None: ...

    def pop(self) -> bytes | None:
        """The next whole message, or None when more bytes are needed."""

    def encode(self, message: bytes) -> bytes: ...


class Buffered:
    """The bytes that a framing has been fed, and has yet to make messages of."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    @property
    def pending(self) -> bytes:
        return bytes(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data


class _Limited(Buffered):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit


class Lines(_Limited):
    """Lines that end in LF or CRLF, of at most `limit` bytes without their end."""

    def __init__(self, limit: int = 65536) -> None:
        super().__init__(limit)

    def pop(self) -> bytes | None:
        end = self._buffer.find(b"\n")
        line = bytes(self._buffer[: end if end >= 0 else self._limit + 2]).removesuffix(b"\r")
        if len(line) > self._limit:
            raise FramingError(f"a line of more than {self._limit:,} bytes")
        if end < 0:
            return None
        del self._buffer[: end + 1]
        return line

    def encode(self, message: bytes) -> bytes:
        return message + b"\n"


class JsonStream(_Limited):
    """JSON values with any white space between them, or none. Only their extent is found here, not their meaning.

    A number is whole only once something follows it.
    """

    def __init__(self, limit: int = 1 << 20, depth: int = 64) -> None:
        super().__init__(limit)
        self._depth_limit = depth
        self._scanned = self._depth = 0
        self._in_string = False

    @property
    def pending(self) -> bytes:
        return bytes(self._buffer).lstrip(_SPACE)

    def pop(self) -> bytes | None:
        if not self._scanned and (space := _SPACES.match(self._buffer)):
            del self._buffer[: space.end()]
        if not self._buffer:
            return None
        end = self._end_of_nest() if self._buffer[0] in b'[{"' else self._end_of_scalar()
        if (end or len(self._buffer)) > self._limit:
            raise FramingError(f"a JSON value of more than {self._limit:,} bytes")
        if end is None:
            return None
        value, self._scanned = bytes(self._buffer[:end]), 0
        del self._buffer[:end]
        return value

    def _end_of_scalar(self) -> int | None:
        if number := _NUMBER.match(self._buffer):
            return number.end() if number.end() < len(self._buffer) else None
        for word in (b"true", b"false", b"null"):
            if self._buffer.startswith(word):
                return len(word)
            if word.startswith(self._buffer):
                return None
        raise FramingError("text that is not JSON")

    def _end_of_nest(self) -> int | None:
        buffer = self._buffer
        while found := (_IN_STRING if self._in_string else _IN_NEST).search(buffer, self._scanned):
            mark, self._scanned = found[0][:1], found.end()
            if mark == b"\\" and self._in_string:
                if found.end() - found.start() == 1:  # what it escapes has yet to come
                    self._scanned -= 1
                    return None
            elif mark == b'"':
                self._in_string ^= found.end() - found.start() == 1
            elif mark in b"[{":
                self._depth += 1
                if self._depth > self._depth_limit:
                    raise FramingError(f"JSON that is nested more than {self._depth_limit} deep")
            elif mark in b"]}":
                self._depth -= 1
            else:
                raise FramingError("text that is not JSON")
            if not self._depth and not self._in_string:
                return self._scanned
        self._scanned = len(buffer)
        return None

    def encode(self, message: bytes) -> bytes:
        return message + b"\n"


class LengthPrefix(_Limited):
    """Messages of at most `limit` bytes, each after its length in four bytes, big-endian."""

    def __init__(self, limit: int = 4 << 20) -> None:
        super().__init__(limit)

    def pop(self) -> bytes | None:
        if len(self._buffer) < 4:
            return None
        length = int.from_bytes(self._buffer[:4], "big")
        if length > self._limit:
            raise FramingError(f"a length of {length:,} bytes, which is over the limit of {self._limit:,}")
        if len(self._buffer) < 4 + length:
            return None
        message = bytes(self._buffer[4 : 4 + length])
        del self._buffer[: 4 + length]
        return message

    def encode(self, message: bytes) -> bytes:
        return len(message).to_bytes(4, "big") + message


class JavaStrings(_Limited):
    """Strings as Java's ObjectOutputStream writes them. Anything else is refused: objects are never read."""

    HEADER = b"\xac\xed\x00\x05"
    _SHORT, _LONG, _AGAIN, _RESET = 0x74, 0x7C, 0x71, 0x79
    _FIRST_HANDLE = 0x7E0000

    def __init__(self, limit: int = 4 << 20) -> None:
        super().__init__(limit)
        self._opened = False
        self._earlier: list[bytes | None] = []
        self._kept = self._oldest = 0

    def pop(self) -> bytes | None:
        buffer = self._buffer
        while buffer and (not self._opened or buffer[0] in (self._RESET, self.HEADER[0])):
            mark = bytes([self._RESET]) if self._opened and buffer[0] == self._RESET else self.HEADER
            if not mark.startswith(buffer[: len(mark)]):
                raise FramingError("bytes that do not start a Java object stream")
            if len(buffer) < len(mark):
                return None
            del buffer[: len(mark)]
            self._opened, self._earlier, self._kept, self._oldest = True, [], 0, 0
        if not buffer:
            return None
        width = {self._SHORT: 2, self._LONG: 8, self._AGAIN: 4}.get(buffer[0])
        if width is None:
            raise FramingError(f"a Java object that is not a string (tag {buffer[0]:#04x})")
        if len(buffer) <= width:
            return None
        number = int.from_bytes(buffer[1 : 1 + width], "big")
        return self._again(number) if buffer[0] == self._AGAIN else self._string(1 + width, number)

    def _again(self, handle: int) -> bytes:
        place = handle - self._FIRST_HANDLE
        if not 0 <= place < len(self._earlier) or (message := self._earlier[place]) is None:
            raise FramingError("a reference to a Java string that was not sent, or too long ago")
        del self._buffer[:5]
        return message

    def _string(self, start: int, length: int) -> bytes | None:
        if length > self._limit:
            raise FramingError(f"a length of {length:,} bytes, which is over the limit of {self._limit:,}")
        if len(self._buffer) < start + length:
            return None
        try:  # Java spells NUL in two bytes, and a wide character as two surrogates
            halves = self._buffer[start : start + length].replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
            message = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
        except UnicodeDecodeError:
            raise FramingError("a Java string that is not modified UTF-8") from None
        del self._buffer[: start + length]
        self._earlier.append(message)
        self._kept += len(message)
        while self._kept > 8 * self._limit:
            self._kept -= len(self._earlier[self._oldest] or b"")
            self._earlier[self._oldest], self._oldest = None, self._oldest + 1
        return message

    def encode(self, message: bytes) -> bytes:
        """The stream's HEADER is the writer's to send first."""
        units = message.decode("utf-8", "replace").encode("utf-16-be")
        halves = "".join(chr(int.from_bytes(units[at : at + 2], "big")) for at in range(0, len(units), 2))
        data = halves.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")
        tag, width = (self._SHORT, 2) if len(data) < 1 << 16 else (self._LONG, 8)
        return bytes([tag]) + len(data).to_bytes(width, "big") + data


class Duplex:
    """One framing for what is sent, and another for what is received."""

    def __init__(self, sending: Framing, receiving: Framing) -> None:
        self._sending, self._receiving = sending, receiving

    @property
    def pending(self) -> bytes:
        return self._receiving.pending

    def feed(self, data: bytes) -> None:
        self._receiving.feed(data)

    def pop(self) -> bytes | None:
        return self._receiving.pop()

    def encode(self, message: bytes) -> bytes:
        return self._sending.encode(message)
