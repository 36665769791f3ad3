"""The quote game at the console."""

import json
import re
import shlex
import time
from collections import defaultdict, deque

from rich.console import Group, RenderableType
from rich.text import Text

from wirejudge.errors import UsageError
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import count
from wirejudge_clients import recording
from wirejudge_clients.quotes import leaderboard
from wirejudge_clients.quotes.conversation import Conversation
from wirejudge_clients.quotes.dialect import Dialect, Reply, abridged, load
from wirejudge_clients.quotes.exchange import Exchange
from wirejudge_clients.quotes.gallery import Gallery
from wirejudge_clients.quotes.player import Player, Stage
from wirejudge_clients.table import PAUSE, Seat, Table
from wirejudge_clients.view import Ending, View

_USUAL_LIMIT, _REPLAYED_LIMIT = 60, 4
_FAREWELL = 1.0
_MENU = {
    **dict.fromkeys(("1", "leaderboard", "board"), "leaderboard"),
    **dict.fromkeys(("2", "start", "play"), "start"),
}
_CHOICES = {
    Stage.NAME: "Type your name, or quit.",
    Stage.MENU: "1 leaderboard   2 start   quit",
    Stage.GAME: "Who said it? Or: more, next, quit",
    Stage.AFTER: "Enter plays again. Or: a name, quit",
}
_VERDICTS = {
    "right": ("Right!", "bold green"),
    "wrong": ("Wrong. Try again.", "red"),
    "no_more": ("This character has no more pictures.", "yellow"),
    "won": ("You won", "bold green"),
    "lost": ("Time is up. You lost", "bold red"),
}


def _time_limit(table: Table, dialect: Dialect) -> float:
    request = table.request
    if not request.args or (request.server and "{time_limit}" not in " ".join(dialect.arguments)):
        return float(request.settings["time_limit"]) or _USUAL_LIMIT
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", request.args[0]):
        raise UsageError(f"--args takes the time limit in seconds, not '{request.args[0]}'.")
    return float(request.args[0])


