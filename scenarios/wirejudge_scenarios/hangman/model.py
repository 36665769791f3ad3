"""What a Hangman server may do. It shares no code with the reference server, so that one mistake cannot sit in both."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import NamedTuple

from wirejudge import Action, Field, Form, Message, OneOf, Outcome, Rule
from wirejudge_scenarios.hangman import rules

LETTER = Field("letter", wording="the letter {}".format)
MASK = Field("mask", r"[a-z-]+", "the mask {}".format, distinct=True, blanks="-_*.?#", rule=rules.GUESS_RIGHT)
_LEFT = {"1": "1 try left"}
TRIES = Field("tries", r"-?\d{1,12}", lambda n: _LEFT.get(n, f"{n} tries left"), distinct=True, rule=rules.GUESS_WRONG)
NAME = Field("name", wording="the name {}".format)
STATUS = Form("status", (replace(MASK, rule=None), replace(TRIES, rule=None)), key=replace(MASK, rule=None))
BROADCAST = Form("broadcast", (LETTER, MASK, TRIES, NAME), key=MASK, rule=rules.SHARE_BROADCAST)

PLAIN_NAMES = ("Ann", "Bob", "Cat", "Dan", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim", "Lee")
ROOM = 4
"""The tries and hidden letters that a game keeps to spare while it is not meant to end."""
_DOUBTFUL_GUESSES = 8
_LINE = re.compile(r"(?:([^ ]) +)?([A-Za-z_*.?-]+) +(-?\d{1,12})(?(1) +([^ ]+))", re.ASCII)


def is_letter(line: str) -> bool:
    return len(line) == 1 and line in ascii_lowercase


def is_name(line: str) -> bool:
    return line.isascii() and line.isalpha()


def is_message(line: str) -> bool:
    """Whether a line is meant as a status or a broadcast. Prose can have as many fields: "Players 2"."""
    text = line.rstrip("\r").strip(" ")
    found = _LINE.fullmatch(text) if text.isprintable() else None
    return bool(found and (re.search(r"[-_*]|^[.?]", found[2]) or found[2].islower()))


class Seat(NamedTuple):
    client: str
    name: str | None = None
    stray: bool = False
    """It has done something to which servers may react in many ways."""

    def accepts(self, line: str) -> bool:
        return not self.stray and (is_letter if self.name else is_name)(line)


@dataclass(frozen=True)
class State:
    word: str
    """Empty if it is not known. In live play, a question mark stands for each letter that has not been seen."""
    mask: str
    tries: int
    over: bool = False
    guessed: frozenset[str] = frozenset()
    seats: tuple[Seat, ...] = ()
    arrivals: int = 0
    lawless: bool = False
    """Invalid input has been sent."""
    doubts: tuple[int, ...] = ()
    """For each recent invalid line, for how many more guesses its effect may show without a line of its own."""
    name_is_taken: bool = False
    """In live play: a stranger may have the name that comes next, and the server may say so."""
    # No line shows these two, so states that differ only in them are one state to the monitor.
    turns: int = field(default=0, compare=False)
    names: frozenset[str] = field(default=frozenset(), compare=False)
    """All that have been given, in lower case."""

    def __str__(self) -> str:
        return f"{self.mask} {self.tries}"

    @property
    def won(self) -> bool:
        return "-" not in self.mask

    @property
    def players(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.name and not seat.stray]

    @property
    def hidden(self) -> list[str]:
        """The right letters that nobody has guessed, in the word's order."""
        return [letter for letter in dict.fromkeys(self.word) if letter not in self.guessed]

    @property
    def unused(self) -> list[str]:
        """The wrong letters that nobody has guessed."""
        return [letter for letter in ascii_lowercase if letter not in self.word and letter not in self.guessed]

    @property
    def doubt(self) -> int:
        """How many guesses may have been played unseen. One invalid line, such as 'a b', can hold two."""
        return 2 * len(self.doubts)

    @property
    def has_room(self) -> bool:
        return min(self.tries, len(self.hidden)) >= ROOM

    def seat(self, client: str) -> Seat:
        return next((seat for seat in self.seats if seat.client == client), Seat(client))

    def seating(self, changed: Seat) -> "State":
        return replace(self, seats=tuple(changed if seat.client == changed.client else seat for seat in self.seats))

    def showing(self, mask: str) -> "State":
        """With the word's unknown letters filled in from a mask."""
        places = zip(self.word, mask.ljust(len(self.word)), strict=False)
        return replace(self, word="".join(new if old == "?" and is_letter(new) else old for old, new in places))

    def spare_letters(self, *, right_first: bool) -> list[str]:
        """Guesses that do not end the game: new ones that leave room, then repeats, then the rest."""
        new = [self.hidden * (len(self.hidden) > ROOM), self.unused * (self.tries > ROOM)]
        old = [letter for letter in sorted(self.guessed) if letter in self.word or self.tries > ROOM]
        last = self.hidden[1:] + self.unused * (self.tries > 1)
        return list(dict.fromkeys([*new[not right_first], *new[right_first], *old, *last]))

    def shown(self) -> tuple[str | OneOf, str | OneOf]:
        """The mask and the tries, as far as they are certain."""
        if not self.word:
            return OneOf(re.compile(MASK.shape), self.mask), OneOf(re.compile(TRIES.shape), str(self.tries))
        mask: str | OneOf = self.mask
        if len(self.mask) != len(self.word):  # the server has got the length wrong, so places mean nothing
            mask = OneOf(re.compile(MASK.shape), self.mask)
        elif self.doubt:
            mask = OneOf(re.compile("".join(f"[{a}{b}]" for a, b in zip(self.word, self.mask, strict=True))), self.mask)
        counts = "|".join(str(self.tries - lost) for lost in range(self.doubt + 1))
        return mask, OneOf(re.compile(counts), str(self.tries)) if self.doubt else str(self.tries)


