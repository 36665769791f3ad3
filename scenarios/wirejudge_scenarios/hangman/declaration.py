"""The Hangman suite before its checks, with the tables that name the rule and the hint for a fault."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wirejudge import Request, Setting, Suite, python_module
from wirejudge_scenarios.hangman import clients, generated, rules, source
from wirejudge_scenarios.hangman.game import Game, find_arguments
from wirejudge_scenarios.hangman.model import BROADCAST, STATUS, Hangman, is_message

WORD = "lumberjacks"
"""No letter comes twice, so that a fault with repeated letters shows only where we look for it."""
_HERE = Path(__file__).parent

_FEATURES = {
    **dict.fromkeys(["surplus open", "surplus exit", "surplus died"], rules.END_EXITS),
    "surplus": rules.END_FINAL_LINE,
    **dict.fromkeys(["crlf", "split", "joined"], rules.STREAM_FRAMING),
    "concurrent": rules.SHARE_ORDER,
    "namesake leave": rules.LEAVE_ANY_TIME,
    **dict.fromkeys(["odd-name", "namesake"], rules.JOIN_NAMES),
    "unasked unnamed": rules.JOIN_UNNAMED,
    **dict.fromkeys(["form", "unfinished", "garbage", "unasked untidy", "unasked status"], rules.LINE_FORMAT),
    "invalid": rules.INPUT_INVALID,
    "leave": rules.LEAVE_ANY_TIME,
    **dict.fromkeys(["crowd-of-40", "crowd-of-20", "crowd-of-10", "crowd-of-5"], rules.SHARE_CROWD),
    "open goes-on": rules.END_FINAL_LINE,
    "open": rules.END_CLOSES,
    "exit": rules.END_EXITS,
    "mid-line": rules.STREAM_NO_BLOCKING,
    "lurker guess missing": rules.JOIN_UNNAMED,  # it lets others join, and trips over the lurker when it broadcasts
    "lurker missing": rules.STREAM_NO_BLOCKING,
    "late": rules.JOIN_LATE,
    "final": rules.END_FINAL_LINE,
    "long": rules.SHARE_BROADCAST,
    "repeat": rules.GUESS_REPEAT,
    "wrong name altered": rules.JOIN_NAMES,
    "wrong other": rules.SHARE_BROADCAST,
    "wrong guess.right": rules.GUESS_RIGHT,
    "wrong guess.wrong": rules.GUESS_WRONG,
    "company": rules.SHARE_BROADCAST,
    "closed guess": rules.END_FINAL_LINE,
    "incomplete status": rules.JOIN_STATUS,
    "incomplete": rules.LINE_FORMAT,
}
_HINTS = {
    "died": "the server crashed here. Its output, if any is shown above, says where.",
    "end.exits exit-status": "the end of a game is no error, won or lost. Let the program end with status 0.",
    "end.exits child": "end every process that the server has started, and wait for it, before you exit.",
    "end.final-line goes-on": "after each guess, end the game if no letter is hidden or no try is left.",
    "end.final-line closed": "end the game only when no letter is hidden or no try is left.",
    "end.closes other": "close every connection when the game ends, not only the guesser's.",
    "join.unnamed status": "send the status in answer to the name, and to nobody who has not given one.",
    "line.format unfinished": "end every line with a newline, the last one too.",
    "line.format incomplete": "send all four fields after each guess: 'letter mask tries name'.",
    "share.broadcast name": "put the name of the player who guessed at the end of everyone's line.",
    "share.broadcast unasked": "send each guess to each player exactly once.",
    "stream.framing crlf": "a line from telnet ends in CR and LF. Drop the CR before you use the line.",
}


def _client(request: Request) -> int:
    from wirejudge_clients.hangman.command import play

    return play(request)


def _variant(settings: Mapping[str, Setting]) -> Suite[Any]:
    if settings["client"]:
        return replace(clients.suite_for(settings), client=_client)
    return replace(suite, model=Hangman(bool(settings["unique_names"])), settings=settings)


suite: Suite[Game] = Suite(
    name="hangman",
    rules=rules.ALL,
    model=Hangman(),
    forms=(STATUS, BROADCAST),
    features=_FEATURES,
    ordinary=("company", "final"),
    hints=_HINTS,
    game=Game,
    parameters={"word": WORD, "tries": "30"},
    arguments=("{word}", "{tries}"),
    arguments_rule=rules.JOIN_STATUS,
    find_arguments=find_arguments,
    reference=python_module("wirejudge_reference.hangman"),
    settings={"unique_names": False, "client": False},
    variant=_variant,
    actions=generated.actions,
    launches=generated.launches,
    corpus=_HERE / "corpus.jsonl",
    corpus_size=7,
    play_format_1=generated.play_format_1,
    examples=sorted((_HERE / "transcripts").glob("*.transcript")),
    extra_text=lambda line: None if is_message(line) else rules.LINE_FORMAT,
    manual={"comments": 10},
    source_rules=source.RULES,
    read_source=source.read_source,
    presets={name: _HERE / "presets" / f"{name}.toml" for name in ("scala", "java", "python", "c")},
    client=_client,
    revision="3",
    default=True,
)
