"""Replaying by moves rather than by messages, for servers that leave part of a game to chance."""

import inspect
import shlex
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec, cast

from wirejudge.errors import UsageError
from wirejudge.spec.referee import Move
from wirejudge.text import suggestion

Arguments = ParamSpec("Arguments")


def move(method: Callable[Arguments, None]) -> Callable[Arguments, bool]:
    """Mark a method of a game, whose arguments are texts. A failure's transcript then lists such calls.

    The method now returns whether it was made, as the engine may skip a move that would meet a known fault.
    """
    name = method.__name__.replace("_", "-")

    @wraps(method)
    def noted(game: Any, *args: str) -> bool:
        def perform(chosen: Move) -> None:
            if chosen[0] == name:
                cast(Any, method)(game, *chosen[1:])
            else:
                performer(game)(chosen)

        return bool(game.session.on_move((name, *args), perform))

    setattr(noted, "is_move", True)  # noqa: B010
    return cast(Callable[Arguments, bool], noted)


def performer(driver: Any) -> Callable[[Sequence[str]], None]:
    """The function that makes a move, given its name and arguments."""
    moves = {name.replace("_", "-") for name, member in inspect.getmembers(type(driver)) if hasattr(member, "is_move")}

    def perform(action: Sequence[str]) -> None:
        if action[0] not in moves:
            raise UsageError(f"There is no move '{action[0]}'. {suggestion(action[0], moves)}")
        method = getattr(driver, action[0].replace("-", "_"))
        try:
            inspect.signature(method).bind(*action[1:])
        except TypeError as error:
            raise UsageError(f"The move '{shlex.join(action)}' is wrong: {error}.") from None
        method(*action[1:])

    return perform
