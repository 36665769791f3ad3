"""The framings that a dialect file can name."""

import re
from collections.abc import Callable
from functools import partial

from wirejudge import Framing, FramingError, JavaStrings, JsonStream, LengthPrefix, Lines
from wirejudge.spec.framing import Buffered

LIMIT = 4 << 20
_PLAIN: dict[str, Callable[[int], Framing]] = {
    "length": LengthPrefix,
    "lines": Lines,
    "java": JavaStrings,
    "json": JsonStream,
}
EXAMPLES = (*_PLAIN, "length 2", "length 4 little", "digits 8", "digits until 0a", "until 00")
_HEX = r"(?P<end>(?:[0-9a-fA-F]{2} ?){1,16})"


class _Marked(Buffered):
    """Messages after a header that gives their length, or before a mark that ends them.

    The header is `width` bytes in a byte `order`, or else decimal digits: that many, or up to the mark `end`.
    """

    def __init__(self, *, counted: bool, width: int = 0, order: str = "", end: bytes = b"") -> None:
        super().__init__()
        self._counted, self._width, self._order, self._end = counted, width, order, end

    def pop(self) -> bytes | None:
        cut = self._buffer.find(self._end) if self._end else self._width
        if (len(self._buffer) if cut < 0 else cut) > (20 + len(self._end) if self._counted else LIMIT):
            raise FramingError("a length that has no end" if self._counted else f"more than {LIMIT:,} bytes in a frame")
        if not 0 <= cut <= len(self._buffer):
            return None
        head, start = bytes(self._buffer[:cut]), cut + len(self._end)
        stop = start + (self._size(head) if self._counted else 0)
        if len(self._buffer) < stop:
            return None
        message = bytes(self._buffer[start:stop]) if self._counted else head
        del self._buffer[:stop]
        return message

    def _size(self, head: bytes) -> int:
        if not self._order and not head.strip().isdigit():
            raise FramingError("a length that is not in digits")
        size = int.from_bytes(head, "little" if self._order == "little" else "big") if self._order else int(head)
        if size > LIMIT:
            raise FramingError(f"a length of {size:,} bytes, which is more than {LIMIT:,}")
        return size

    def encode(self, message: bytes) -> bytes:
        if self._order:
            size = len(message) % (1 << 8 * self._width)
            return size.to_bytes(self._width, "little" if self._order == "little" else "big") + message
        if self._counted:
            return str(len(message)).zfill(self._width).encode() + self._end + message
        return message + self._end


def named(name: str) -> Callable[[], Framing] | None:
    if name in _PLAIN:
        return partial(_PLAIN[name], LIMIT)
    if found := re.fullmatch(r"length ([2-8])(?: (little|big))?", name):
        return partial(_Marked, counted=True, width=int(found[1]), order=found[2] or "big")
    if found := re.fullmatch(r"digits ([2-9]|1\d|20)", name):
        return partial(_Marked, counted=True, width=int(found[1]))
    if found := re.fullmatch(rf"(digits )?until {_HEX}", name):
        return partial(_Marked, counted=bool(found[1]), end=bytes.fromhex(found["end"]))
    return None
