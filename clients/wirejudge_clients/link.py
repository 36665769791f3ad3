"""One connection to a server, in whole messages of any framing."""

import socket
import struct
from collections.abc import Iterator, Sequence

from wirejudge.framing import Framing
from wirejudge.spec.strict import Strict
from wirejudge.text import from_wire, to_wire

TIMEOUT = 10


class Link:
    def __init__(self, hosts: Sequence[str], port: int, framing: Framing) -> None:
        """Connect to the first host that answers, or raise ConnectionError."""
        self.framing, self._has_ended = framing, False
        reason = "no host"
        for host in hosts:
            try:
                self.socket = socket.create_connection((host, port), TIMEOUT)
            except (OSError, UnicodeError) as error:
                reason = getattr(error, "strerror", None) or str(error)
            else:
                self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return
        raise ConnectionError(f"Cannot connect to port {port} of {hosts[0]}: {reason}. Is the server running?")

    @property
    def open(self) -> bool:
        return self.socket.fileno() >= 0

    def encode(self, message: str) -> bytes:
        return self.framing.encode(to_wire(message))

    def write(self, data: bytes) -> bool:
        """Whether it went. A failure is not raised, as the server's last messages may still be there to read."""
        if isinstance(self.framing, Strict):
            self.framing.sent(data)
        try:
            self.socket.sendall(data)
        except OSError:
            return False
        return True

    def read(self) -> bytes:
        """Take what has arrived, once the socket is readable. Nothing means that the connection has ended."""
        try:
            data = self.socket.recv(16384)
        except OSError:
            data = b""
        self.framing.feed(data)
        self._has_ended = not data
        return data

    def messages(self) -> Iterator[str]:
        """Those that are whole by now. May raise FramingError."""
        while (message := self.framing.pop()) is not None:
            yield from_wire(message)
        if self._has_ended and isinstance(self.framing, Strict) and (rest := self.framing.rest(closed=True)):
            yield from_wire(rest)

    def close(self, *, reset: bool = False) -> None:
        if reset:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.socket.close()
