"""The two dialects as the judge reads and writes them. Reading is lenient, and says what it forgave."""

import itertools
import json
import re
from dataclasses import dataclass
from typing import Any

STYLES = ("plain", "split", "bare", "pretty", "escaped", "padded")
FAILURES = ("hang-up", "bad-json", "wrong-type", "wrong-id", "hang")
PUBLIC_KEYS = {"board", "spare", "plmt", "last", "current", "home", "color"}
_METHODS = {"proposeboard0": "propose", "setup": "setup", "taketurn": "turn", "won": "won", "win": "won"}
_ARITY = {"propose": 2, "setup": 2, "turn": 1, "won": 1}


@dataclass(frozen=True)
class Call:
    method: str
    """propose, setup, turn or won."""
    args: list[Any]
    id: Any = None
    complaint: str = ""
    """How its envelope is off, though it could be understood."""


@dataclass(frozen=True)
class Dialect:
    name: str
    spellings: dict[str, tuple[str, ...]]
    no_state: Any
    no_result: str

    def sign_up(self, name: Any, number: int) -> Any:
        return [f"UP.{number}", "join", {"name": name}] if self is MEMO else name

    def reply(self, call: Call, value: Any) -> Any:
        return [f"REPLY.{call.id}", value] if self is MEMO else value

    def read(self, value: Any) -> Call:
        """Raises ValueError for what is no call at all."""
        shape = '["DOWN.1", method, argument, ...]' if self is MEMO else "[method, [arguments]]"
        parts = value if isinstance(value, list) else []
        call_id, (spelt, *args) = (parts[0], parts[1:] or [None]) if parts and self is MEMO else (None, parts or [None])
        method = _METHODS.get(re.sub(r"[-_]", "", spelt).lower()) if isinstance(spelt, str) else None
        nested = len(args) == 1 and isinstance(args[0], list)
        args = args[0] if nested else args
        if method not in self.spellings or len(args) != _ARITY[method]:
            raise ValueError(f"expected a call of {self.methods}, as {shape}")
        complaint = ""
        if spelt not in self.spellings[method]:
            complaint = f"expected the method to be spelt {self.spellings[method][0]}"
        elif nested != (self is COURSE) or (self is MEMO and not isinstance(call_id, str)):
            complaint = f"expected the form {shape}"
        elif method == "setup" and not args[0] and args[0] is not self.no_state:
            complaint = f"expected {json.dumps(self.no_state)} for no state"
        elif method == "won" and not isinstance(args[0], bool):
            complaint = "expected true or false"
        return Call(method, args, call_id, complaint)

    @property
    def methods(self) -> str:
        return ", ".join(spellings[0] for spellings in self.spellings.values())


MEMO = Dialect(
    "memo",
    {"propose": ("proposeBoard0",), "setup": ("setup",), "turn": ("takeTurn", "take-turn"), "won": ("won",)},
    None,
    "ACK",
)
COURSE = Dialect("course", {"setup": ("setup",), "turn": ("take-turn",), "won": ("win",)}, False, "void")
DIALECTS = {dialect.name: dialect for dialect in (MEMO, COURSE)}


def writes(value: Any, style: str) -> list[bytes]:
    """A value as the separate writes of one style."""
    text = json.dumps(value, ensure_ascii=style == "escaped", indent=2 if style == "pretty" else None)
    if style == "escaped":
        text = re.sub(r'(?<=")[A-Za-z]', lambda letter: f"\\u{ord(letter[0]):04x}", text)
    whole = text.encode()
    if style == "split":
        wide = next((at + 1 for at, byte in enumerate(whole) if byte > 127), len(whole) // 2)  # inside a character
        cuts = sorted({0, 1, wide, len(whole) - 1, len(whole)})
        return [*(whole[start:end] for start, end in itertools.pairwise(cuts)), b"\n"]
    return {"bare": [whole], "padded": [b" \r\n\t", whole, b" "]}.get(style, [whole + b"\n"])


def abridged(value: Any) -> str:
    """A message short enough to read: without its board, and with coordinates as pairs."""

    def short(part: Any) -> Any:
        if isinstance(part, dict) and part.keys() == {"row#", "column#"}:
            return f"({part['row#']},{part['column#']})"
        if isinstance(part, dict) and "connectors" in part:
            return "(board)"
        if isinstance(part, dict) and "tilekey" in part:
            return f"(tile {part['tilekey']})"
        if isinstance(part, dict) and part.keys() == {"current", "home", "color"}:
            return f"({short(part['current'])} from {short(part['home'])})"
        if isinstance(part, dict):
            return {key: short(item) for key, item in part.items()}
        return [short(item) for item in part] if isinstance(part, list) else part

    return re.sub(r'"(\(.*?\))"', r"\1", json.dumps(short(value), ensure_ascii=False))


def abridged_text(text: str) -> str:
    try:
        return abridged(json.loads(text))
    except (ValueError, RecursionError):
        return text
