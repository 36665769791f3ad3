"""The log of a game."""

from dataclasses import dataclass
from enum import StrEnum

SERVER = "server"
"""What is judged, unless a suite has another subject."""


class Kind(StrEnum):
    """What an event is."""

    CONNECT = "connect"
    SEND = "send"
    WRITE = "write"  # exact bytes, rather than one message
    RECEIVE = "receive"
    LEAVE = "leave"
    RESET = "reset"
    HALF_CLOSE = "half-close"
    CLOSED = "closed"  # by the server
    OUTPUT = "output"
    TYPE = "type"  # a line, at a client's terminal
    SHOW = "show"  # what was looked for on its screen, and found
    EXIT = "exit"
    SILENCE = "silence"  # a wait ran out. Only a referee hears of it, and no log has it
    GAP = "gap"  # stands for events that were left out


@dataclass(frozen=True)
class Event:
    kind: Kind
    client: str = ""
    text: str = ""
