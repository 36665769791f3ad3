"""The moves. The server picks by chance, so each move first does what it needs, and any list of them is a game."""

import re

from wirejudge import Action, Dialogue, Untestable, move
from wirejudge_clients.quotes.conversation import Slip
from wirejudge_clients.quotes.dialect import AFTER, GAME, MENU
from wirejudge_scenarios.quotes.model import ADRIFT, AWAY, GREETED, PLAYER, SECOND, USUAL_LIMIT
from wirejudge_scenarios.quotes.referee import Referee

NOBODY = "Nobody Inparticular"


class Game:
    def __init__(self, play: Dialogue) -> None:
        self.state: Referee = play.state
        self.play, self.session, self.dialect, self.terms = play, play.session, self.state.dialect, self.state.terms
        self._anew = self.dialect.opening if self.dialect.each_request else None
        if not play.session.is_given("time_limit"):
            self.state.limit = self.terms.time_limit or USUAL_LIMIT

    def needs(self, *names: str) -> None:
        for name in (name for name in names if not self.dialect.maps(name)):
            raise Untestable(f"The dialect does not map '{name}'.")

    def plays(self, moves: str) -> None:
        self.play.replay(tuple(each.split()) for each in moves.split(",") if each)

    def _ask(self, action: str, text: str = "", data: bytes = b"") -> None:
        """Send an action's messages, or exact `data`. If the dialect slips where it can be mended, send them again."""
        state, play, each_request = self.state, self.play, self.dialect.each_request
        play.tell(Action(PLAYER, action, text))
        anew = self.dialect.opening if action == "hello" else self._anew
        if data:
            play.do(Action(PLAYER, "send"), data, anew=anew)
        elif not state.talk.has_more():
            greets = action == "hello" and not each_request
            play.do(Action(PLAYER, "connect"), anew=anew) if greets else play.tell(Action(PLAYER, "nothing"))
        while state.verb and state.talk.has_more():
            if isinstance(message := state.talk.next_message(), Slip):
                raise Untestable(message.message)
            whole = self.dialect.framed(message) if state.in_pieces else b""
            pieces = filter(None, [whole[:2], whole[2:-2], whole[-2:]])  # cut in the length, and in the body
            play.do(Action(PLAYER, "send", message), *pieces, anew=anew)
            anew = self._anew
        if state.slip and not state.slip.mends:
            raise Untestable(state.slip.message)
        if state.slip:
            play.note = play.note or state.slip.message
            self._ask(action, text, data)

    def _arrive(self, going: str = "leave") -> None:
        """As a new client. The server may take a moment to notice that the last one has gone."""
        if self.state.phase == ADRIFT and self.dialect.each_request and self.dialect.maps("quit"):
            self._ask("quit")  # a close would not end its game
        if self.state.phase != AWAY or self.state.turned_away:
            self.play.do(Action(PLAYER, going))
            self.play.pause(0.1 * bool(self.state.turned_away))
        self._ask("hello")

    def _reach(self, phase: str, *needs: str) -> bool:
        """Go on to the menu, or into a game. A second try follows a known fault that has cost the connection."""
        self.needs(*needs, *["start", "picture"] * (phase == GAME))
        for _ in range(2):
            self.name()
            if phase == GAME and self.state.phase == MENU:
                self._ask("start")
        return self.state.phase == phase

    @move
    def name(self, name: str = "") -> None:
        """Takes effect between games. After a game only the player's own name must work, so another comes anew."""
        self.play.drain()
        if self.state.phase == AFTER and name not in ("", self.state.first_name):
            self.leave()
        while self.state.phase in (ADRIFT, AWAY):
            self._arrive()
        if self.state.phase in (GREETED, AFTER):
            self._ask("name", name * (self.state.phase == GREETED))

    @move
    def start(self) -> None:
        self._reach(GAME)

    @move
    def board(self) -> None:
        if self._reach(MENU, "leaderboard", "board"):
            self._ask("leaderboard")

    @move
    def right(self, how: str = "") -> None:
        """With `boast`, points that the dialect sends back are overstated."""
        self._reach(GAME, "guess")
        state, character, self.state.talk.boasts = self.state, self.state.character, how == "boast"
        self.needs(*["won"] * (state.round.right + 1 >= self.terms.goal))
        while state.phase == GAME and state.character is character and state.candidates:
            self._ask("guess", state.candidates[0])
        state.talk.boasts = False

    @move
    def win(self) -> None:
        """If right guesses do not end the game, and its time is short, that is waited out."""
        self._reach(GAME, "guess", "won")
        for _ in range(self.terms.goal + 2):
            if self.state.phase == GAME:
                self.right()
        if self.state.phase == GAME and self.state.limit <= 2 * USUAL_LIMIT and self.dialect.maps("lost"):
            self.lose("wrong")

    @move
    def wrong(self, how: str = "") -> None:
        """With `scrap`, the guess is two letters from within the answer, and with `other` an earlier answer."""
        if self._reach(GAME, "guess"):
            name = self.state.character.name
            others = [each for each in self.state.names.values() if name and {*each.split()}.isdisjoint(name.split())]
            guesses = {"scrap": re.findall(r"(?<=[A-Za-z])[a-z]{2}(?=[a-z])", name), "other": others}
            self._ask("guess", [*guesses.get(how, ()), NOBODY][0])

    @move
    def in_time(self) -> None:
        """The plainest move that cannot end the game."""
        self.wrong() if self.dialect.maps("guess") else self.more()

    @move
    def carry_on(self) -> None:
        """Show that the game goes on, by the most telling move that can be made."""
        can_win = self._reach(GAME) and self.dialect.maps("guess") and self.dialect.maps("won")
        self.right() if can_win and self.state.candidates else self.in_time()

    @move
    def more(self) -> None:
        if self._reach(GAME, "more"):
            self._ask("more")

    @move
    def next(self, times: str = "1") -> None:
        """Up to that often. Twice through a deck that was dealt without a repeat is enough."""
        for made in range(int(times) if times.isdecimal() else 1):
            is_done = made and (self.state.ran_out or (made > 2 * self.terms.deck and self.state.dealt_all))
            if not is_done and self._reach(GAME, "next"):
                self._ask("next")

    @move
    def wait(self, share: str) -> None:
        """Until that share of the time limit has gone since the start. Outside a game, at most 2 s."""
        seconds, playing = float(share) * self.state.limit, self.state.phase == GAME
        self.play.pause(self.state.round.running + seconds - self.play.now if playing else min(seconds, 2))

    @move
    def lose(self, how: str = "right") -> None:
        """Wait out the time limit, and guess `right` or `wrong`."""
        self._reach(GAME, "guess", "lost")
        self.wait(str(1 + 1.1 / self.state.limit))
        if self.state.phase == GAME:
            self._ask("guess", (how == "right" and self.state.character.name) or NOBODY)

    @move
    def intrude(self) -> None:
        """A second client comes during the game. The server may look for one only between requests."""
        if self._reach(GAME, "busy"):
            (second := self.state.second).knock(SECOND)
            if not self.dialect.each_request:
                self.play.do(Action(SECOND, "connect"), anew=self.dialect.opening)
            while second.has_more() and isinstance(message := second.next_message(), str):
                self.play.do(Action(SECOND, "send", message), anew=self._anew)
            if "busy" not in second.reply.outcomes:
                self.in_time()
                self.play.tell(Action(SECOND, "busy"))
            self.play.do(Action(SECOND, "leave"))
            self.play.pause()

    @move
    def invalid(self, number: str) -> None:
        """Send one of the dialect's invalid requests, if this is the time for it."""
        self.needs("invalid")
        request = self.state.invalid = self.dialect.invalid[int(number) % len(self.dialect.invalid)]
        if self._reach(GAME if request.in_game else MENU):
            self._ask("invalid", request.send, b"" if request.send else request.write or self.dialect.framed(""))

    @move
    def split(self) -> None:
        self.state.in_pieces = True

    @move
    def quit(self) -> None:
        if self.state.phase == AFTER and self.dialect.maps("quit"):
            self._ask("quit")

    @move
    def leave(self, how: str = "close") -> None:
        """By a close, a reset, or a close in the middle of a frame: `cut`. Then the next client arrives."""
        if how == "cut" and self.state.phase != AWAY:
            half = self.dialect.framed('{"this frame": "is cut off"}')[:22]
            self.play.do(Action(PLAYER, "cut"), half, anew=self._anew)
        if not self.dialect.each_request or self.state.phase == AFTER:  # otherwise the game is not tied to a connection
            self._arrive("reset" if how == "reset" else "leave")
