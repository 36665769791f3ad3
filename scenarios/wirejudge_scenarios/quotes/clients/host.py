"""Both sides of a judged client: its user, and a server that answers as the dialect's [reply] says."""

import base64
import io
import json
import re
from collections.abc import Sequence
from typing import Any

from wirejudge import Client, JavaStrings, Session, Untestable
from wirejudge_clients.quotes.conversation import Conversation
from wirejudge_clients.quotes.dialect import AFTER, GAME, MENU, WAIT, Dialect, filled

_TRACE = re.compile(r"Traceback \(most|Exception in thread|panicked at|^goroutine \d|^\s+at \S.*(:\d+|\(.*\))\)?$")
_PHASE_AFTER = {"name": MENU, "start": GAME, "won": AFTER, "lost": AFTER}


def _picture() -> str:
    from PIL import Image

    file = io.BytesIO()
    Image.new("RGB", (64, 8), "teal").save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _holds(came: Any, wanted: Any) -> bool:
    """Further fields, case and outer spaces are the client's choice, and so is leaving out an empty object."""
    if isinstance(wanted, dict):
        return isinstance(came, dict) and all(_holds(came.get(key, {}), inner) for key, inner in wanted.items())
    return str(came).strip().casefold() == str(wanted).strip().casefold()


def _wording(line: str) -> str:
    """Without what differs between two lines that say the same, such as the points or a clock."""
    return " ".join(re.sub(r"-?\d+", " ", line).split())


class Host:
    def __init__(self, session: Session, dialect: Dialect) -> None:
        self._session, self.dialect, self.terminal = session, dialect, session.terminal
        self._talk, self._phase = Conversation(dialect), ""
        self._server: Client | None = None
        self.values: dict[str, object] = {"name": "Ann", "guess": "Long John Silver", "points": 0}
        self.values |= {"leader": "Zebediah", "total": 864, "picture": _picture()}
        self.values |= {"host": session.address.hosts[0], "port": session.address.port}
        self.earlier: list[str] = []
        """All that was shown before the latest action."""
        self.is_strict = False
        """A message must be the dialect's own. Otherwise any is answered as if it were."""

    @property
    def server(self) -> Client:
        return self._accept()

    def _accept(self) -> Client:
        if not self._server or not self._server.connection.open:
            self._server = self._session.connect("Server")
            if self.dialect.framings[1] == "java":
                self._server.write(JavaStrings.HEADER)
        return self._server

    @property
    def greets(self) -> bool:
        return "hello" in self.dialect.send or not self.dialect.each_request

    def need(self, table: str, *keys: str) -> None:
        known = {"type": self.dialect.typed, "reply": self.dialect.replies, "send": self.dialect.send}[table]
        for key in (key for key in keys if key not in known):
            raise Untestable(f"The dialect has no '{key}' in [{table}].")

    def has(self, reply: str, placeholder: str) -> bool:
        return f"{{{placeholder}}}" in "".join(self.dialect.replies.get(reply, ()))

    def _look(self) -> None:
        self.terminal.settle()
        self.earlier += self.terminal.lines

    def type(self, *lines: str) -> None:
        self._look()
        for line in lines:
            self.terminal.type(filled(line, self.values))

    def arrive(self, reply: str = "hello") -> None:
        self.type(*self.dialect.typed.get("hello", ()))
        if self.greets:
            self.need("reply", reply)
            self._accept()
            self._look()
            self._talk.begin("hello", "")
            self._converse(self.dialect.replies[reply], speaks_first="hello" not in self.dialect.send)

    def ask(self, action: str) -> None:
        """The user types an action. The server has yet to read it."""
        self.need("type", action)
        self.need("send", action)
        self.type(*self.dialect.typed[action])
        self._talk.begin(action, self._phase, name=str(self.values["name"]), guess=str(self.values["guess"]))

    def act(self, action: str, reply: str = "", **values: object) -> None:
        self.values |= values
        self.need("reply", *[reply or action] * (action != "quit"))
        self.ask(action)
        self._converse(self.dialect.replies.get(reply or action, ()))
        self._phase = _PHASE_AFTER.get(reply or action, self._phase)
        self.terminal.wait(lambda: self.terminal.lines, briefly=True)

    def to_menu(self) -> None:
        self.arrive()
        self.act("name")

    def to_game(self) -> None:
        self.to_menu()
        self.act("start")

    def _converse(self, frames: Sequence[str], *, speaks_first: bool = False) -> None:
        """Each part of a reply, up to a {wait}, follows one message of the client's."""
        if not speaks_first and not self._talk.has_more():
            return
        for place, frame in enumerate([WAIT, *frames]):
            if frame != WAIT:
                self.server.send(text := filled(frame, self.values))
                self._talk.add_frame(text)
            elif place or not speaks_first:
                if place and self.dialect.each_request:
                    self.server.leave()
                self.take()
        if self.dialect.each_request:
            self.server.leave()

    def take(self) -> None:
        wanted = self._talk.next_message() if self._talk.has_more() else None
        came = self.server.receive(wanted if isinstance(wanted, str) else "a message")
        if self.is_strict and isinstance(wanted, str) and not _holds(_value(came), _value(wanted)):
            raise self.server.wrong(f"expected {wanted}")

    def refuse_if_sent(self) -> None:
        """A client may catch bad input itself, or leave that to the server."""

        def is_open() -> bool:
            return bool(self._server and self._server.connection.open)

        def has_come() -> object:
            return self.server.unread if is_open() or self.terminal.is_connecting else False

        self.terminal.wait(lambda: has_come() or self.terminal.lines)
        if self.terminal.wait(has_come, briefly=True):
            self.need("reply", "error")
            self._talk.begin("", self._phase, "")
            self._converse(self.dialect.replies["error"])

    def expect_words(self, what: str, *patterns: str, ever: bool = False) -> None:
        """Each pattern is found in some line since the latest action, or with `ever` since the start."""

        def are_there(lines: Sequence[str]) -> bool:
            text = "\n".join([*self.earlier * ever, *lines])
            return all(re.search(each, text, re.IGNORECASE | re.MULTILINE) for each in patterns)

        self.terminal.expect(what, are_there)

    def expect_news(self, what: str) -> None:
        """In any words: a line that no earlier reply has brought."""
        old = {"", *map(_wording, self.earlier)}
        self.terminal.expect(what, lambda lines: not old.issuperset(map(_wording, lines)))
        self.expect_no_trace()

    def expect_no_trace(self) -> None:
        self.terminal.settle()
        self.terminal.wait(lambda: self._session.server.gone, briefly=True)
        if any(map(_TRACE.search, self.terminal.lines)):
            raise self.terminal.fault("The client shows a stack trace.")
        if (self._session.server.status or 0) < 0:
            raise self.terminal.fault(f"The client {self._session.server.ending()}.")

    @property
    def has_ended(self) -> bool:
        return self._session.server.gone