def _endings(
    state: State, rule: Rule, sends: Mapping[str, list[Message]], features: set[str]
) -> Iterator[Outcome[State]]:
    """There are two only if a wrong mask has made it unclear whether the server takes the word for found."""
    wins = [state.won, not state.hidden] if state.word else [state.won]
    for over in dict.fromkeys(won or state.tries <= 0 for won in wins):
        closes = [seat.client for seat in state.seats] * over
        yield Outcome(
            state if over == state.over else replace(state, over=over),
            rule,
            sends,
            closes,
            over,
            features | ({"final"} if over else set()),
        )


def _believing(state: State, letter: str, mask: str) -> State:
    """With a letter where this mask has it, if it is new."""
    return state if letter in state.mask else state.showing("".join(letter if a == letter else "-" for a in mask))


def _caught_up(state: State, mask: str, tries: int) -> State:
    """Of the states that unseen guesses can lead to, the one that is closest to this mask and these tries."""
    if not re.fullmatch("[a-z?]+", state.word):
        state = replace(state, word="?" * len(mask), mask="-" * len(mask), tries=tries)
    state, seen = state.showing(mask), frozenset(filter(is_letter, mask + state.mask))
    found = "".join(letter if letter in seen else "-" for letter in state.word)
    return replace(state, mask=found, tries=min(tries, state.tries), guessed=state.guessed | seen)


