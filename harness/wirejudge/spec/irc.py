"""IRC (RFC 2812). A message is its line, and a pattern is compared with it parameter by parameter."""

import re

from wirejudge.spec.pattern import Difference
from wirejudge.spec.strict import BARE_LF, LINE_LIMIT, Framed, TextLines, framed
from wirejudge.spec.text_pattern import Field, Text, exactly, tokens, words

_NAMES = re.compile(rb"((?::\S+ +)?353 +[^:]*) :(.*)")
_SOURCE = re.compile(r"(?:@\S+ +)?(?::(\S*) *)?")


class Irc(TextLines):
    """A list of names may take several replies numbered 353. They are one message, which is whole at the next line."""

    def pop(self) -> Framed | None:
        while (empty := self._line()) and not empty[0]:  # the protocol says to ignore such a line
            self._cut(empty[1])
        return self._names(whole=False) if empty and _NAMES.match(empty[0]) else super().pop()

    def rest(self, *, closed: bool) -> Framed | None:
        return self._names(whole=True)

    def _names(self, *, whole: bool) -> Framed | None:
        found, end, is_bare = list[re.Match[bytes]](), 0, False
        while (line := self._line(end)) and (names := _NAMES.match(line[0])) and end < LINE_LIMIT:
            if found and names[1] != found[0][1]:
                break
            found.append(names)
            end, is_bare = line[1], is_bare or not line[2]
        if not found or not (line or whole):
            return None
        text = found[0][1] + b" :" + b" ".join(each[2] for each in found)
        return framed(text, self._cut(end), BARE_LF if is_bare else {})


def _parts(line: str) -> tuple[str, list[Field], Field | None]:
    """The source, the command with the parameters that are single words, and the one after a colon."""
    source = _SOURCE.match(line)
    assert source
    middle, colon, last = line[source.end() :].partition(" :")
    return source[1] or "", words(middle, source.end()), Field(len(line) - len(last), last) if colon else None


def _nick(source: str) -> str:
    return re.split("[!@]", source)[0]


class IrcPatterns(Text):
    def _validate(self, pattern: str, wanted: list[str]) -> None:
        if not _parts(pattern)[1]:
            raise ValueError("a message needs a command, as in ':ann JOIN #tea' or '001 ...'")

    def literal(self, text: str) -> str:
        """Without what a server chooses for itself: its name, users' hosts and the wording of a numeric reply."""
        source, middle, last = _parts(text)
        command = middle[0].text if middle else "..."
        is_server = command.isdecimal() or "." in _nick(source)
        parts = [f":{exactly(_nick(source))}"] if source and not is_server else []
        parts += ("*" if is_server and each.text == source else exactly(each.text) for each in middle)
        if last and command == "353":
            parts.append(f":{{ {' '.join('*' + exactly(name.lstrip('@+')) for name in last.text.split())} }}")
        elif last:
            is_free = command == "ERROR" or (command.isdecimal() and command != "332")
            parts.append(":*" if is_free else ":" + re.sub(" $", r"\\x20", exactly(last.text)))
        return " ".join(parts) if middle else "..."

    def _compare(self, pattern: str, message: str, captures: dict[str, str]) -> Difference | None:
        (sender, middle, last), (source, fields, text) = _parts(pattern), _parts(message)
        command, *wanted = tokens(" ".join(each.text for each in middle))
        wanted, fields = [command if command == "..." else f"~{command}", *wanted], [*fields, *filter(None, [text])]
        if last and last.text.startswith("{ "):
            wanted += tokens(last.text)
            fields[-1:] = [word for each in fields[-1:] for word in words(each.text, each.column)]
        elif last:
            wanted.append(last.text)
        if difference := self._fields(wanted, fields, len(message), captures):
            return difference
        if sender and not source:
            return Difference(0, f"expected this to start with the source ':{sender}'")
        return self._field(sender, Field(1, source if "!" in sender else _nick(source)), captures) if sender else None
