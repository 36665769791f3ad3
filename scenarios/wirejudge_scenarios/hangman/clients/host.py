"""Both sides of a judged client: its user, and a server with one game."""

import itertools
from dataclasses import dataclass

from wirejudge import Client, Session
from wirejudge_scenarios.hangman.clients import sights
from wirejudge_scenarios.hangman.clients.sights import Sight

USER = "Ann"
_SPARE_LETTERS = "fghinp"


@dataclass(frozen=True)
class Line:
    """One that the server sends, with what the screen should show of it."""

    text: str
    mask: Sight
    tries: Sight
    guesser: Sight


class Host:
    """Each step asks as little as it can, so that a check fails for its own rule alone."""

    server: Client

    def __init__(self, session: Session) -> None:
        self._session, self.terminal = session, session.terminal
        self._word, self._found, self._tries = "", set[str](), 0
        self._spare = itertools.cycle(_SPARE_LETTERS)

    def arrive(self, name: str = USER) -> None:
        """A client may ask for the name before it connects."""
        self.terminal.type(name)
        self.server = self._session.connect("Server")

    def join(self, word: str = "lumberjacks", found: str = "ub", tries: int = 37, end: str = "\n") -> Line:
        """The user comes to a game in which others have found some letters."""
        self._word, self._found, self._tries = word, set(found), tries
        self.arrive()
        self._take_what_comes()
        status = self._line("", "")
        self.send(status, end=end)
        return status

    def _take_what_comes(self) -> None:
        """A slow client is waited for in full, or its line would be taken for the next. Its end need not come."""
        if self.terminal.wait(lambda: self.server.unread or self.server.connection.ended):
            self.terminal.wait(lambda: "\n" in self.server.unread, briefly=True)
        self.terminal.settle()
        self.server.take_all()

    def _line(self, letter: str, name: str) -> Line:
        mask = "".join(each if each in self._found else "-" for each in self._word)
        text = f"{letter} {mask} {self._tries} {name}".strip()
        return Line(text, sights.mask(mask), sights.tries(self._tries), sights.guesser(name, is_own=name == USER))

    def play(self, letter: str, name: str = USER) -> Line:
        """The line for a guess, which is not sent yet."""
        self._found.add(letter)
        self._tries -= letter not in self._word
        return self._line(letter, name)

    def guess(self, letter: str) -> Line:
        """The same, for a guess that the user types."""
        self.terminal.type(letter)
        self._take_what_comes()
        return self.play(letter)

    def send(self, line: Line, end: str = "\n") -> Line:
        if end == "\n":
            self.server.send(line.text)
        else:
            self.server.write(f"{line.text}{end}".encode())
        return line

    def nudge_until(self, sight: Sight | None = None, times: int = 3) -> None:
        """Type further guesses, for a client that reads its socket only after one. Without a sight, until it ends."""

        def has_come() -> bool:
            return sight.is_on(self.terminal.lines) if sight else self._session.server.gone

        for _ in range(times):
            if not self.terminal.wait(has_come, briefly=True) and not self._session.server.gone:
                self.terminal.type(next(self._spare), seen=False)

    def expect(self, sight: Sight, *, nudging: bool = True) -> None:
        self.nudge_until(sight, 3 * nudging)
        self.terminal.expect(sight.what, sight.is_on)

    def idle(self) -> None:
        """Let the user do nothing for a while. A client may go on reading for a moment after each input."""
        for _ in range(3):
            self.terminal.wait(lambda: False, briefly=True)

    def expect_sent(self, text: str) -> None:
        """With a line end or without, and among any blank bytes."""
        server = self.server
        self.terminal.wait(lambda: text in server.unread.replace("\0", "") or server.connection.ended)
        self.terminal.settle()
        came = [each for line in server.take_all() if (each := line.replace("\0", "").strip())]
        if not came:
            server.receive(f"'{text}'")
            came = [server.last_message or ""]
        if came != [text]:
            raise server.wrong(f"expected just '{text}'")

    def expect_one_line(self) -> None:
        """Whatever has been sent since the last time."""
        server = self.server
        if self.terminal.wait(lambda: server.unread):
            first = server.receive("a line")
            self.terminal.settle()
            lines = [first, *server.take_all()]
            if not all(line.strip() and line.isprintable() for line in lines):
                raise server.wrong("expected one line of text, and no empty line or other bytes with it")
