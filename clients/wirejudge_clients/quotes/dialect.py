"""A dialect file: how one server spells the game's actions and replies. It is data, and can run nothing."""

import json
import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from wirejudge.framing import Duplex, Framing, JavaStrings
from wirejudge.text import read_saved, suggestion
from wirejudge.toml_file import TomlTable, parse_toml
from wirejudge_clients.quotes.framings import EXAMPLES, named
from wirejudge_clients.quotes.selector import Selector, first_pick, match

FORMAT = 1
ACTIONS = ("hello", "name", "leaderboard", "start", "guess", "more", "next", "quit")
VALUES = ("text", "picture", "caption", "points", "board")
OUTCOMES = ("won", "lost", "wrong", "no_more", "busy", "error")
PHASES = MENU, GAME, AFTER = "menu", "game", "after"
BASE64 = re.compile(r"(?:[A-Za-z0-9+/=]|\\[/rn]){120,}+")
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_KEYS = ("format", "framing", "connection", "replies", "quit_closes", "arguments", "characters")
_TABLES = ("send", "then", "capture", "read", "output", "invalid", "type", "reply")
_LEADS = (*ACTIONS, "right", "won", "lost", "wrong", "no_more", "error")
_REPLIES = (*(action for action in ACTIONS if action != "guess"), "right", *OUTCOMES)
_REPLY_VALUES = ("name", "points", "picture", "leader", "total")
WAIT = "{wait}"
"""In a reply: the client's next message comes here."""
_USUAL_KEYS = {"name": ("{name}",), "guess": ("{guess}",), "more": ("more",), "next": ("next",), "quit": ("quit",)}
_PLACEHOLDERS = {"time_limit", "scratch", "port"}
_MOST = 50
_JSON = re.compile(r'\s*(\{\s*"|\[\s*["{\[]|")')


@dataclass(frozen=True)
class Invalid:
    """A request that the server must refuse."""

    title: str
    send: str = ""
    write: bytes = b""
    """Exact bytes, instead of a framed message."""
    expect: tuple[Selector, ...] = ()
    in_game: bool = True
    closes: bool = False


@dataclass
class Reply:
    """What the frames and the output that followed one action amount to."""

    frames: list[Any] = field(default_factory=list)
    values: dict[str, list[Any]] = field(default_factory=dict)
    outcomes: set[str] = field(default_factory=set)

    def last(self, name: str) -> Any:
        return self.values.get(name, [None])[-1]

    @property
    def points(self) -> int | None:
        found = re.search(r"-?\d{1,9}", str(self.last("points")))
        return int(found[0]) if found else None


@dataclass(frozen=True)
class Dialect:
    framings: tuple[str, str]
    """Of what the client sends, and of what it receives."""
    each_request: bool
    single_replies: bool
    """A reply is whole with its first frame, or with the one that `last` marks."""
    quit_closes: bool
    arguments: tuple[str, ...]
    characters: tuple[str, ...]
    send: Mapping[str, tuple[str, ...]]
    """By action, or for one phase by "phase.action"."""
    then: Mapping[str, tuple[str, ...]]
    """What is sent after the reply, by its action or its outcome, and perhaps by phase."""
    capture: Mapping[str, tuple[Selector, ...]]
    read: Mapping[str, tuple[Selector, ...]]
    output: Mapping[str, tuple[str, ...]]
    invalid: tuple[Invalid, ...]
    typed: Mapping[str, tuple[str, ...]]
    """For judging a client: the lines that its user types for each action."""
    replies: Mapping[str, tuple[str, ...]]
    """For judging a client: the server's frames, by action or outcome."""

    def framing(self, *, as_server: bool = False) -> Framing:
        sent, received = map(named, self.framings[::-1] if as_server else self.framings)
        assert sent
        assert received
        return Duplex(sent(), received())

    @property
    def echoed_points(self) -> list[str]:
        """The captured values that are the game's points."""
        return [name for name, selectors in self.capture.items() if set(selectors) & set(self.read.get("points", ()))]

    def framed(self, message: str) -> bytes:
        return self.framing().encode(message.encode())

    @property
    def is_canonical(self) -> bool:
        return self is load("")

    @property
    def opening(self) -> bytes:
        """What a client writes first on each connection."""
        return JavaStrings.HEADER if self.framings[0] == "java" else b""

    def maps(self, name: str) -> bool:
        actions = (key.split(".")[-1] for key in self.send)
        return name in (*self.read, *self.output, *actions, *["invalid"] * bool(self.invalid))

    def add_frame(self, reply: Reply, frame: str) -> None:
        """A frame that is not JSON counts as a JSON string."""
        try:
            message = json.loads(frame)
        except (ValueError, RecursionError):
            message = frame
        reply.frames.append(message)
        for name, selectors in self.read.items():
            found = first_pick(selectors, message)
            if name in VALUES and found not in (None, ""):
                reply.values.setdefault(name, []).append(found)
            elif name in OUTCOMES and found not in (None, False):
                reply.outcomes.add(name)

    def add_output(self, reply: Reply, lines: Iterable[str]) -> None:
        """The names are kept in the order of their printing. A logged picture may spell one by chance."""
        for line in (BASE64.sub("", each).strip() for each in lines):
            for name, patterns in self.output.items():
                found = next((text for each in patterns if (text := match(each, line)) is not None), None)
                if found is not None and name in OUTCOMES:
                    reply.outcomes.add(name)
                elif found:
                    reply.values.setdefault(name, []).append(self._character(found) or found.strip())
            if "answer" not in self.output and (character := self._character(line)):
                reply.values.setdefault("answer", []).append(character)

    def _character(self, text: str) -> str | None:
        places = {name: [hit.end() for hit in mention(name).finditer(text)] for name in self.characters}
        return max((name for name in places if places[name]), key=lambda n: (places[n][-1], len(n)), default=None)


