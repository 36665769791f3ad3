"""RESP 2, as in Redis. A request is written `SET k "a b"`; a reply `+OK`, `:1`, `"a b"`, `nil` or `[ ... ]`."""

import re
from collections.abc import Mapping

from wirejudge.spec.framing import FramingError
from wirejudge.spec.pattern import Difference
from wirejudge.spec.quoting import QUOTED, escape, unescape
from wirejudge.spec.strict import BARE_LF, SIZE_LIMIT, Framed, Strict, framed
from wirejudge.spec.text_pattern import Field, Text, exactly, tokens, words
from wirejudge.text import from_wire, to_wire

DEPTH, ITEMS = 32, 100_000
_WORD = re.compile(rf"({QUOTED})(?![^ ])|[^ ]+")


class Resp(Strict):
    """With `requests` it reads what clients send, and gives each array as the words that would send it."""

    def __init__(self, *, requests: bool = False) -> None:
        super().__init__()
        self._requests, self._read, self._is_bare = requests, 0, False
        self._parts: list[str] = []
        self._open: list[int] = []
        """For each array that has begun, how many items it still lacks."""

    @staticmethod
    def words(request: str) -> list[str]:
        """The bulk strings that a request stands for."""
        return [unescape(found[0][1:-1] if found[1] else found[0]) for found in _WORD.finditer(request)]

    @staticmethod
    def bulk(value: str) -> str:
        """The pattern of just this bulk string."""
        return f'"{exactly(value)}"'

    def encode(self, message: bytes) -> bytes:
        items = [to_wire(word) for word in self.words(from_wire(message))]
        return b"*%d\r\n" % len(items) + b"".join(b"$%d\r\n%b\r\n" % (len(item), item) for item in items)

    def pop(self) -> Framed | None:
        while self._item():
            if self._read > 2 * SIZE_LIMIT or len(self._parts) > ITEMS:
                raise FramingError(f"a reply of more than {2 * SIZE_LIMIT >> 20} MiB or {ITEMS:,} items")
            if not self._open:
                parts = self._parts
                if self._requests and parts[0] == "[":
                    parts = [part[1:-1] if re.fullmatch(r'"[\w.:-]+"', part) else part for part in parts[1:-1]]
                message = framed(to_wire(" ".join(parts)), self._cut(self._read), BARE_LF if self._is_bare else {})
                self._parts, self._read, self._is_bare = [], 0, False
                return message
        return None

    def _item(self) -> bool:
        """Read one more value, or the start of an array, if it has come whole."""
        if self._buffer[self._read : self._read + 1] not in b"+-:$*":
            raise FramingError("bytes that are not RESP, as they start with none of + - : $ *")
        if not (found := self._line(self._read)):
            return False
        line, after, has_cr = found
        kind, number = line[:1], _number(line) if line[:1] in b":$*" else 0
        text = f":{number}" if kind == b":" else from_wire(line)
        if kind == b"$" and number >= 0:
            end = bytes(self._buffer[after + number : after + number + 2])
            if end in (b"", b"\r"):
                return False
            if end != b"\r\n" and end[:1] != b"\n":
                raise FramingError(f"a bulk string that does not end after the {number:,} bytes that it announces")
            text = f'"{escape(from_wire(bytes(self._buffer[after : after + number])))}"'
            after, has_cr = after + number + 1 + (end == b"\r\n"), has_cr and end == b"\r\n"
        elif kind in b"$*":
            text = "[" if number >= 0 else "nil" if kind == b"$" else "nil-array"
        self._read, self._is_bare = after, self._is_bare or not has_cr
        self._parts.append(text)
        if self._open:
            self._open[-1] -= 1
        self._open += [number] * (kind == b"*" and number >= 0)
        if len(self._open) > DEPTH:
            raise FramingError(f"arrays nested more than {DEPTH} deep")
        while self._open[-1:] == [0]:
            self._open.pop()
            self._parts.append("]")
        return True


def _number(line: bytes) -> int:
    if not re.fullmatch(rb":[-+]?\d{1,19}|[$*](-1|\d{1,19})", line):
        raise FramingError(f"no whole number after the '{line[:1].decode()}'")
    number, most = int(line[1:]), {b"$": SIZE_LIMIT, b"*": ITEMS}.get(line[:1])
    if most and number > most:
        raise FramingError(f"a length of {number:,}, which is more than the limit of {most:,}")
    return number


def _values(message: str) -> list[Field]:
    if message.startswith(("+", "-")):
        return words(message)
    return [Field(found.start(), unescape(found[0]) if found[1] else found[0]) for found in _WORD.finditer(message)]


class RespPatterns(Text):
    def _validate(self, pattern: str, wanted: list[str]) -> None:
        if not re.match(r'~?([-+:*{\["]|nil|\.\.\.)', pattern):
            raise ValueError('a reply is +TEXT, -TEXT, :NUMBER, nil, an array in [ ], or a bulk string in "quotes"')
        for token in (token for token in wanted if token.startswith('"') and not re.fullmatch(QUOTED, token)):
            raise ValueError(f"the quotes of {token} are not closed")

    def literal(self, text: str) -> str:
        quoted = not text.startswith(("+", "-"))
        return " ".join(
            Resp.bulk(each[1:-1]) if quoted and each[0] == '"' else exactly(each) for _, each in _values(text)
        )

    def fill(self, text: str, captures: Mapping[str, str]) -> str:
        """An empty value that is a word of its own gets quotes, or it would vanish."""
        empty = {f"{{{name}}}" for name, value in captures.items() if not value}
        return super().fill(_WORD.sub(lambda word: '""' if word[0] in empty else word[0], text), captures)

    def _spell(self, value: str) -> str:
        return escape(value).replace(" ", "\\x20")

    def _compare(self, pattern: str, message: str, captures: dict[str, str]) -> Difference | None:
        return self._fields(tokens(pattern), _values(message), len(message), captures)
