"""Following one launch: which reply is due, and how long its parts are waited for before it is judged."""

from wirejudge import Action, Event, Expectation, Kind, Objection, Rule
from wirejudge_clients.quotes.dialect import AFTER, GAME
from wirejudge_scenarios.quotes import reading, rules
from wirejudge_scenarios.quotes.model import ADRIFT, AWAY, PLAYER, SECOND
from wirejudge_scenarios.quotes.verdicts import Said, Verdicts


class Referee(Verdicts):
    """An action is announced by its own verb, and its messages follow as `send`. Each is answered by a "frame", and
    then the server comes to "rest". After the last, any "parts" that the reply still lacks are waited for."""

    def features(self, move: tuple[str, ...]) -> list[str]:
        return [name for name in ("invalid", "split", "intrude", "leave") if name == move[0]]

    def act(self, action: Action, now: float) -> None:
        verb = action.verb
        if action.client == SECOND:
            is_due = verb in ("send", "busy") or (verb == "connect" and not self.second.has_more())
            is_told = "busy" in self.second.reply.outcomes
            self.waits = ["busy" if verb == "busy" else "glance"] if is_due and not is_told else []
        elif verb in ("send", "connect"):
            self.waits, self.closed = ["frame", *["rest"] * (not self.dialect.single_replies), "parts"], False
        elif verb == "nothing":
            self.waits = ["rest", "parts"]
        elif verb in ("leave", "reset"):
            self.phase, self.cause = AWAY, self.cause if self.phase == ADRIFT else rules.CLIENT_LEAVE
        elif verb != "cut":
            self.verb, self.asked, self.slip, self.guess = verb, now, None, action.text * (verb == "guess")
            self.first_name = action.text * (verb == "name") or self.first_name
            self.player = self.first_name + self.suffix
            messages = [action.text] if verb == "invalid" and action.text else []
            phase = GAME if self.phase == ADRIFT else self.phase
            self.talk.begin(verb, phase, *messages, name=self.player, guess=self.guess)

    def _demands(self) -> tuple[Rule, list[str]]:
        """The rule that the present action is about, and the parts of a good reply."""
        if self.is_late:
            return rules.END_TIMEOUT, ["lost", "picture"]
        if self.guess in self.candidates:
            wins = self.round.right + 1 >= self.terms.goal
            return rules.END_WIN if wins else rules.GUESS_RIGHT, ["won" if wins else "answer", "picture", "points"]
        has_more = len(self.character.looks) < len(self.terms.points)
        return {
            "hello": (self.cause or rules.GREET_NAME, []),
            "name": (self.cause or rules.GREET_NAME, ["greeting"] * (self.phase != AFTER)),
            "leaderboard": (rules.BOARD_TOTALS, ["board"] * any(self.totals.values())),
            "start": (self.cause or rules.QUOTE_PICTURE, ["picture", "answer"]),
            "guess": (rules.GUESS_WRONG, ["wrong"]),
            "more": (rules.MORE_PICTURES, ["picture" if has_more else "no_more"]),
            "next": (rules.NEXT_CHARACTER, ["picture", "answer", "points"]),
            "invalid": (rules.ERROR_DEFINED, ["error", *["close"] * self.invalid.closes]),
        }.get(self.verb, (rules.GAME_AGAIN, ["close"] * self.dialect.quit_closes))

    def _missing(self) -> set[str]:
        reply, parts = self.talk.reply, self._demands()[1]
        greets = "greeting" in parts and self.player.lower() in reading.words(reply).lower()
        has = {"answer": self.named(reply), "close": self.closed, "greeting": greets}
        if reply.outcomes - set(parts):  # the reply has taken another turn
            parts = ["picture"] * bool(reply.outcomes & {"won", "lost"}) + ["points"] * ("won" in reply.outcomes)
        present = {*reply.values, *reply.outcomes}
        return {part for part in parts if not has.get(part, part in present or not self.dialect.maps(part))}

    def expects(self) -> Expectation | None:
        wait, wanted = self.waits[0] if self.waits else "", "to be told that a game is in progress"
        if wait in ("glance", "busy"):
            return Expectation(
                wanted, rules.CLIENT_BUSY if wait == "busy" else None, [SECOND], idle=1 + (wait == "busy")
            )
        if wait == "parts":
            return Expectation("the rest", None, idle=0.05 if self._missing() <= self.withheld else 2, cpu=3)
        if wait != "frame":
            return Expectation("further frames", None, idle=0) if wait else None
        if self.verb in self.withheld or (self.verb == "quit" and not self.dialect.quit_closes):
            return Expectation("an answer that need not come", None, [PLAYER], idle=0.25)
        rule, parts = self._demands()
        tags = ["spent"] * ("answer" in parts and len(self.picks) >= self.terms.deck)
        words = {"hello": "to be asked for a name", "invalid": f"an error, for {self.invalid.title}"}
        return Expectation(words.get(self.verb, f"an answer to {self.verb}"), rule, [PLAYER], tags)

    def hear(self, event: Event, now: float) -> Said:
        wait, silent = self.waits[0] if self.waits else "", event.kind is Kind.SILENCE
        if event.kind is Kind.OUTPUT:
            for reply in (self.talk.reply, self.second.reply, self.printed):
                self.dialect.add_output(reply, event.text.splitlines())
        elif event.kind is Kind.RECEIVE:
            (self.second if event.client == SECOND else self.talk).add_frame(event.text)
        self.closed |= (event.kind, event.client) == (Kind.CLOSED, PLAYER)
        hung_up = self.closed and not self.dialect.each_request and self.verb != "quit" and wait in ("", "frame")
        if wait in ("glance", "busy"):
            self.waits *= not silent and "busy" not in self.second.reply.outcomes
        elif hung_up and self.phase == AFTER:
            self.waits, self.verb = [], ""
            yield self.adrift(rules.GAME_AGAIN, "After the game the connection was closed, so no name could follow.")
        elif wait == "frame" and silent and self.verb not in ("hello", "quit"):
            self.waits, self.verb, self.phase, self.cause = [], "", ADRIFT, self._demands()[0]
        elif wait:
            self.withheld |= {"hello"} if wait == "frame" and silent and not self.cause else set()
            answered = self.verb == "quit" if self.closed else not self.talk.is_cut_short
            if silent or (wait == "frame" and event.client == PLAYER and answered):
                del self.waits[0]
            yield from self._conclude(now) if self.waits in ([], ["parts"]) else ()
        elif self.phase == GAME and "lost" in self.talk.reply.outcomes and not self.verb:
            yield from self.judge(self.talk.reply, set(), now)  # a server may end the game by itself when time is up

    def _conclude(self, now: float) -> Said:
        """Once no more frames can come, only what is printed and the close are still waited for."""
        missing, is_whole = self._missing(), self.dialect.single_replies or self.closed
        if self.talk.has_more():
            self.waits = []
        elif not self.waits or not (missing & {"answer", "close", *self.dialect.output} if is_whole else missing):
            self.waits, self.slip = [], self.talk.slip()
            said = [] if self.slip else list(self.judge(self.talk.reply, missing, now))
            self.withheld |= missing if any(isinstance(each, Objection) for each in said) else set()
            self.verb = self.guess = ""
            yield from said