class QuotesView(View):
    help = "Guess who said it. 'more' shows another of their quotes, and 'next' skips them. Both cost points."
    ticks = True
    quiet = 0
    shows_output = False  # it has the answer

    def __init__(self, table: Table, gallery: Gallery) -> None:
        super().__init__(table)
        self._gallery = gallery
        dialect = self._dialect = load(str(table.request.settings["dialect"]))
        self.opening, self.each_request = dialect.opening, dialect.each_request
        seen = {*dialect.read, *(dialect.output if table.request.server else ())}
        terms = int(table.request.settings["goal"]), _time_limit(table, dialect)
        unseen = frozenset({"won", "lost", "wrong"} - seen)
        self._players: defaultdict[Seat, Player] = defaultdict(lambda: Player(*terms, unseen))
        self._talks: defaultdict[Seat, Conversation] = defaultdict(lambda: Conversation(dialect))
        self._exchanges: dict[Seat, Exchange] = {}
        self._ahead: defaultdict[Seat, deque[str]] = defaultdict(deque)
        """Lines that wait for a reply, which decides what they mean."""

    def connected(self, seat: Seat, name: str | None) -> None:
        if self.table.request.raw:
            return
        if "hello" in self._dialect.send or not self.each_request:
            self._open(seat, "hello")
        if name is not None:
            self.typed(seat, name)

    def typed(self, seat: Seat, line: str) -> None:
        if line.strip().lower() == "quit" and seat in self._exchanges and self.table.silence > PAUSE:
            self._part(seat, Ending("You left."))
        else:
            self._ahead[seat].append(line.strip())
            self._advance(seat)

    def abridged(self, message: str) -> str:
        return abridged(message)

    def received(self, seat: Seat, message: str) -> None:
        if self.table.request.raw:
            return
        if seat not in self._exchanges:
            self._open(seat, "")
        self._exchanges[seat].add(message)

    def closed(self, seat: Seat) -> None:
        self._advance(seat)

    def idle(self) -> None:
        for seat in self.table.present:
            self._advance(seat)
        self._gallery.watch(self.table)

    def _advance(self, seat: Seat) -> None:
        if exchange := self._exchanges.get(seat):
            impatient = exchange.action == "quit" and time.monotonic() - exchange.began > _FAREWELL
            if not exchange.advance() and not impatient:
                return
            del self._exchanges[seat]
            self._conclude(seat, exchange)
        while seat.open and self._ahead[seat] and seat not in self._exchanges:
            self._obey(seat, self._ahead[seat].popleft())

    def _obey(self, seat: Seat, text: str) -> None:
        player, word = self._players[seat], text.lower()
        if text:
            self.table.tell(self.prompt(seat) + text, "dim")
        if not text.isprintable():
            self.table.say("Not sent: it has a control character.", "yellow")
        elif word == "quit" and not self._dialect.maps("quit"):
            self._part(seat, Ending("You left."))
        elif word == "quit" or (player.stage is Stage.GAME and word in ("more", "next")):
            self._act(seat, word)
        elif player.stage is Stage.MENU and word in _MENU:
            self._act(seat, _MENU[word])
        elif player.stage is Stage.GAME and text:
            self._act(seat, "guess", guess=text)
        elif player.stage is Stage.AFTER and (not text or word in _MENU):  # the server wants a name first
            self._ahead[seat].extendleft([text] if text else [])
            self._act(seat, "name")
        elif player.stage in (Stage.NAME, Stage.AFTER) and text:
            self._act(seat, "name", name=text)
        elif text:
            self.table.say("Not sent: type 1 for the leaderboard, 2 to start, or quit.", "yellow")

    def _act(self, seat: Seat, action: str, **values: str) -> None:
        player = self._players[seat]
        values = {"name": player.name, **values}
        if self._dialect.maps(action):
            self._open(seat, action, **values)
        elif action == "name":
            player.follow(action, values["name"], Reply())
        else:
            self.table.say(f"Not sent: the dialect does not map '{action}'.", "yellow")

    def _open(self, seat: Seat, action: str, **values: str) -> None:
        phase = self._players[seat].stage.name.lower()
        self._exchanges[seat] = Exchange(self.table, seat, self._talks[seat], action, phase, **values)

    def _conclude(self, seat: Seat, exchange: Exchange) -> None:
        player, action, reply = self._players[seat], exchange.action, exchange.reply
        if action == "quit":
            player.follow(action, "", reply)
            self._part(seat, Ending("Goodbye."))
        elif "busy" in reply.outcomes:
            self._part(seat, Ending("The server is busy with another game. Try again later.", 1))
        elif slip := exchange.slip:
            self.table.say(slip.message, "yellow")
            if slip.mends:
                self._open(seat, action, **exchange.values)
        elif reply.frames:
            outcome = player.follow(action, exchange.values.get("guess", exchange.values.get("name", "")), reply)
            seat.name = player.name or seat.name
            self._tell(player, action, reply, outcome)
        elif action == "name" and seat.link.open:  # in this phase the dialect has nothing to send
            player.follow(action, exchange.values["name"], reply)
        elif seat.open:
            self.table.say(f"The server closed the connection without an answer to {action}.", "yellow")

    def _part(self, seat: Seat, ending: Ending) -> None:
        self._exchanges.pop(seat, None)
        self.table.leave(seat)
        if self.table.present:
            self.table.say(f"{seat.name}: {ending.message}", "yellow")
        else:
            self.table.finish(ending)

    def _tell(self, player: Player, action: str, reply: Reply, outcome: str | None) -> None:
        table, texts = self.table, [str(text) for text in reply.values.get("text", ())]
        if "error" in reply.outcomes and not outcome:
            reason = " ".join(texts) or self.abridged(json.dumps(reply.frames[-1], ensure_ascii=False))
            table.say(f"The server refused that: {reason}", "yellow")
            return
        board, picture, caption = reply.last("board"), reply.last("picture"), reply.last("caption")
        if not texts and not outcome and not reply.values:
            texts = [self.abridged(json.dumps(reply.frames[-1], ensure_ascii=False))] * (action != "hello")
        if isinstance(board, str):  # which may have been picked out of a text
            texts = [text for text in texts if board not in text]
        for line in "\n".join(texts).splitlines()[:100]:
            table.tell(line)
        if board is not None:
            if not texts:
                table.tell("Leaderboard", "bold")
            for line in leaderboard.lines(board, player.name) or ["Nobody has played yet."]:
                table.tell(line)
        if outcome and outcome not in ("won", "lost") and not texts:
            table.tell(*_VERDICTS[outcome])
        if picture and not table.piped:
            self._gallery.show(table, picture, captioned=bool(caption))
        if caption:
            table.tell(f'"{" ".join(str(caption).split())}"', "bold")
        if outcome in ("won", "lost"):
            verdict, style = _VERDICTS[outcome]
            table.say(verdict + ("." if player.points is None else f", with {count(player.points, 'point')}."), style)

    def prompt(self, seat: Seat) -> str:
        player = self._players[seat]
        if self.table.request.raw or player.stage in (Stage.MENU, Stage.GAME):
            return f"{seat.name[:12]} > "
        return "Your name > "

    def panel(self, seat: Seat, width: int, height: int) -> RenderableType | None:
        player = self._players[seat]
        if self.table.request.raw or not seat.open:
            return None
        choices = Text(_CHOICES[player.stage], "cyan")
        if player.stage is Stage.NAME or player.stage is Stage.MENU:
            return choices
        points = "? points" if player.points is None else count(player.points, "point")
        parts = [Text(points, "bold"), Text(f"{player.right} of {player.goal} right")]
        if player.stage is Stage.GAME:
            left = player.seconds_left
            parts.append(Text(f"{left} s left" if left else "time is up", "bold red" if left <= 10 else ""))
        return Group(Text("   ").join(parts), choices)

    def awaited(self, seat: Seat) -> str | None:
        if not (exchange := self._exchanges.get(seat)):
            return None
        return {"hello": "the server's greeting", "": "the rest of a reply"}.get(
            exchange.action, f"an answer to {exchange.action}"
        )

    def cut_off(self) -> Ending:
        if any(player.stage is Stage.AFTER for player in self._players.values()):
            return Ending("The server closed the connection after the game.")
        return Ending("The connection to the server was lost.", 1)

    def recording(self) -> str:
        """The first player's moves. A replay waits for each loss, so a game with one gets a short limit."""
        request, moves = self.table.request, self._players[self.table.seats[0]].moves or [("name",)]
        hurry = ("lose",) in moves and not request.settings["time_limit"]
        args = [str(_REPLAYED_LIMIT)] if hurry else list(request.suite.parameters.values())
        return recording.write(self.table, args, [Step(Verb.PLAYS, text=shlex.join(move)) for move in moves])
