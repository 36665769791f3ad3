"""What a program has shown on its terminal, as pyte draws it. No I/O.

A line counts as shown if it was drawn since the latest input, however briefly. A program that moves the cursor
about redraws only what has changed, so for such a one all that is still on the screen counts too.
"""

import codecs
import re
from collections.abc import Callable
from typing import Any

import pyte

from wirejudge.process.on_terminal import COLUMNS, ROWS

FLOOD = 256 << 10
"""The most bytes that are read after one input."""
_CODE = re.compile(r"(\x1b\[[0-?]*[ -/]*[@-~])")
_MOVES = ("cursor_position", "cursor_up", "cursor_up1", "cursor_to_line", "restore_cursor")
_EDITS = ("erase_in_line", "erase_characters", "delete_characters")


class _Emulator(pyte.Screen):
    def __init__(self, answer: Callable[[str], None]) -> None:
        super().__init__(COLUMNS, ROWS)
        self.drawn: dict[str, None] = {}
        self.redraws, self._answer = False, answer
        for name in _MOVES:
            self._after(name, lambda: setattr(self, "redraws", True))
        for name in _EDITS:
            self._after(name, self._note_row)

    def _after(self, name: str, then: Callable[[], None]) -> None:
        method = getattr(self, name)

        def followed(*args: Any, **options: Any) -> None:
            method(*args, **options)
            then()

        setattr(self, name, followed)

    def row(self, number: int) -> str:
        cells = self.buffer[number]
        return "".join([cells[at].data for at in range(max(cells, default=-1) + 1)]).rstrip()

    def _note_row(self) -> None:
        self.drawn[self.row(self.cursor.y)] = None

    def draw(self, data: str) -> None:
        row, column = self.cursor.y, self.cursor.x
        super().draw(data)
        self._note_row()
        if self.cursor.y != row or column + len(data) > COLUMNS:  # it may have been cut at the edge
            self.drawn[data] = None

    def write_process_input(self, data: str) -> None:
        self._answer(data)


class Screen:
    def __init__(self, answer: Callable[[str], None]) -> None:
        """`answer` is given the terminal's replies to the program's questions, such as where the cursor is."""
        self._emulator = _Emulator(answer)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._stream = self._new_stream()
        self._echoes: dict[str, str] = {}
        self._since_input, self._was_read = 0, True

    def _new_stream(self) -> pyte.Stream:
        stream = pyte.Stream(self._emulator)
        stream.use_utf8 = False  # or it takes the characters that draw boxes for letters
        return stream

    def feed(self, data: bytes) -> None:
        room, self._since_input = FLOOD - self._since_input, self._since_input + len(data)
        for piece in _CODE.split(self._decoder.decode(data[: max(0, room)])):
            try:
                self._stream.feed(piece)
            except (TypeError, ValueError, LookupError, UnboundLocalError):  # pyte raises on some malformed codes
                self._stream = self._new_stream()

    @property
    def is_flooded(self) -> bool:
        return self._since_input > FLOOD

    @property
    def redraws(self) -> bool:
        return self._emulator.redraws

    @property
    def visible(self) -> list[str]:
        return [line for number in range(ROWS) if (line := self._emulator.row(number)).strip()]

    def note_input(self) -> None:
        """Inputs with no look at the screen between them count as one."""
        if self._was_read:
            self._emulator.drawn.clear()
        self._since_input, self._was_read = 0, False

    def keep(self) -> None:
        """Let the next input count as one with the last."""
        self._was_read = False

    def note_echo(self, typed: str, before: list[str]) -> None:
        """The program may have drawn the keys itself, in the cursor's row. There they do not count as shown."""
        row = self._emulator.row(self._emulator.cursor.y)
        head, found, tail = row.rpartition(typed)
        if found and row not in before:
            self._echoes[row] = head + tail

    def shown(self, *, looking: bool = True) -> list[str]:
        self._was_read |= looking
        lines = [*self._emulator.drawn, *(self.visible if self.redraws else ())]
        return [self._echoes.get(line, line) for line in lines] if looking else lines
