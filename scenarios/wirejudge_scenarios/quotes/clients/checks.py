"""The checks of the quote game's client."""

import re
from collections.abc import Sequence
from functools import partial

from wirejudge import Suite, Untestable
from wirejudge_scenarios.quotes.clients import rules
from wirejudge_scenarios.quotes.clients.host import Host

_WON, _LOST = r"\b(won|win|winner)\b", r"\b(lost|lose|loser|not|time|late|over)\b|n't"
_BUSY = r"busy|progress|later|wait|another|other player|already|full|refused|closed|lost|error"


def _number(value: int) -> str:
    return rf"[-\N{{MINUS SIGN}}] ?{-value}(?!\d)" if value < 0 else rf"(?<!\d){value}(?!\d)"


def _key(host: Host, action: str) -> str:
    host.need("type", action)
    return rf"(?<!\w){re.escape(''.join(host.dialect.typed[action][:1]))}(?!\w)"


def _expect_points(host: Host, action: str, reply: str, points: int) -> None:
    if not host.has(reply, "points"):
        raise Untestable(f"The dialect has no {{points}} in '{reply}' of [reply].")
    host.act(action, reply, points=points)
    host.expect_words(f"the points, {points}", _number(points))


def _to_last_guess(host: Host) -> None:
    host.to_game()
    for points in 5, 10:
        host.act("guess", "right", points=points)


def add_to(suite: Suite[Host]) -> None:
    @suite.check(rules.CONNECTS, vital=True)
    def connects(host: Host) -> None:
        """The client connects, and sends what the dialect has it send first."""
        host.arrive() if host.greets else host.act("name")

    @suite.check(rules.NAME, stage=1)
    def name(host: Host) -> None:
        """It asks for something, and the name that is typed arrives."""
        host.arrive()
        host.expect_words("a request for the name", r"name|who|user|player|nick|[?:>] *$", ever=True)
        host.is_strict = True
        host.act("name", name="Annabel")

    @suite.check(rules.MENU, stage=2, unless=(rules.NAME,))
    def choice(host: Host) -> None:
        """After the name it has offered both, by a word or by what to type, and the start arrives."""
        host.to_menu()
        board, game = f"leader|board|scores|rank|{_key(host, 'leaderboard')}", f"start|begin|{_key(host, 'start')}"
        host.expect_words("the choice of the leaderboard or a game", board, rf"\bplay\b|{game}", ever=True)
        host.is_strict = True
        host.act("start")

    _add_requests(suite)
    _add_sights(suite)
    _add_troubles(suite)


def _add_requests(suite: Suite[Host]) -> None:
    check = partial(suite.check, stage=3, unless=(rules.NAME, rules.MENU))

    def passes_on(host: Host, action: str, reply: str = "") -> None:
        host.to_game()
        host.is_strict = True
        host.act(action, reply)

    @check(rules.GUESS)
    def guess(host: Host) -> None:
        """A guess of three words arrives."""
        passes_on(host, "guess", "right")

    @check(rules.MORE)
    def more(host: Host) -> None:
        """More arrives as the dialect has it."""
        passes_on(host, "more")

    @check(rules.NEXT)
    def test_next(host: Host) -> None:
        """Next arrives as the dialect has it."""
        passes_on(host, "next")

    @check(rules.QUIT, stage=5, unless=(rules.NAME, rules.MENU, rules.GUESS, rules.RESULT))
    def test_quit(host: Host) -> None:
        """Quit arrives after a game."""
        _to_last_guess(host)
        host.act("guess", "won")
        host.is_strict = True
        host.act("quit")


