"""HTTP/1.1. A message is written as its parts with bars between them: `HTTP/1.1 200 OK | Name: value | "body"`.

h11 finds the headers and the extent of the body. What it forgives and the protocol forbids is reported as a flaw. So is
a wrong length, after which reading goes on at the next status line.
"""

import re
from collections import deque

import h11

from wirejudge.spec.framing import FramingError
from wirejudge.spec.pattern import Difference
from wirejudge.spec.quoting import QUOTED, escape, unescape
from wirejudge.spec.strict import BARE_LF, HEAD_BODY, LENGTHS, LINE_LIMIT, SIZE_LIMIT, SYNTAX, Framed, Strict, framed
from wirejudge.spec.text_pattern import Field, Text, exactly, tokens, words
from wirejudge.text import clip, count, from_wire, to_wire

_HEAD_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"HTTP/\d\.\d ")
_SPACED_NAME = re.compile(rb"(?m)^([\w-]+)[ \t]+:")
_ANY_CASE = ("connection", "content-type", "content-encoding", "transfer-encoding")
_OWN_CHOICE = ("accept-ranges", "connection", "date", "etag", "keep-alive", "last-modified", "server")


def _written(head: list[bytes], body: bytes) -> bytes:
    parts = [escape(from_wire(line)).replace("|", "\\x7c") for line in head]
    return to_wire(" | ".join([*parts, *[f'"{escape(from_wire(body))}"'] * bool(body)]))


def _parts(text: str) -> tuple[list[Field], Field | None]:
    """The first line and the headers, and the body in its quotes."""
    body = re.search(r' \| +(?=~?")', text)
    head = re.finditer(r"(?:[^|\\ ]|\\.)(?:[^|\\]|\\.)*", text[: body.start()] if body else text)
    return [Field(each.start(), each[0].rstrip()) for each in head], Field(
        body.end(), text[body.end() :]
    ) if body else None


def _header(part: Field) -> tuple[str, Field]:
    name, _, value = part.text.partition(":")
    return name.strip().lower(), Field(part.column + len(part.text) - len(value.lstrip()), value.strip())


class Requests(Strict):
    """What clients send. It is our own, and may be malformed on purpose, so only its extent is found."""

    def pop(self) -> Framed | None:
        if not (end := _HEAD_END.search(self._buffer)):
            return None
        head = bytes(self._buffer[: end.start()]).strip()
        length = re.search(rb"(?im)^content-length: *(\d{1,9})", head)
        after = end.end() + (int(length[1]) if length else 0)
        if len(self._buffer) < after:
            return None
        return framed(_written(head.splitlines(), bytes(self._buffer[end.end() : after])), self._cut(after), {})

    def encode(self, message: bytes) -> bytes:
        """The version, Host and Content-Length are added where they are missing."""
        head, quoted = _parts(from_wire(message))
        first, *headers = [unescape(part.text) for part in head] or [""]
        names, body = {_header(part)[0] for part in head[1:]}, to_wire(unescape(quoted.text[1:-1])) if quoted else b""
        headers += ["Host: localhost"] * ("host" not in names)
        headers += [f"Content-Length: {len(body)}"] * bool(
            quoted and not names & {"content-length", "transfer-encoding"}
        )
        return to_wire("\r\n".join([first + " HTTP/1.1" * (len(first.split()) == 2), *headers, "", ""])) + body


