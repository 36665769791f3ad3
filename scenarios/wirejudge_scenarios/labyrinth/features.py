"""What is unusual about each move, and which rule a fault breaks if it needs that."""

from wirejudge_scenarios.labyrinth import boards, rules, tactics

_OF_TURNS = {
    **dict.fromkeys(tactics.DARING, "daring"),
    **dict.fromkeys(boards.ILLEGAL, "ejection illegal"),
    **dict.fromkeys(["hang-up", "wrong-type"], "ejection failure"),
    **dict.fromkeys(["bad-json", "wrong-id"], "ejection failure timer"),  # a server may leave these to its timer
    **dict.fromkeys(["seek", "home"], "goal"),
    **dict.fromkeys(["quit", "cheat"], "ejection"),
    **dict.fromkeys(["hang", "drip"], "ejection timer"),
    "slow": "slow",
}
_OF_MOVES = {
    **dict.fromkeys(["intrude", "join-taken"], "intruder"),
    **dict.fromkeys(["leave-lobby", "wait-alone"], "lobby"),
    "again": "again",
    "join-meanwhile": "meanwhile",
    "join-id": "other-id",
    "propose-badly": "small-board",
}
RULES = {
    **dict.fromkeys(["envelope", "garbage", "unfinished"], rules.CALL_ENVELOPE),
    **{rule.id: rule for rule in (rules.STATE_SECRET, rules.GAME_END)},
    **dict.fromkeys(["exit", "failed-only"], rules.END_CLEANUP),
    "winners": rules.GAME_WINNERS,
    "target": rules.GOAL_HOME,
    "result": rules.END_RESULT,
    "twice": rules.CALL_ORDER,
    "other-id": rules.CALL_ENVELOPE,
    **dict.fromkeys(["again", "meanwhile"], rules.GAME_NEXT),
    "intruder": rules.SIGNUP_NAMES,
    **dict.fromkeys(["untimely", "lobby"], rules.SIGNUP_LOBBY),
    "framing": rules.STREAM_FRAMING,
    **dict.fromkeys(["sent-home failure", "failure"], rules.EJECT_FAILURE),
    **dict.fromkeys(["timer", "slow"], rules.EJECT_TIMEOUT),
    **dict.fromkeys(["illegal", "ejection"], rules.EJECT_ILLEGAL),
    **dict.fromkeys(["oblong", "small-board"], rules.SETUP_BOARD),
    "goal": rules.GOAL_HOME,
    "daring": rules.STATE_FOLLOWS,
    "passes": rules.GAME_END,
    "chance died": rules.CALL_ORDER,
}
HINTS = {
    "chance died": "the server crashes now and then. Look for threads that share something without a lock.",
    "died": "the server crashed here. Its output, if any is shown above, says where.",
}


def of_move(move: tuple[str, ...]) -> list[str]:
    match move:
        case ("turn", kind) | ("fail" | "fail-next" | "fail-winner", *_, kind):
            return _OF_TURNS.get(kind.rstrip("0123456789"), "").split() + ["sent-home"] * ("home" in move[1:-1])
        case ("style", style) if style != "plain":
            return ["framing"]
        case ("finish",) | ("finish", "pass"):
            return ["passes"]
    return _OF_MOVES.get(move[0], "").split()


def stand_ins(move: tuple[str, ...]) -> list[tuple[str, ...]]:
    """An ejection stands in for one of another kind, which shows whether the fault is in ejecting as such."""
    features = of_move(move)
    if "sent-home" in features:
        return [(*move[:-1], "hang-up")]
    if move[0] != "turn":
        return [("finish", "seek")] * ("passes" in features)
    return [*[("turn", "quit" if "illegal" in features else "cheat")] * ("ejection" in features), ("turn", "wander")]
