"""One TCP connection to the server: bytes out, whole messages in."""

import contextlib
import errno
import os
import selectors
import socket
import struct
from collections import deque
from collections.abc import Iterator
from typing import Any

from wirejudge.process import platform
from wirejudge.process.clock import REPLY, START, Clock
from wirejudge.process.ports import Address
from wirejudge.process.server import Server
from wirejudge.spec.framing import Framing, FramingError
from wirejudge.spec.strict import Framed, Strict
from wirejudge.spec.suite import Suite
from wirejudge.text import from_wire, to_wire

_UNREAD_MESSAGES = 20_000
_UNREAD_BYTES = 8 << 20


def _dial(address: Address, clock: Clock) -> socket.socket:
    problem = "no address"
    for host in address.hosts:
        try:
            peer = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError:  # a machine without IPv6
            continue
        peer.setblocking(False)
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        code = peer.connect_ex((host, address.port))
        if code == errno.EINPROGRESS:
            with selectors.PollSelector() as connected:
                connected.register(peer, selectors.EVENT_WRITE)
                # TCP tries again after 1 s and 3 s when the server's backlog is full.
                late = clock.until(lambda: connected.select(0), REPLY.times(2))
            code = errno.ETIMEDOUT if late else peer.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        if code in (0, errno.ECONNRESET, errno.EPIPE):  # accepted, though perhaps dropped at once
            return peer
        peer.close()
        problem = os.strerror(code).lower()
    raise ConnectionError(problem)


def accept(door: socket.socket, server: Server) -> socket.socket:
    """The connection of a client that has been started. Raises ConnectionError, with the reason, if none comes."""
    with selectors.PollSelector() as knocking:
        knocking.register(door, selectors.EVENT_READ)
        reason = server.clock.until(lambda: knocking.select(0) or server.gone, START)
    try:
        peer, _ = door.accept()
    except BlockingIOError:
        raise ConnectionError(reason or "") from None
    peer.setblocking(False)
    with contextlib.suppress(OSError):  # it may be gone already
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return peer


def _wire(message: bytes) -> bytes:
    return message.wire if isinstance(message, Framed) else message


class Connection:
    def __init__(
        self, address: Address, clock: Clock, suite: Suite[Any], accepted: socket.socket | None = None
    ) -> None:
        self.framing = suite.framing()
        self._unasked, self._requests = suite.unasked, suite.request_framing()
        self._answers: list[bytes] = []
        """Owed for unasked messages. They wait while half of another message has been sent."""
        self._raw: bytearray | None = None
        self.inbox: deque[bytes] = deque()
        self.ended = False
        """The server has closed or reset its side."""
        self.garbage: str | None = None
        """Why nothing more can be read."""
        self._clock = clock
        self._unread, self._is_writing = 0, False
        self._socket = accepted or _dial(address, clock)
        clock.watch(self._socket.fileno(), self._read)
        platform.acknowledge_now(self._socket)

    @property
    def open(self) -> bool:
        """On our side."""
        return self._socket.fileno() >= 0

    @property
    def has_news(self) -> bool:
        return bool(self.inbox or self.ended or self.garbage)

    def take(self) -> bytes:
        self._unread -= len(_wire(self.inbox[0]))
        return self.inbox.popleft()

    def _read(self) -> None:
        try:
            data = self._socket.recv(1 << 16)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self.ended = not data
        platform.acknowledge_now(self._socket)
        self.feed(data)
        if self.ended:
            self.salvage()
        if self.ended or self.garbage:
            self._clock.forget(self._socket.fileno())

    def feed(self, data: bytes) -> None:
        if self._raw is not None:
            self._raw += data
        else:
            self.framing.feed(data)
            try:
                while (message := self.framing.pop()) is not None:
                    self._deliver(message)
            except FramingError as error:
                self.garbage = str(error)
        if len(self.inbox) > _UNREAD_MESSAGES or self._unread + len(self._raw or b"") > _UNREAD_BYTES:
            self.garbage = "a flood of messages that nobody asked for"

    def _deliver(self, message: bytes) -> None:
        self.inbox.append(message)
        self._unread += len(_wire(message))
        if self._unasked and (answer := self._unasked.answer(from_wire(message))) is not None:
            self._answers.append(self.framing.encode(to_wire(answer)))
            self._send_answers()

    def _send_answers(self) -> None:
        while self._answers and not self._requests.pending and not self._is_writing:
            with contextlib.suppress(OSError):  # a server that does not read will not miss it
                self._socket.send(self._answers.pop(0))

    def salvage(self) -> None:
        """No more is coming, so take what the framing can make of an unfinished message."""
        if isinstance(self.framing, Strict) and not self.garbage and (rest := self.framing.rest(closed=self.ended)):
            self._deliver(rest)

    @contextlib.contextmanager
    def unframed(self, fresh: Framing) -> Iterator[bytearray]:
        """Meanwhile, all that has not been taken is in these bytes. What is left of them is read as messages again."""
        raw = self._raw = bytearray(b"".join(map(_wire, self.inbox)) + self.framing.pending)
        if self.garbage and not self.ended:  # bytes need not make lines
            self._clock.watch(self._socket.fileno(), self._read)
        self.inbox.clear()
        self.framing, self.garbage, self._unread = fresh, None, 0
        yield raw
        self._raw = None
        self.feed(bytes(raw))
        if self.garbage:
            self._clock.forget(self._socket.fileno())

    def write(self, data: bytes, flags: int = 0) -> None:
        """Send what the server will take. If it has hung up, that shows when a reply is awaited."""
        rest, self._is_writing = memoryview(data), True
        if isinstance(self.framing, Strict):
            self.framing.sent(data)

        def sent() -> bool:
            nonlocal rest
            try:
                rest = rest[self._socket.send(rest, flags) :]
            except BlockingIOError:
                return False
            except OSError:
                return True
            return not rest

        if not sent():
            self._clock.until(sent)
        if not flags:
            platform.acknowledge_now(self._socket)
        self._is_writing = False
        if self._unasked:
            self._requests.feed(data)
            with contextlib.suppress(FramingError):
                while self._requests.pop() is not None:
                    pass
            self._send_answers()

    def half_close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def close(self, *, reset: bool) -> None:
        if not self.open:
            return
        self._clock.forget(self._socket.fileno())
        with contextlib.suppress(OSError):
            if reset:
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            else:
                self._socket.recv(1 << 20)  # unread input would turn the close into a reset
        self._socket.close()