class Http(Strict):
    def __init__(self) -> None:
        super().__init__()
        self._requests, self._methods = Requests(), deque[bytes]()
        self._last_method = b""
        self._reader: h11.Connection | None = None
        """There is one from the end of a response's headers until the end of its body."""
        self._head: list[bytes] = []
        self._body, self._read, self._length = bytearray(), 0, ""
        self._flaws: dict[str, str] = {}

    def encode(self, message: bytes) -> bytes:
        return self._requests.encode(message)

    def sent(self, data: bytes) -> None:
        self._requests.feed(data)
        while (request := self._requests.pop()) is not None:
            self._methods.append(request.partition(b" ")[0])

    def pop(self) -> Framed | None:
        try:
            while not self._reader:
                if not self._read_head():
                    return None
            if data := bytes(self._buffer[self._read :]):
                self._reader.receive_data(data)
                self._read = len(self._buffer)
            while isinstance(event := self._reader.next_event(), h11.Data):
                self._body += event.data
        except h11.RemoteProtocolError as error:
            raise FramingError(
                f"a response that is not HTTP: {clip(str(error).partition(': bytearray')[0], 99)}"
            ) from None
        if len(self._body) > SIZE_LIMIT or (event is h11.NEED_DATA and self._read > 2 * SIZE_LIMIT):
            raise FramingError(f"a body of more than {SIZE_LIMIT:,} bytes")
        if not isinstance(event, h11.EndOfMessage):
            return None
        return self._finish(self._read - len(self._reader.trailing_data[0]))

    def rest(self, *, closed: bool) -> Framed | None:
        if not self._reader:
            return None
        came = count(len(self._body), "byte")
        if self._length:
            self._flaws[LENGTHS] = f"the body stops after {came}, though the response has {self._length}"
        elif not closed:
            self._flaws[LENGTHS] = "this has no Content-Length and the connection stays open, so its body has no end"
        return self._finish(len(self._buffer))

    def _finish(self, end: int) -> Framed:
        message = framed(_written(self._head, bytes(self._body)), self._cut(end), self._flaws)
        self._reader, self._body, self._flaws = None, bytearray(), {}
        return message

    def _find_status_line(self) -> bool:
        if b"HTTP/".startswith(self._buffer[:5]):
            return True
        if not self._last_method:
            raise FramingError("text that is no HTTP status line")
        if not (start := _STATUS.search(self._buffer)):
            if len(self._buffer) > SIZE_LIMIT:
                raise FramingError("text that is no HTTP status line")
            return False
        surplus = count(len(self._cut(start.start())), "byte")
        if self._last_method == b"HEAD":
            self._flaws[HEAD_BODY] = f"before this came a body of {surplus}, in answer to HEAD"
        else:
            self._flaws[LENGTHS] = f"before this came {surplus} more than the last response had announced"
        return True

    def _read_head(self) -> bool:
        """Whether one has been read. It may be that of an interim response, such as 100, which is dropped."""
        if not self._find_status_line():
            return False
        if not (end := _HEAD_END.search(self._buffer, 0, LINE_LIMIT)):
            if len(self._buffer) > LINE_LIMIT:
                raise FramingError(f"headers of more than {LINE_LIMIT:,} bytes")
            return False
        head, method = bytes(self._buffer[: end.end()]), self._methods[0] if self._methods else b"GET"
        self._flaws |= BARE_LF if re.search(rb"(?<!\r)\n", head) else {}
        if _SPACED_NAME.search(head) or re.search(rb"\n[ \t]", head):
            self._flaws[SYNTAX] = "a header has white space before its name or before its colon"
        reader = h11.Connection(h11.CLIENT, max_incomplete_event_size=LINE_LIMIT)
        reader.send(h11.Request(method="HEAD" if method == b"HEAD" else "GET", target="/", headers=[("Host", "")]))
        reader.receive_data(_SPACED_NAME.sub(rb"\1:", head))
        if not isinstance(response := reader.next_event(), h11.Response):
            self._cut(len(head))
            return True
        headers = dict(response.headers)
        length, is_chunked = headers.get(b"content-length"), b"transfer-encoding" in headers
        if length and is_chunked:
            self._flaws[LENGTHS] = "a response may not have both Content-Length and Transfer-Encoding"
        elif length and int(length) > SIZE_LIMIT and method != b"HEAD":
            raise FramingError(f"a length of {int(length):,}, which is more than the limit of {SIZE_LIMIT:,}")
        self._length = "a last chunk to come" if is_chunked else f"Content-Length: {length.decode()}" if length else ""
        self._head = [head.splitlines()[0].rstrip(), *(b": ".join(pair) for pair in response.headers.raw_items())]
        self._reader, self._read, self._last_method = reader, len(head), method
        if self._methods:
            self._methods.popleft()
        return True


class HttpPatterns(Text):
    """Only the parts that a pattern names are compared."""

    def _validate(self, pattern: str, wanted: list[str]) -> None:
        head, body = _parts(pattern)
        if not head or not re.match(r"HTTP/|[\d*{]|\.\.\.", head[0].text):
            raise ValueError('a response starts with its status, as in: 200 | Content-Length: 2 | "hi"')
        for part in (part for part in head[1:] if not re.match(r"[\w-]+ *:", part.text)):
            raise ValueError(f"'{clip(part.text, 60)}' is no header, as in 'Name: value'. A body goes in quotes")
        if body and not re.fullmatch(f"~?{QUOTED}", body.text):
            raise ValueError("the body must be closed by a quote, and end the pattern")

    def literal(self, text: str) -> str:
        """Without what a server may choose: the reason, headers about itself, and all of an error but its code."""
        head, body = _parts(text)
        status = words(head[0].text)[1].text
        kept = [part.text for part in head[1:] if _header(part)[0] not in (*_OWN_CHOICE, "transfer-encoding")]
        parts = [*(exactly(unescape(part)) for part in kept), f'"{exactly(unescape(body.text[1:-1])) if body else ""}"']
        return " | ".join([status, *parts] if status < "400" else [status])

    def _spell(self, value: str) -> str:
        return escape(value).replace("|", "\\x7c")

    def _compare(self, pattern: str, message: str, captures: dict[str, str]) -> Difference | None:
        ((status, *asked), wanted_body), (head, body) = _parts(pattern), _parts(message)
        first, wanted = words(head[0].text if head else ""), tokens(status.text)
        has_version = status.text.startswith("HTTP/")
        wanted += ["..."] * (len(wanted) == 1 + has_version and wanted[-1] != "...")
        if difference := self._fields(wanted, first[not has_version :], len(head[0].text) if head else 0, captures):
            return difference
        headers = [_header(part) for part in head[1:]]
        for part in asked:
            name, (_, token) = _header(part)
            token = "~" * (name in _ANY_CASE and not token.startswith("~")) + token
            tried = [Difference(0, f"expected the header '{clip(part.text, 100)}'")]
            for column, value in (value for each, value in headers if each == name):
                if not (difference := self._field(token, Field(column, unescape(value)), captures)):
                    break
                tried.append(difference)
            else:
                return tried[-1]
        if not wanted_body:
            return None
        came = Field(body.column, unescape(body.text)) if body else Field(len(message), '""')
        return self._field(wanted_body.text, came, captures)