def abridged(message: str) -> str:
    return BASE64.sub(lambda found: f"({len(found[0]):,} characters of base64)", message)


def filled(template: str, values: Mapping[str, object]) -> str:
    """In a message that starts like JSON, a text is escaped for a JSON string."""

    def spelt(found: re.Match[str]) -> str:
        value = values.get(found[1], found[0])
        if not isinstance(value, str):
            return json.dumps(value)
        return json.dumps(value)[1:-1] if _JSON.match(template) else value

    return PLACEHOLDER.sub(spelt, template)


def mention(name: str) -> re.Pattern[str]:
    """Finds a name in any case, with spaces, underscores or nothing between its words."""
    words = map(re.escape, re.findall(r"[^\W_]+", name) or [name])
    return re.compile(r"(?<![^\W\d_])" + "[ _.-]{0,2}".join(words) + r"(?![^\W\d_])", re.IGNORECASE)


def _some(table: TomlTable, key: str) -> tuple[str, ...]:
    texts = table.texts(key)
    if len(texts) > _MOST or any(len(text) > 10_000 for text in texts):
        raise table.error(key, f"'{key}' may have at most {_MOST} entries, of 10,000 characters each")
    return texts


def _check_placeholders(table: TomlTable, key: str, templates: Iterable[str], known: Collection[str]) -> None:
    for name in sorted(set(PLACEHOLDER.findall(" ".join(templates))) - set(known)):
        cause = f"'{key}' has no placeholder {{{name}}}, and [capture] takes no such value from a reply"
        raise table.error(key, f"{cause}. {suggestion(name, known)}")


def _templates(table: TomlTable, key: str, captured: Collection[str]) -> tuple[str, ...]:
    templates = _some(table, key)
    if not templates and len(table.within) == 1:
        raise table.error(key, f"'{key}' has no message. Leave it out if the server lacks it")
    _check_placeholders(table, key, templates, ("name", *["guess"] * (key == "guess"), *captured))
    for template in (each for each in templates if re.match(r'\s*\{\s*"', each)):
        try:
            json.loads(filled(template, dict.fromkeys(captured, 0)))
        except (ValueError, RecursionError) as error:
            raise table.error(key, f"'{key}' starts as JSON, but is not valid: {error}") from None
    return templates


