"""What each whole reply must be. Past a mistake the game goes on from what was shown, or on a new connection."""

from collections.abc import Iterator
from dataclasses import replace

from wirejudge import Objection, Rule, Untestable
from wirejudge_clients.quotes import leaderboard
from wirejudge_clients.quotes.dialect import AFTER, GAME, MENU, Reply, abridged, mention
from wirejudge_scenarios.quotes import reading, rules
from wirejudge_scenarios.quotes.model import ADRIFT, AWAY, GREETED, Character, Launch, Round

Said = Iterator[Objection | Rule]
_FREE = "an unknown number"


def fault(rule: Rule, message: str, *tags: str) -> Objection:
    return Objection(rule, message, symptom=frozenset({"wrong", *tags}))


def holds(kept: object, rule: Rule, message: str, *tags: str) -> Objection | Rule:
    return rule if kept else fault(rule, message, *tags)


class Verdicts(Launch):
    def adrift(self, rule: Rule, message: str, *tags: str) -> Objection:
        if self.ran_out and self.phase != GAME:
            raise Untestable("The server has used up its deck, and plays no further game.")
        self.totals |= {self.player: None} if "won" in self.talk.reply.outcomes else {}
        self.phase, self.cause = ADRIFT, rule
        return fault(rule, message, *tags)

    def named(self, reply: Reply) -> str:
        """The last new name that was printed. The old one is an echo, or a logged guess, unless its picture is back."""
        old, playing = self.character, self.phase == GAME
        fresh = [name for name in reply.values.get("answer", ()) if name != old.name or not playing]
        ahead = {*self.printed.values.get("answer", ())} - {old.name}  # it may pick before a game's start
        names = fresh or [*ahead] * (len(ahead) == 1 and not playing) or [old.name] * old.has(reading.look(reply))
        return str(names[-1]) if names else ""

    def judge(self, reply: Reply, missing: set[str], now: float) -> Said:
        game, lost, wrong = self.round, "lost" in reply.outcomes, bool(self.guess) and self.guess not in self.candidates
        may_run_out = len(self.picks) >= self.terms.deck and (self.verb == "next" or self.guess in self.candidates)
        if self.phase != GAME or self.verb == "invalid":
            yield from self._outside_play(reply, missing, now)
        elif "won" in reply.outcomes and game.right >= self.terms.goal:  # overdue, which has been objected to
            game.unshown[rules.END_WIN] = _FREE
            yield from self._end(reply, rules.END_WIN)
        elif lost and now - game.began > max(self.limit / 2, min(0.9 * self.limit, self.limit - 1)):
            yield from self._end(reply, rules.END_TIMEOUT)
        elif self.is_late:
            yield self.adrift(rules.END_TIMEOUT, f"expected the game to be lost, after more than {self.limit:g} s")
        elif lost and not may_run_out:
            rule = rules.GUESS_WRONG if wrong and now < self.limit / 2 else rules.END_TIMEOUT
            yield self.adrift(rule, "the game is lost, though its time has not run out", *["defeat"] * wrong)
        elif self.talk.boasts and "error" in reply.outcomes:  # it need not play on with a cheat
            self.phase = ADRIFT
        elif self.verb == "next":
            game.points, game.unshown[rules.POINTS_NEXT] = game.points - self.terms.penalty, "the penalty for next"
            yield from self._deal(reply, rules.NEXT_CHARACTER)
        else:
            yield from self._guess(reply) if self.verb == "guess" else self._more(reply)

    def _outside_play(self, reply: Reply, missing: set[str], now: float) -> Said:
        refused, request = reply.outcomes & {"error", "wrong"}, self.invalid
        if self.verb == "hello":
            self.turned_away = self.turned_away + 1 if "busy" in reply.outcomes else 0
            self.phase = AWAY if self.turned_away else GREETED
            message = "nobody is playing, so the server is not busy"
            yield fault(self.cause or rules.GREET_NAME, message, "stuck") if self.turned_away > 10 else rules.START_PORT
        elif self.verb == "name" and refused:
            yield self.adrift(self.cause or rules.GREET_NAME, "expected the name to be accepted")
        elif self.verb == "name":
            self.phase = MENU
            yield holds(not missing, rules.GREET_NAME, f"expected a greeting with the name {self.player}", "nameless")
        elif self.verb == "start":
            inherits = self.cause and (rules.GAME_AGAIN if self.cause == rules.GAME_AGAIN else rules.CLIENT_LEAVE)
            self.round = Round(self.asked, now, inherits, self.round.points)
            self.totals.setdefault(self.player, 0)
            self.starts.append(len(self.picks))
            yield from self._deal(reply, self.cause or rules.QUOTE_PICTURE)
        elif self.verb == "leaderboard":
            yield from self._board(reply)
        elif self.verb == "quit" and self.phase == AFTER:
            self.phase, self.cause = ADRIFT, rules.CLIENT_LEAVE
            yield holds(not missing and not refused, rules.GAME_AGAIN, "expected quit to end the visit")
        elif self.verb == "invalid" and "error" not in reply.outcomes and self.dialect.maps("error"):
            yield self.adrift(rules.ERROR_DEFINED, f"expected an error, for {request.title}")
        elif self.verb == "invalid":
            unmet = [each for each in request.expect if not any(map(each.pick, reply.frames))]
            wanted = "a close" if missing else unmet[0] if unmet and len(unmet) == len(request.expect) else ""
            yield holds(not wanted, rules.ERROR_DEFINED, f"expected {wanted}, for {request.title}")
            self.phase, self.cause = (ADRIFT, rules.ERROR_DEFINED) if request.closes else (self.phase, self.cause)

    def _board(self, reply: Reply) -> Said:
        for name, total in self.totals.items():
            shown = leaderboard.total(reply.values.get("board", ()), name)  # one who has not won need not be listed
            self.totals[name], kept = shown or 0, total in (None, shown or 0)
            if self.restarted and not kept:
                raise Untestable("It earns no extra credit, as its totals were gone after a restart.")
            message = f"expected {total} points for {name}, got {'no entry' if shown is None else shown}"
            if total or not kept:
                yield holds(kept, rules.BOARD_RESTART if self.restarted else rules.BOARD_TOTALS, message)

    def _picture(self, reply: Reply) -> Objection | Rule:
        try:
            self.character.told += " " + reading.picture(str(reply.last("picture")))[1]
        except ValueError as error:
            return fault(rules.QUOTE_PICTURE, f"the picture cannot be decoded: {error}")
        return rules.QUOTE_PICTURE

    def _deal(self, reply: Reply, rule: Rule) -> Said:
        """The reply to a start, a next or a right guess shows a new character."""
        old, look, playing = self.character, reading.look(reply), self.phase == GAME
        if not reply.last("picture") or reply.outcomes & {"won", "lost", "error"}:
            objection = self.adrift(rule, "expected the picture of a new character")
            self.ran_out = playing and len(self.picks) >= self.terms.deck  # the round may end with the deck
            yield from [] if self.ran_out else [objection]
            return
        is_marked = "answer" in self.dialect.output
        again = bool(reply.last("answer") and (self.dealt_all or is_marked))
        name = self.named(reply) or old.name * (again and (is_marked or not self.guess))  # else it may be a log
        returned = playing and (old.has(look) or name == old.name != "")
        if not returned or not self.dealt_all:
            yield holds(not returned, rule, f"expected another character than {old.name or 'the last'}", "repeat")
        yield holds(name or again, rules.ANSWER_PRINTED, "the server's output does not name this character")
        self.carries |= len(old.looks) > 1
        self.character = Character(name or self.names.get(look, ""), [look], not returned)
        self.picks.append(name or look)
        self.phase, self.printed, words = GAME, Reply(), Reply() if returned else reply  # it may name the old answer
        yield from (self._picture(reply), *self._secrecy(words), *self._points(reply, due=playing))

    def _secrecy(self, reply: Reply) -> Said:
        character, words = self.character, reading.words(reply)
        is_list = sum(bool(mention(each).search(words)) for each in self.dialect.characters) > 2  # to choose from
        character.told += "" if is_list else words
        if character.name:
            self.names |= dict.fromkeys(filter(None, character.looks), character.name)
            name, told, character.told = mention(character.name), character.told, ""
            place = name.search(abridged(self.talk.frame))
            leak = fault(rules.ANSWER_SECRET, f"this gives the answer away: {character.name}")
            yield replace(leak, column=place.start() if place else 0) if name.search(told) else rules.ANSWER_SECRET

    def _points(self, reply: Reply, *, due: bool = False) -> Said:
        """They are due when they change. Otherwise the client knows them, and only a wrong number is a fault."""
        game, shown, changes = self.round, reply.points, " and ".join(self.round.unshown.values()) or "no change"
        if due and self.dialect.maps("points"):
            yield holds(shown is not None, rules.POINTS_SHOWN, "expected this reply to show the new points")
        message = f"expected the points to be {game.points} ({changes}), got {shown}"
        if shown is None:
            return
        if shown == game.points:
            yield from game.unshown
        elif game.inherits and game.leftover == shown - game.points:
            yield fault(game.inherits, f"{message}, as if the last game's {game.leftover} had stayed", "leftover")
        elif _FREE not in changes:
            yield fault(next(iter(game.unshown), rules.POINTS_GUESS), message, *["carried"] * ("anew" in changes))
        game.points, game.leftover, game.unshown = shown, 0, {}

    def _has_moved_on(self, reply: Reply) -> bool:
        renamed = self.character.name and reply.last("answer") not in (None, self.character.name, self.guess)
        return bool(renamed or reply.outcomes & {"won", "lost"})

    def _guess(self, reply: Reply) -> Said:
        game, character, look, rule = self.round, self.character, reading.look(reply), rules.GUESS_WRONG
        stays = not reply.last("picture") or look in character.looks
        refused = "wrong" in reply.outcomes or (
            stays and not self.dialect.maps("wrong") and self.guess != character.name
        )
        if self.guess in self.candidates and not refused:
            character.name = self.guess
            yield from (*self._secrecy(Reply()), *self._right(reply))
            return
        character.refused.append(self.guess)
        if self.guess == character.name:
            yield fault(rules.GUESS_RIGHT, f"the server printed {self.guess} as the answer, so this guess is right")
        elif not stays or self._has_moved_on(reply):
            yield self.adrift(rule, "a wrong guess should leave the game and its picture as they are")
        else:
            yield holds(refused, rule, "expected to be told that the guess is wrong")
            if reply.points is not None and not game.unshown and not game.leftover:  # it may cost, but not earn
                yield holds(reply.points <= max(game.points, 0), rule, "a wrong guess earns no points")
                game.points = reply.points
            yield from (*self._secrecy(reply), *self._points(reply))

    def _right(self, reply: Reply) -> Said:
        game, character, goal = self.round, self.character, self.terms.goal
        number, award = len(character.looks), self.terms.points[len(character.looks) - 1]
        change = f"{award:+} on picture {number}" + ", counted anew for this character" * self.carries
        game.right, game.points = game.right + 1, game.points + award
        game.unshown[rules.POINTS_GUESS] = change if character.counted else _FREE
        if "won" in reply.outcomes:
            message = f"the game is won after {game.right} of the {goal} right guesses that it takes"
            early = fault(game.inherits or rules.END_WIN, message, "early", *["leftover"] * bool(game.inherits))
            yield from (early if game.right < goal else rules.GUESS_RIGHT, *self._end(reply, rules.END_WIN))
            return
        if game.right >= goal:
            yield fault(rules.END_WIN, f"expected the game to be won, after {game.right} right guesses")
        if game.right < goal or self.named(reply) not in ("", character.name):
            yield from self._deal(reply, rules.GUESS_RIGHT)
        else:  # it has neither won nor dealt, and may yet say so when time is up
            character.refused += self.candidates

    def _end(self, reply: Reply, rule: Rule) -> Said:
        has_own = reply.last("picture") and not self.character.has(look := reading.look(reply))
        if has_own and look and self.endings.setdefault(look, rule) != rule:
            yield fault(rules.END_TIMEOUT, "a win and a loss show the same picture")
        yield holds(has_own, rule, "expected a picture of its own for the end of the game")
        yield from [self._picture(reply)] if has_own else []
        if "won" in reply.outcomes:
            yield from self._points(reply, due=True)
            total = self.totals[self.player] if self.dialect.maps("points") else None
            self.totals[self.player] = None if total is None else total + self.round.points
        self.phase, self.cause = AFTER, rules.GAME_AGAIN

    def _more(self, reply: Reply) -> Said:
        character, look, rule = self.character, reading.look(reply), rules.MORE_PICTURES
        number, told = len(character.looks) + 1, "no_more" in reply.outcomes
        if self._has_moved_on(reply):
            said: Objection | Rule = self.adrift(rule, f"expected the character to stay {character.name}")
        elif number > len(self.terms.points):
            kept = (told or not self.dialect.maps("no_more")) and look in ("", character.looks[-1])
            said = holds(kept, rule, "expected to be told that there are no more pictures, and no other picture")
        elif told or not reply.last("picture"):
            said = fault(rule, f"expected picture {number} of this character", *["carried"] * self.carries)
        else:
            said = holds(not character.has(look), rule, f"picture {number} of this character has been shown before")
            character.looks.append(look)
            yield self._picture(reply)
        character.counted &= said is rule
        yield from (said, *self._secrecy(reply), *self._points(reply)) if self.phase == GAME else [said]
