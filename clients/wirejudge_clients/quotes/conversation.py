"""One player's side of a dialect: which messages make up an action, and whether the server still follows. No I/O.

The console and the judge both speak through this, so they send the same messages and lose step in the same words.
"""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wirejudge.text import clip
from wirejudge_clients.quotes import pictures
from wirejudge_clients.quotes.dialect import MENU, PLACEHOLDER, Dialect, Reply, abridged, filled
from wirejudge_clients.quotes.selector import first_pick

_FRAME_COUNT = 100
_TICKET = re.compile(r"token|session|ticket|nonce|cookie|(?<![a-z])(?:s?id|key)$|(?<=[a-z])(?-i:Id)$", re.IGNORECASE)


@dataclass(frozen=True)
class Slip:
    """A sign that the dialect does not describe this server, with the exchange and the key to change."""

    message: str
    mends: bool = False
    """The server is back at its menu, so the action can be sent again."""


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list) and path.count(".") < 8:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, f"{path}.{key}")
    else:
        yield path[1:] or ".", value


def _is_picture(value: Any) -> bool:
    try:
        return bool(pictures.decode(value))
    except ValueError:
        return False


class Conversation:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self.reply = dialect, Reply()
        self.action = self.frame = self._phase = self._sent = ""
        self._values: dict[str, object] = {}
        self._unsent: deque[str] = deque()
        self._leads: set[str] = set()
        """The keys of [then] that this action has followed."""
        self._detour = ""
        """The key of [then] that would lead back to the menu, if the last action may have left it."""
        self._greetings: dict[str, Reply] = {}
        self._has_played = False
        self.boasts = False
        """Points that are sent back to the server are overstated."""

    def begin(self, action: str, phase: str, *messages: str, **values: str) -> None:
        """Start an action. `messages` are sent in place of the dialect's own."""
        detour = "error" if "error" in self.reply.outcomes else "leaderboard" if self.action == "leaderboard" else ""
        self._detour = detour if self._phase == phase == MENU and not self._leads else ""
        self._has_played |= self.action == "start" and bool(self.reply.last("picture"))
        self.action, self._phase, self._leads, self.reply = action, phase, set(), Reply()
        self._values |= values
        self._unsent = deque(messages or self.dialect.send.get(f"{phase}.{action}", self.dialect.send.get(action, ())))
        if action in ("hello", "name"):
            self._greetings[action] = self.reply

    def knock(self, name: str) -> None:
        """Arrive as a second client. With a connection for each request, it may take its name to tell it apart."""
        send = self.dialect.send
        self.begin("hello", "", *send.get("hello", ()), *send.get("name", ()) * self.dialect.each_request, name=name)

    def has_more(self) -> bool:
        """Whether a message is due, now that the reply so far has been read."""
        then, outcomes = self.dialect.then, self.reply.outcomes
        if not self._unsent and not self._leads and self.reply.frames and "busy" not in outcomes:
            leads: list[str] = [each for each in ("won", "lost", "wrong", "no_more", "error") if each in outcomes]
            leads += ["right"] * (self.action == "guess" and not leads) + [self.action] * (leads != ["error"])
            keys = (key for lead in leads for key in (f"{self._phase}.{lead}", lead) if key in then)
            if key := next(keys, None):
                self._leads.add(key)
                self._unsent += then[key]
        return bool(self._unsent)

    def next_message(self) -> str | Slip:
        template = self._unsent.popleft()
        for name in (each for each in PLACEHOLDER.findall(template) if each in self.dialect.capture):
            if name not in self._values:
                self._unsent.clear()
                return Slip(
                    f"The dialect is out of step: {clip(template, 120)} needs {{{name}}}, which no reply so far has "
                    f"given. Change '{name}' in [capture]."
                )
        if not self._leads:  # a refusal on the way to an action's last message is not the action's
            self.reply.outcomes.discard("error")
        points = {name: self._values.get(name) for name in self.dialect.echoed_points if self.boasts}
        boasts = {
            name: int(str(value)) + 100 for name, value in points.items() if re.fullmatch(r"-?\d{1,9}", str(value))
        }
        self._sent = filled(template, self._values | boasts)
        return self._sent

    def add_frame(self, frame: str) -> None:
        """Past the most frames that a reply may have, each takes the place of the one before."""
        for kept in (self.reply.frames, *self.reply.values.values()):
            del kept[_FRAME_COUNT - 1 :]
        self.frame = frame
        self.dialect.add_frame(self.reply, frame)
        for name, selectors in self.dialect.capture.items():
            if (value := first_pick(selectors, self.reply.frames[-1])) is not None:
                self._values[name] = value

    @property
    def is_cut_short(self) -> bool:
        """The dialect marks the last frame of a reply, and the latest was not marked."""
        marks = self.dialect.read.get("last")
        return bool(marks and self.reply.frames and first_pick(marks, self.reply.frames[-1]) in (None, False))

    def slip(self) -> Slip | None:
        """Only a reply that points to a key of the dialect is a slip. The server answers for any other surprise."""
        reply = self.reply
        if self.dialect.is_canonical or not reply.frames:
            return None
        answer = clip(abridged(json.dumps(reply.frames[-1], ensure_ascii=False)), 120)
        lost = f"The dialect is out of step: {clip(self._sent, 120)} was answered with {answer}"
        if self._detour and self.action not in ("name", "quit") and self._is_menu_again():
            cure = f"Give the message that leads back to the menu as '{self._detour}' in [then.menu]."
            return Slip(f"{lost}, as if it led back from the {self._detour}. {cure}", mends=True)
        if self.action != "start" or self._has_played or reply.last("picture"):
            return None
        for path, value in (leaf for frame in reply.frames for leaf in _leaves(frame)):
            if _is_picture(value):
                return Slip(f"{lost}, which has a picture at '{path}'. Change 'picture' in [read].")
        greeted = (leaf for each in self._greetings.values() for frame in each.frames for leaf in _leaves(frame))
        for path, value in greeted if "error" in reply.outcomes else ():
            if _TICKET.search(path) and str(value) not in self._sent:
                return Slip(f"{lost}, and the greeting had a value at '{path}'. Take it in [capture], and send it.")
        return None

    def _is_menu_again(self) -> bool:
        """The reply is the greeting once more, or else it has nothing that an action at the menu could bring."""
        reply, texts = self.reply, self._greetings.get("name", Reply()).values.get("text", ())
        if reply.outcomes or reply.last("board") is not None:
            return False
        return not reply.last("picture") or (reply.last("text") in texts and not reply.last("answer"))
