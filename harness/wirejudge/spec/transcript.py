"""The transcript format: parsing it and writing it. docs/transcripts.md describes it."""

import itertools
import re
import shlex
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from wirejudge.errors import UsageError
from wirejudge.spec import screen_pattern
from wirejudge.spec.framing import Framing
from wirejudge.spec.quoting import quote, unquote
from wirejudge.spec.strict import TextLines
from wirejudge.spec.suite import Suite
from wirejudge.spec.text_pattern import filled
from wirejudge.text import clip, count, from_wire, printable, suggestion, to_wire


class Verb(Enum):
    SAY = ">"
    EXPECT = "<"
    SKIP_TO = "<<"
    FIND = "finds"
    AWAIT = "awaits"
    NEVER = "never"
    STOP = "stops-on"
    READ = "reads"
    WRITE = "writes"
    CONNECT = "connects"
    LEAVE = "leaves"
    RESET = "resets"
    HALF_CLOSE = "half-closes"
    CLOSED = "closed"
    SKIP_TO_CLOSE = "ends"
    SILENT = "quiet"
    EXIT = "server exits"
    SETTLE = "server settles"
    PRINTS_PORT = "server prints its port"
    AUDIT = "model agrees"
    WAITS = "model waits"
    PLAYS = "model plays"
    CHECK = "suite plays"
    TYPE = "user types"
    SHOWS = "screen shows"
    LACKS = "screen lacks"
    CLIENT_EXIT = "client exits"


@dataclass(frozen=True)
class Step:
    verb: Verb
    clients: tuple[str, ...] = ()
    text: str = ""
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        quoted = self.verb is Verb.WRITE or (self.verb is Verb.LEAVE and self.text)
        text = quote(self.text) if quoted else self.text
        return " ".join(part for part in (", ".join(self.clients), self.verb.value, text) if part)


@dataclass(frozen=True)
class TranscriptFile:
    path: str
    text: str
    hidden: bool = False
    """No report may show more of it than its rule."""


@dataclass(frozen=True)
class Transcript:
    steps: tuple[Step, ...]
    args: tuple[str, ...] = ()
    rule: str | None = None
    title: str = ""
    unless: tuple[str, ...] = ()
    """Its failure is not charged if one of these rules is broken."""


_BARE = (Verb.EXIT, Verb.SETTLE, Verb.PRINTS_PORT, Verb.AUDIT, Verb.WAITS, Verb.CLIENT_EXIT)
_WITHOUT_CLIENTS = {verb.value: verb for verb in _BARE}
AT_TERMINAL = (Verb.TYPE, Verb.SHOWS, Verb.LACKS, Verb.CLIENT_EXIT)
_WORDS = {verb.value: verb for verb in Verb if verb.value[0].isalpha() and " " not in verb.value}
_SIGNS = {">": Verb.SAY, "§": Verb.SAY, "<": Verb.EXPECT, "<<": Verb.SKIP_TO}
_EXPECTATIONS = (Verb.EXPECT, Verb.SKIP_TO, Verb.CLOSED, Verb.SKIP_TO_CLOSE)
_WITH_PATTERN = (Verb.EXPECT, Verb.SKIP_TO, Verb.FIND, Verb.AWAIT, Verb.NEVER, Verb.STOP)
STEP_LIMIT = 200_000
_REPEAT = re.compile(r"repeat +(\d{1,9}) *: *(.*)")
_HEADER = re.compile(r"(\w+)\s*:\s*(.*)")
_STEP = re.compile(r"(\w[\w-]*(?:\s*,\s*\w[\w-]*)*)(?:\s*(<<|[<>§])|\s+(\S+))\s*(.*)")


def label(name: str, taken: Container[str]) -> str:
    """A client's name as a step can spell it, and unlike any that is taken."""
    stem = re.sub(r"[^\w-]+", "_", name).lstrip("-") or "client"
    labels = (f"{stem}{number}" if number > 1 else stem for number in itertools.count(1))
    return next(each for each in labels if each not in taken and each not in ("server", "model", "suite"))


def saying(client: str, message: str, framing: Framing) -> Step:
    """The step that sends exactly this message."""
    if message.isprintable() and message == message.strip():
        return Step(Verb.SAY, (client,), message)
    return Step(Verb.WRITE, (client,), from_wire(framing.encode(to_wire(message))))