def _add_sights(suite: Suite[Host]) -> None:
    start = rules.NAME, rules.MENU
    check = partial(suite.check, stage=4, unless=(*start, rules.GUESS))

    @check(rules.BOARD, unless=(rules.NAME,))
    def leaderboard(host: Host) -> None:
        """A name on the leaderboard is shown, and so is its total."""
        if not host.has("leaderboard", "leader") or not host.has("leaderboard", "total"):
            raise Untestable("The dialect has no 'leaderboard' in [reply] with {leader} and {total}.")
        host.to_menu()
        host.is_strict = True
        host.act("leaderboard")
        host.expect_words("Zebediah's total of 864", "Zebediah", _number(864))

    @check(rules.POINTS)
    def after_a_guess(host: Host) -> None:
        """The server's points are shown after each right guess."""
        host.to_game()
        for points in 164, 169:
            _expect_points(host, "guess", "right", points)

    @check(rules.POINTS, optional=True, unless=(*start, rules.NEXT))
    def below_zero(host: Host) -> None:
        """Points below zero are shown after next."""
        host.to_game()
        _expect_points(host, "next", "next", -73)

    @check(rules.POINTS, stage=5, optional=True, unless=(*start, rules.GUESS, rules.RESULT))
    def at_the_end(host: Host) -> None:
        """The points are shown at the end of a game."""
        _to_last_guess(host)
        _expect_points(host, "guess", "won", 183)

    @check(rules.WRONG)
    def wrong(host: Host) -> None:
        """A wrong guess brings other words than a right one did."""
        host.to_game()
        host.act("guess", "right", points=5)
        host.act("guess", "wrong")
        host.expect_news("that the guess is wrong, in other words than after the right one")

    @check(rules.NO_MORE, unless=(*start, rules.MORE))
    def no_more(host: Host) -> None:
        """The end of the pictures brings other words than a picture did."""
        host.to_game()
        for reply in "more", "more", "more", "no_more":
            host.act("more", reply)
        host.expect_news("that there are no more pictures, in other words than before")

    def result(host: Host, outcome: str, own: str, other: str) -> None:
        _to_last_guess(host)
        host.act("guess", outcome)
        host.expect_news(f"that the game is {outcome}")
        text = "\n".join(line for line in host.terminal.lines if line not in host.earlier).lower()
        if re.search(other, text) and not re.search(own, text):
            raise host.terminal.fault(f"The game is {outcome}, but the screen says the opposite.")

    @check(rules.RESULT)
    def won(host: Host) -> None:
        """A win brings new words, which are not those of a loss."""
        result(host, "won", _WON + "|congrat", r"\byou (lost|lose)\b")

    @check(rules.RESULT)
    def lost(host: Host) -> None:
        """A loss brings new words, which are not those of a win."""
        result(host, "lost", _LOST, r"\byou (won|win)\b")


def _add_troubles(suite: Suite[Host]) -> None:
    check = partial(suite.check, stage=4, unless=(rules.NAME, rules.MENU, rules.GUESS))

    @check(rules.ERROR)
    def error(host: Host) -> None:
        """A guess is refused, and the next one is passed on."""
        host.to_game()
        host.act("guess", "right", points=5)
        host.act("guess", "error")
        host.expect_news("that the server has refused the guess")
        host.act("guess", "right", points=10)

    @check(rules.INPUT, stage=5, unless=(rules.NAME, rules.MENU, rules.ERROR))
    def bad_choices(host: Host) -> None:
        """A word, an empty line and a number that are not on the menu are typed, and then a game starts."""
        host.to_menu()
        for text in "xyzzy?", "", "99":
            host.type(text)
            host.refuse_if_sent()
            if text:
                host.terminal.expect("a message", lambda lines: "".join(lines).strip())
            host.expect_no_trace()
        host.act("start")

    @check(rules.BUSY, unless=(rules.NAME,))
    def busy(host: Host) -> None:
        """The server says that it is busy, and closes. The client says so, or says something and ends."""

        def has_told(lines: Sequence[str]) -> bool:
            text = "\n".join(line for line in lines if line not in host.earlier).strip()
            return bool(re.search(_BUSY, text, re.IGNORECASE) or (text and host.has_ended))

        host.need("reply", "busy")
        host.arrive("busy")
        if not host.greets:
            host.act("name", "busy")
        elif not host.dialect.each_request:
            host.server.leave()
        if not host.terminal.wait(lambda: has_told(host.terminal.lines), briefly=True) and not host.has_ended:
            host.terminal.type("Ann", seen=False)  # it may read the greeting only after the name
        host.terminal.expect("that the server is busy", has_told)
        host.expect_no_trace()

    def cut_off(host: Host, *, reset: bool) -> None:
        host.to_game()
        host.act("guess", "right", points=5)
        host.ask("guess")
        host.take()
        host.server.reset() if reset else host.server.leave()
        host.expect_news("that the connection is lost")

    @check(rules.LOST)
    def closed(host: Host) -> None:
        """The server closes the connection instead of answering a guess."""
        cut_off(host, reset=False)

    @check(rules.LOST)
    def reset(host: Host) -> None:
        """The connection is reset instead."""
        cut_off(host, reset=True)