@dataclass(frozen=True)
class Hangman:
    unique_names: bool = False
    verbs = ("connect", "leave", "reset", "half-close")

    def start(self, args: Sequence[str]) -> State:
        return State(args[0], "-" * len(args[0]), int(args[1])) if args else State("", "-", 1)

    def step(self, state: State, action: Action) -> Iterator[Outcome[State]]:
        client, text, seat = action.client, action.text, state.seat(action.client)
        if action.verb == "connect":
            state = replace(state, seats=(*state.seats, seat), arrivals=state.arrivals + 1)
            crowd = [f"crowd-of-{size}" for size in (5, 10, 20, 40) if state.arrivals >= size]
            yield Outcome(state, rules.JOIN_STATUS, features=crowd, commutes=True)
        elif action.verb != "send":
            rest = replace(state, seats=tuple(each for each in state.seats if each != seat))
            state = state.seating(seat._replace(stray=True)) if action.verb == "half-close" else rest
            yield Outcome(state, rules.LEAVE_ANY_TIME, features=["leave"], commutes=True)
        elif state.over:  # closing with this unread is a reset, which may swallow the sender's own last line
            yield Outcome(state, rules.END_FINAL_LINE, features=["surplus"], frees=[client], commutes=True)
        elif not seat.accepts(text):
            played = {letter for letter in text.lower() if is_letter(letter) and letter not in state.word}
            state = replace(state, guessed=state.guessed | played, doubts=(*state.doubts, _DOUBTFUL_GUESSES))
            state = replace(state.seating(seat._replace(stray=True)), lawless=True)
            yield Outcome(state, rules.INPUT_INVALID, features=["invalid"], frees=[client], commutes=True)
        elif seat.name:
            yield from self._guess(state, seat.name, text)
        elif state.name_is_taken:
            yield Outcome(replace(state, name_is_taken=False), rules.JOIN_NAMES, {client: ["..."]})
        else:
            yield self._join(state, seat._replace(name=text), text)

    def _join(self, state: State, seat: Seat, name: str) -> Outcome[State]:
        features = {
            "late": state.turns,
            "company": state.players,
            "namesake": name.lower() in state.names,
            "odd-name": not re.fullmatch("[A-Z][a-z]{2,7}", name),
        }
        after = replace(state.seating(seat), names=state.names | {name.lower()})
        sends = {seat.client: [STATUS(*state.shown())]}
        return Outcome(after, rules.JOIN_STATUS, sends, features=[*filter(features.get, features)], private=True)

    def _guess(self, state: State, name: str, letter: str) -> Iterator[Outcome[State]]:
        right, players = letter in state.word or not state.word, state.players
        features = {"repeat": letter in state.guessed, "company": players[1:], "long": state.turns >= 60}
        mask = "".join(
            [a if a == letter else b for a, b in zip(state.word.ljust(len(state.mask)), state.mask, strict=False)]
        )
        state = replace(
            state, mask=mask, tries=state.tries - (not right), guessed=state.guessed | {letter}, turns=state.turns + 1
        )
        line = BROADCAST(letter, *state.shown(), name)
        if state.doubts:
            state = replace(state, doubts=tuple(left - 1 for left in state.doubts if left > 1))
        sends = {seat.client: [line] for seat in players}
        rule = rules.GUESS_RIGHT if right else rules.GUESS_WRONG
        return _endings(state, rule, sends, {tag for tag, has in features.items() if has})

    def resync(self, state: State, shown: Mapping[str, str]) -> Iterator[Outcome[State]]:
        state = replace(state, mask=shown["mask"], tries=int(shown["tries"]))
        if state.doubt:
            state = replace(state, guessed=state.guessed | set(filter(is_letter, state.mask)))
        rule = rules.JOIN_STATUS
        return _endings(state, rule, {}, set()) if "letter" in shown else iter([Outcome(state, rule)])

    def unasked(self, state: State, client: str, text: str) -> Iterator[State]:
        """After invalid input: any text, and lines for whatever the server played in its place."""
        *fields, name = text.split() or [""]
        strays = {seat.name for seat in state.seats if seat.stray}
        lawful = {seat.name for seat in state.players} - strays
        if not state.lawless or (len(fields) == 3 and is_letter(fields[0]) and name in lawful):
            return
        found = re.search(rf"(?<!\S)([a-z-]{{{len(state.mask)}}}) +(\d{{1,12}})\b", text)
        places = zip(state.mask, found[1] if found else "", strict=False)
        if found and int(found[2]) <= state.tries and all(old in ("-", new) for old, new in places):
            letters = set(filter(is_letter, [*found[1], *fields[:1]]))
            state = replace(state, mask=found[1], tries=int(found[2]), guessed=state.guessed | letters)
        yield state

    def unseen(
        self, state: State, client: str, text: str, unanswered: Sequence[Action]
    ) -> Iterator[tuple[State, list[Action]]]:
        """A stranger may have any name and send anything. Without the word, a server is believed about new letters."""
        found, own = _LINE.fullmatch(text.strip()) if is_message(text) else None, state.seat(client).name
        state = replace(state.showing(state.mask), lawless=False, name_is_taken=False)
        awaited = [each.text for each in unanswered[:1]]
        letter, mask, tries, name = found.groups() if found else ("", "", "", "")
        if not own and found:
            yield _caught_up(state, mask, int(tries)), []
        elif not own:
            yield from ((replace(state, name_is_taken=taken), []) for taken in (False, True))
        elif letter and is_letter(letter):
            state = _believing(state, letter, mask)
            stranger, is_known = Seat(f"({name})", name), any(seat.name == name for seat in state.seats)
            if awaited == [letter] and (name == own or (own.lower().startswith(name.lower()) and not is_known)):
                yield state, []
            else:
                seats = (*(seat for seat in state.seats if seat != stranger), stranger)
                yield replace(state, seats=seats), [Action(stranger.client, "send", letter)]
        else:  # an odd layout, or the echo of a stranger's invalid guess or name, with any text or none in its field
            is_reply = text.split()[:1] + text.split()[3:4] == [*awaited, own]
            if not is_reply and re.search(r" [a-z-]+ +\d+ ", text):
                state = replace(state, lawless=True)
            elif awaited and (odd := re.search(r"[a-z]*-[a-z-]*", text)):
                state = _believing(state, awaited[0], odd[0])
            yield state, []

    def role(self, state: State, client: str) -> list[str]:
        return [] if state.seat(client).name else ["unnamed"]

    def allows(self, state: State, action: Action) -> bool:
        seat, racing = state.seat(action.client), "concurrent" in action.features
        is_player, has_witness = seat in state.players, any(each != seat for each in state.players)
        if state.over:
            return action.verb == "guess" and "joined" in action.features and is_player and has_witness
        match action.verb:
            case "join":
                taken = self.unique_names and action.text.lower() in state.names
                return not (seat.name or seat.stray or taken) and (seat in state.seats or not racing)
            case "guess":
                return is_player and not (racing and (state.tries < ROOM or state.hidden == [action.text]))
            case "invalid":
                return has_witness and state.has_room and not seat.accepts(action.text)
            case "begin" if not seat.name:
                return self.allows(state, replace(action, verb="join"))
        # Half a line, or last words, may be played as a guess. Someone must be there to see for sure whether it was.
        return not (action.text and seat.name) or (is_player and state.has_room and has_witness and not state.doubt)

    def alternatives(self, state: State, action: Action) -> Iterator[Action]:
        if action.verb == "join":
            names = (name + tail for tail in ("", *ascii_lowercase) for name in PLAIN_NAMES)
            yield replace(action, text=next(name for name in names if name.lower() not in state.names))
        elif action.verb == "guess" and state.players:
            if state.seat(action.client) not in state.players:
                action = replace(action, client=state.players[0].client)
                yield action
            yield from (
                replace(action, text=each) for each in state.spare_letters(right_first=action.text in state.word)
            )
