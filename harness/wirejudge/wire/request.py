"""What `wirejudge play` hands to a suite's client."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wirejudge.process.server import Server
from wirejudge.spec.suite import Setting, Suite


@dataclass(frozen=True)
class Request:
    suite: Suite[Any]
    """Its `audit`, or else its `model`, or else its `extra_text`, judges the game."""
    hosts: tuple[str, ...]
    """To be tried in turn."""
    port: int
    server: Server | None = None
    """The server, if it was started for this game. Whoever started it stops it."""
    args: tuple[str, ...] = ()
    """The server's arguments, if they are known."""
    settings: Mapping[str, Setting] = field(default_factory=dict)
    names: tuple[str, ...] = ()
    """The players to begin with."""
    raw: bool = False
    record: Path | None = None
    bot: bool = False
    pace: float | None = None
    """The seconds that a bot takes over a move. None leaves it to the game."""
    strategy: str | None = None
    """Which bot, where a game has several."""

    @property
    def address(self) -> str:
        host = self.hosts[0]
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