def _step(text: str, line: int) -> Step:
    if verb := _WITHOUT_CLIENTS.get(" ".join(text.split())):
        return Step(verb, line=line)
    if plays := re.fullmatch(r"model +plays +(.+)", text):
        return Step(Verb.PLAYS, text=shlex.join(shlex.split(plays[1])), line=line)
    if check := re.fullmatch(r"suite +plays +(.+)", text):
        return Step(Verb.CHECK, text=check[1], line=line)
    if person := re.fullmatch(r"(user +types|screen +shows|screen +lacks)(?: +(.*))?", text):
        return Step(Verb(" ".join(person[1].split())), text=person[2] or "", line=line)
    found = _STEP.fullmatch(text)
    if not found:
        raise ValueError(f"'{clip(text, 60)}' is not a step. Write 'Ann > text' to send, 'Ann < text' to expect.")
    clients, sign, word, rest = tuple(re.split(r"\s*,\s*", found[1])), found[2], found[3], found[4]
    if clients in (("server",), ("model",)):
        raise ValueError(f"'{clip(text, 60)}' is not a step. {suggestion(text, _WITHOUT_CLIENTS)}")
    if len(set(clients)) < len(clients):
        raise ValueError("a client is listed twice")
    if sign:
        return Step(_SIGNS[sign], clients, rest, line)
    if word not in _WORDS and clients in (("user",), ("screen",), ("client",)):
        known = [verb.value for verb in AT_TERMINAL]
        raise ValueError(f"'{clip(text, 60)}' is not a step. {suggestion(f'{clients[0]} {word}', known)}")
    if word not in _WORDS:
        raise ValueError(f"a client cannot '{clip(word, 40)}'. {suggestion(word, [*_WORDS, '>', '<', '<<'])}")
    if _WORDS[word] is Verb.WRITE or (_WORDS[word] is Verb.LEAVE and rest):
        return Step(_WORDS[word], clients, unquote(rest), line)
    if _WORDS[word] is Verb.READ and not re.fullmatch(r"(\d{1,7}|\{[^{}]+\}) +bytes?", rest):
        unquote(rest)
    if _WORDS[word] in (Verb.READ, *_WITH_PATTERN):
        return Step(_WORDS[word], clients, rest, line)
    if rest:
        raise ValueError(f"nothing may follow '{word}', but '{clip(rest, 40)}' does")
    return Step(_WORDS[word], clients, line=line)


def _header(key: str, value: str, suite: Suite[Any]) -> tuple[str, ...]:
    if key in ("rule", "unless"):
        ids = (value,) if key == "rule" else tuple(value.replace(",", " ").split())
        for each in (each for each in ids if not suite.rule(each)):
            raise ValueError(f"there is no rule '{each}'. {suggestion(each, (r.id for r in suite.rules))}")
        return ids
    if key != "args":
        raise ValueError(f"there is no header '{key}:'. {suggestion(key, ['args', 'rule', 'unless'])}")
    args = tuple(shlex.split(value))
    if len(args) != len(suite.parameters):
        wanted = count(len(suite.parameters), "value")
        raise ValueError(f"args: takes {wanted} ({' '.join(suite.parameters)}), not {len(args)}")
    return args


def _follow(step: Step, ended: dict[str, int | None], suite: Suite[Any]) -> None:
    """Refuse a step that cannot be taken. `ended` holds, for each client, the line on which it went."""
    model = None if suite.referee else suite.model
    needs = {Verb.AUDIT: suite.audit or model, Verb.WAITS: model, Verb.PLAYS: suite.moves or suite.referee}
    if not needs.get(step.verb, True):
        raise ValueError(f"{suite.name} has no model to ask")
    if step.verb is Verb.CHECK and step.text not in (ids := [check.id for check in suite.checks]):
        raise ValueError(f"there is no check '{clip(step.text, 80)}'. {suggestion(step.text, ids)}")
    if step.verb in AT_TERMINAL and not suite.terminal:
        raise ValueError(f"'{step.verb.value}' is for judging a client on a terminal, with --client-cmd")
    if step.verb in (Verb.SHOWS, Verb.LACKS):
        screen_pattern.validate(step.text)
    if step.verb in _WITH_PATTERN:
        suite.patterns.validate(step.text)
    elif suite.format > 1:
        filled(step.text, suite.constants)
    if step.verb is Verb.READ and type(suite.framing()) is not TextLines:
        raise ValueError("'reads' is for a protocol with format = 2, and the framing 'lines' or 'crlf'")
    for name in step.clients:
        if step.verb is Verb.CONNECT:
            if ended.get(name, 0) is None:
                raise ValueError(f"{name} is already connected")
        elif ended.get(name):
            raise ValueError(f"{name} is gone since line {ended[name]}. To return, write '{name} connects'.")
        ended[name] = step.line if step.verb in (Verb.LEAVE, Verb.RESET, Verb.CLOSED, Verb.SKIP_TO_CLOSE) else None


