"""Any bytes as one line of text in double quotes, and back."""

import re

from wirejudge.text import from_wire, printable, to_wire

QUOTED = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
"""A regular expression for one quoted text."""
ESCAPE = r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.?)"
_ESCAPE = re.compile(ESCAPE, re.DOTALL)
_SHORT = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"'}


def quote(text: str) -> str:
    return '"' + printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def escape(text: str) -> str:
    """What stands between the quotes. Unlike `quote` it is quick on megabytes, and spells out all of a binary text."""
    if text.isprintable():
        return text.replace("\\", "\\\\").replace('"', '\\"')
    return to_wire(text).decode("latin-1").encode("unicode_escape").decode().replace('"', '\\"')


def meaning(code: str) -> str:
    """Of what follows a backslash. Raises ValueError if it has none."""
    if len(code) > 1:
        number = int(code[1:], 16)
        if number > 0x10FFFF or 0xD800 <= number <= 0xDFFF:
            raise ValueError(f"'\\{code}' is no character; write single bytes as \\xNN")
        return from_wire(bytes([number])) if code[0] == "x" else chr(number)
    if code not in _SHORT:
        raise ValueError(f"unknown escape '\\{code}'; use \\n, \\r, \\t, \\xNN, \\\\ or \\\"")
    return _SHORT[code]


def unescape(text: str) -> str:
    """Never fails: a backslash that starts no escape stays as it is."""

    def meant(found: re.Match[str]) -> str:
        try:
            return meaning(found[1])
        except ValueError:
            return found[0]

    return from_wire(to_wire(_ESCAPE.sub(meant, text)))


def unquote(text: str) -> str:
    if len(text) < 2 or text[0] not in '"“' or text[-1] not in '"”':
        raise ValueError('the bytes go in double quotes, as in: Ann writes "a\\r\\n"')
    return from_wire(to_wire(_ESCAPE.sub(lambda found: meaning(found[1]), text[1:-1])))
