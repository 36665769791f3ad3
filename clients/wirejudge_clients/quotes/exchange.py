"""One action at the console, whose reply may take several messages, several frames and several connections."""

import time

from wirejudge.text import from_wire, without_terminal_codes
from wirejudge_clients.quotes.conversation import Conversation, Slip
from wirejudge_clients.table import Seat, Table

_LULL, _LONG_LULL = 0.2, 1.5
_FRAME_COUNT = 100
_PICTURED = ("start", "guess", "more", "next")


class Exchange:
    def __init__(self, table: Table, seat: Seat, talk: Conversation, action: str, phase: str, **values: str) -> None:
        """With no action, it gathers frames that nobody asked for."""
        talk.begin(action, phase, **values)
        self.action, self.values, self.reply = action, values, talk.reply
        self.slip: Slip | None = None
        self.began = self._heard = time.monotonic()
        self._table, self._seat, self._talk = table, seat, talk
        self._output_from = table.request.server.output.size if table.request.server else 0
        self._frames = 0
        """Those that have come since the last message."""
        self._is_silent = not self._send() and action not in ("hello", "")

    def _send(self) -> bool:
        message = self._talk.next_message() if self._talk.has_more() else None
        if not isinstance(message, str):
            self.slip = message
            return False
        self._frames = 0
        self._table.send(self._seat, message)
        return True

    def add(self, frame: str) -> None:
        self._heard, self._frames = time.monotonic(), self._frames + 1
        self._talk.add_frame(frame)

    def advance(self) -> bool:
        """Send the next message when its time has come. True once the last has been answered."""
        if not self._is_silent and not self._answered():
            return False
        if server := self._table.request.server:
            printed = without_terminal_codes(from_wire(server.output.since(self._output_from)))
            self._output_from = server.output.size
            self._talk.dialect.add_output(self.reply, printed.splitlines())
        if self._frames and self._seat.open and "busy" not in self.reply.outcomes and self._send():
            return False
        self.slip = self.slip or self._talk.slip()
        return True

    def _answered(self) -> bool:
        """Nothing marks the last of several frames, so a lull does: a longer one while a picture may yet come."""
        reply, link = self.reply, self._seat.link
        if not link.open or self._frames >= _FRAME_COUNT:
            return True
        if self._talk.dialect.single_replies:
            return bool(self._frames) and not self._talk.is_cut_short
        told = reply.last("picture") or reply.outcomes - {"won", "lost"}
        lull = _LONG_LULL if self.action in _PICTURED and not told else _LULL
        return bool(self._frames) and not link.framing.pending and time.monotonic() - self._heard >= lull