def _lines(text: str) -> list[tuple[int, str]]:
    """Each with its number. A line that starts with a bar belongs to the step before it."""
    lines: list[tuple[int, str]] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.replace("\t", " ").replace("\N{NO-BREAK SPACE}", " ").strip("\ufeff\u200b \x1a\x0c")
        if line.startswith("|") and lines and _STEP.fullmatch(lines[-1][1]):
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line}"
        else:
            lines.append((number, line))
    return lines


def parse(text: str, path: str, suite: Suite[Any]) -> Transcript:
    headers: dict[str, tuple[str, ...]] = {}
    steps: list[Step] = []
    ended: dict[str, int | None] = {}
    title = ""
    for number, line in _lines(text):
        try:
            if line.startswith("#"):
                title = title or ("" if steps else printable(line.lstrip("# ")))
            elif not line.isprintable():
                odd = quote(next(character for character in line if not character.isprintable()))
                raise ValueError(f"this line has the control character {odd}. To send it, use: Ann writes {odd}")
            elif header := _HEADER.fullmatch(line):
                key = header[1].lower()
                if key in headers:
                    raise ValueError(f"'{key}:' is given twice")
                headers[key] = _header(key, header[2], suite)
            elif line:
                times, line = (int(found[1]), found[2]) if (found := _REPEAT.fullmatch(line)) else (1, line)
                if found and not 0 < times <= STEP_LIMIT - len(steps):
                    raise ValueError(f"a step is taken at least once, and a game has at most {STEP_LIMIT:,} steps")
                steps += [_step(line, number)] * times
                for step in steps[-min(times, 2) :]:
                    _follow(step, ended, suite)
        except ValueError as error:
            raise UsageError(printable(f"{path}:{number}: {error}")) from None
    if not steps:
        raise UsageError(f"{path}:1: this transcript has no steps")
    whole = [step for step in steps if step.verb is Verb.CHECK]
    if whole and steps[1:]:
        raise UsageError(f"{path}:{whole[0].line}: 'suite plays' is a whole game, so it must be the only step")
    if suite.arguments_rule and "args" not in headers and not whole:
        raise UsageError(
            f"{path}:1: the server's arguments are missing. Add a line 'args: "
            f"{' '.join(suite.parameters).upper()}', such as 'args: {shlex.join(suite.parameters.values())}'."
        )
    rule = headers.get("rule", (None,))[0]
    return Transcript(tuple(steps), headers.get("args", ()), rule, title, headers.get("unless", ()))


def _merged(steps: Iterable[Step]) -> list[Step]:
    """Without steps that go without saying, and with the same expectation of several clients as one step."""
    merged: list[Step] = []
    for step in steps:
        last = merged[-1] if merged else None
        alike = last and (last.verb, last.text) == (step.verb, step.text)
        if last and alike and step.verb in _EXPECTATIONS and not set(last.clients) & set(step.clients):
            step = Step(step.verb, merged.pop().clients + step.clients, step.text)
        elif last == Step(Verb.CONNECT, step.clients) and all(s.clients != step.clients for s in merged[:-1]):
            merged.pop()
        merged.append(step)
    return merged


def write(args: Sequence[str], steps: Iterable[Step]) -> str:
    header = f"args: {shlex.join(args)}\n\n" if args else ""
    return header + "".join(f"{step}\n" for step in _merged(steps))