def _phased(table: TomlTable, keys: Collection[str], captured: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The messages of a table, and of those within it that are named after a phase."""
    table.only((*keys, *PHASES), "action")
    messages = {key: _templates(table, key, captured) for key in table if key in keys}
    for phase in PHASES:
        inner = table.table(phase)
        inner.only(keys, "action")
        messages |= {f"{phase}.{key}": _templates(inner, key, captured) for key in inner}
    return messages


def _selectors(table: TomlTable, key: str) -> tuple[Selector, ...]:
    try:
        return tuple(map(Selector.parse, _some(table, key)))
    except ValueError as error:
        raise table.error(key, f"'{key}' cannot be read: {error}") from None


def _invalid(table: TomlTable, captured: Collection[str]) -> Invalid:
    table.only(("title", "send", "write", "expect", "when", "closes"))
    if ("send" in table) == ("write" in table):
        raise table.error("send", "an [[invalid]] has either 'send', a message, or 'write', bytes in hex")
    try:
        data = bytes.fromhex(table.text("write", ""))
    except ValueError:
        raise table.error("write", "'write' takes bytes in hex, such as \"00 00 00 01 ff\"") from None
    in_game = table.choice("when", ("game", "menu"), "game") == "game"
    title, message = table.text("title", "an invalid request"), table.text("send", "")
    if captured:  # otherwise any text will do, as it is meant to be wrong
        _check_placeholders(table, "send", [message], ("name", *captured))
    return Invalid(title, message, data, _selectors(table, "expect"), in_game, table.truth("closes", False))


def _arguments(top: TomlTable) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(top.text("arguments", "")))
    except ValueError as error:
        raise top.error("arguments", f"'arguments' cannot be split into words: {error}") from None
    for name in sorted(set(re.findall(r"\{(\w+)\}", " ".join(words))) - _PLACEHOLDERS):
        raise top.error("arguments", f"there is no placeholder {{{name}}}. {suggestion(name, _PLACEHOLDERS)}")
    return words


def _client_table(table: TomlTable, keys: Collection[str], values: Collection[str]) -> dict[str, tuple[str, ...]]:
    table.only(keys)
    for key in table:
        for name in sorted(set(PLACEHOLDER.findall(" ".join(_some(table, key)))) - set(values)):
            raise table.error(key, f"there is no placeholder {{{name}}} here. {suggestion(name, values)}")
    return {key: _some(table, key) for key in table}


def parse(text: str, path: Path) -> Dialect:
    top = parse_toml(text, path)
    top.only((*_KEYS, *_TABLES))
    top.whole("format", FORMAT, FORMAT, FORMAT)
    top.require("framing", f"such as {', '.join(EXAMPLES)}, or a list of two: what is sent, and what is received")
    framings = top.texts("framing")
    for name in (name for name in framings if not named(name)):
        raise top.error("framing", f"there is no framing '{name}'. {suggestion(name, EXAMPLES)}")
    if len(framings) not in (1, 2):
        raise top.error("framing", "give one framing, or two: what is sent, and what is received")
    send, capture, read, output = map(top.table, ("send", "capture", "read", "output"))
    for name in (name for name in capture if name in ("name", "guess") or not re.fullmatch(r"\w+", name)):
        raise capture.error(name, "a captured value needs a word of its own, other than 'name' and 'guess'")
    captured, messages = tuple(capture), _phased(send, ACTIONS, tuple(capture))
    for action in (action for action in ("name", "guess") if action in send):
        if not any(f"{{{action}}}" in template for template in messages[action]):
            raise send.error(action, f"'{action}' needs {{{action}}}, to show where the {action} goes")
    read.only((*VALUES, *OUTCOMES, "last"))
    output.only(("answer", *OUTCOMES))
    if "answer" not in output and not top.texts("characters"):
        raise top.error("characters", "to learn each answer, list the 'characters', or give 'answer' in [output]")
    if not all(re.search(r"[^\W_]", name) for name in top.texts("characters")):
        raise top.error("characters", "each of the 'characters' needs a name")
    if not top.texts("characters") and not all("{it}" in pattern for pattern in output.texts("answer") or [""]):
        raise output.error("answer", "'answer' needs {it}, to show where the name is in the line")
    replies = top.choice("replies", ("one-frame", "several-frames"), "several-frames")
    return Dialect(
        framings=(framings[0], framings[-1]),
        each_request=top.choice("connection", ("one", "each-request"), "one") == "each-request",
        single_replies=replies == "one-frame" or "last" in read,
        quit_closes=top.truth("quit_closes", False),
        arguments=_arguments(top),
        characters=_some(top, "characters"),
        send=messages,
        then=_phased(top.table("then"), _LEADS, captured),
        capture={name: _selectors(capture, name) for name in capture},
        read={name: _selectors(read, name) for name in read},
        output={name: _some(output, name) for name in output},
        invalid=tuple(_invalid(table, captured) for table in top.tables("invalid")[:_MOST]),
        typed=_USUAL_KEYS | _client_table(top.table("type"), ACTIONS, ("name", "guess", "host", "port")),
        replies=_client_table(top.table("reply"), _REPLIES, (*_REPLY_VALUES, "wait")),
    )


@cache
def load(setting: str) -> Dialect:
    """From the setting `dialect`: a path, the text of a file, or nothing for the canonical format."""
    if "\n" in setting:
        return parse(setting, Path("dialect.toml"))
    path = Path(setting) if setting else Path(__file__).with_name("canonical.toml")
    return parse(read_saved(path), path)
