"""The checks of a Hangman client."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from wirejudge import Rule, Suite
from wirejudge_scenarios.hangman.clients import rules
from wirejudge_scenarios.hangman.clients.host import Host, Line
from wirejudge_scenarios.hangman.clients.sights import Sight


def add_to(suite: Suite[Host]) -> None:
    @suite.check(rules.CONNECTS, vital=True)
    def connects(host: Host) -> None:
        """The client connects, at the latest when it has been given a name."""
        host.arrive()

    _add_plain(suite)
    _add_for_field(suite, "mask", rules.SHOW_MASK)
    _add_for_field(suite, "tries", rules.SHOW_TRIES)
    _add_later(suite)


def _add_plain(suite: Suite[Host]) -> None:
    @suite.check(rules.SEND_NAME, stage=1)
    def name(host: Host) -> None:
        """A long name in both cases arrives as it was typed."""
        host.arrive("McAllisterOfTheNorth")
        host.expect_sent("McAllisterOfTheNorth")

    @suite.check(rules.SEND_GUESS, stage=1)
    def guesses(host: Host) -> None:
        """Right, wrong and repeated guesses arrive, from a to z."""
        host.join()
        for letter in "azzqaxy":
            host.terminal.type(letter)
            host.expect_sent(letter)
            host.send(host.play(letter))

    @suite.check(rules.SEND_LINES, stage=1)
    def name_ends(host: Host) -> None:
        """The name is one line."""
        host.arrive()
        host.expect_one_line()

    @suite.check(rules.SEND_LINES, stage=1)
    def guess_ends(host: Host) -> None:
        """A guess is one line."""
        host.join()
        host.terminal.type("a")
        host.expect_one_line()

    @suite.check(rules.SHOW_MASK, stage=1)
    def masks(host: Host) -> None:
        """The mask of a long word is shown after right and wrong guesses."""
        host.join("antidisestablishmentarianism", "d")
        for letter in "mzs":
            host.expect(host.send(host.guess(letter)).mask)

    @suite.check(rules.SHOW_TRIES, stage=1)
    def tries(host: Host) -> None:
        """The tries are shown after right, wrong and repeated guesses."""
        host.join(tries=12)
        for letter in "zaxxy":
            host.expect(host.send(host.guess(letter)).tries)


def _add_for_field(suite: Suite[Host], field: str, rule: Rule) -> None:
    """These look for one field, the mask or the tries. A client that shows it wrongly is judged by the other."""
    sight: Callable[[Line], Sight] = attrgetter(field)
    check = partial(suite.check, stage=2, optional=True, unless=(rule,))

    def named(function: Callable[[Host], None]) -> Callable[[Host], None]:
        function.__name__ += f"_{field}"
        return function

    @check(rules.SHOW_STATUS)
    @named
    def status(host: Host) -> None:
        """The answer to the name is shown before any guess."""
        host.expect(sight(host.join()), nudging=False)

    @check(rules.SHOW_OTHERS)
    @named
    def others(host: Host) -> None:
        """Two others guess, and nothing is typed."""
        host.join()
        host.idle()
        for letter, name in ("k", "Bob"), ("x", "Cecilia"), ("r", "Bob"):
            host.expect(sight(host.send(host.play(letter, name))), nudging=False)

    @check(rules.STREAM_FRAMING)
    @named
    def split(host: Host) -> None:
        """Lines come in pieces, which end within the mask and within the tries."""
        host.join()
        for letter, cut in ("k", 5), ("x", 15):
            line = host.guess(letter)
            host.server.write(line.text[:cut].encode())
            host.terminal.wait(lambda: False, briefly=True)
            host.server.write(f"{line.text[cut:]}\n".encode())
            host.expect(sight(line))

    @check(rules.STREAM_FRAMING, stage=3, unless=(rule, rules.SHOW_OTHERS))
    @named
    def joined(host: Host) -> None:
        """Four lines come in one write. A screen that is redrawn need show only the last."""
        host.join()
        host.terminal.settle()
        lines = [host.play(letter, "Bob") for letter in "kxrz"]
        host.server.write("".join(f"{line.text}\n" for line in lines).encode())
        host.expect(sight(lines[-1]), nudging=False)
        for line in () if host.terminal.redraws else lines[:-1]:
            host.expect(sight(line), nudging=False)

    @check(rules.STREAM_FRAMING, stage=3, unless=(rule, rules.SHOW_STATUS))
    @named
    def crlf(host: Host) -> None:
        """Lines end in CRLF."""
        host.join(end="\r\n")
        host.expect(sight(host.send(host.guess("z"), "\r\n")))


def _add_later(suite: Suite[Host]) -> None:
    """Those with `idle` type nothing while they wait. A client that then shows nothing has lost show.others."""
    idle = partial(suite.check, stage=3, optional=True, unless=(rules.SHOW_OTHERS,))

    @suite.check(rules.SHOW_GUESSER, stage=3)
    def own_guess(host: Host) -> None:
        """The user's own guess has their name, or "you"."""
        host.join()
        host.expect(host.send(host.guess("a")).guesser)

    @idle(rules.SHOW_GUESSER)
    def others_names(host: Host) -> None:
        """Others' guesses have their whole names."""
        host.join()
        for letter, name in ("k", "Bob"), ("x", "Maximiliana"):
            host.terminal.settle()
            host.expect(host.send(host.play(letter, name)).guesser)

    @suite.check(rules.SHOW_LAST, stage=3, optional=True, unless=(rules.SHOW_MASK,))
    def winning_line(host: Host) -> None:
        """The line that wins is followed at once by the close. The whole word is shown."""
        host.join("lumber", "lumbe")
        line = host.send(host.guess("r"))
        host.server.leave()
        host.expect(line.mask)

    @suite.check(rules.SHOW_LAST, stage=3, optional=True, unless=(rules.SHOW_TRIES,))
    def losing_line(host: Host) -> None:
        """The line that loses is followed at once by the close. Its mask or its tries are shown."""
        host.join(tries=1)
        host.terminal.wait(lambda: host.terminal.lines, briefly=True)
        line = host.send(host.guess("x"))
        host.server.leave()
        host.expect(Sight("that line's mask or tries", lambda text: line.mask.is_in(text) or line.tries.is_in(text)))

    @suite.check(rules.END_EXITS, stage=3)
    def after_a_win(host: Host) -> None:
        """The server closes after the user has won. The client ends, at the latest when more is typed."""
        host.join("lumber", "lumbe")
        host.send(host.guess("r"))
        host.server.leave()
        host.nudge_until()
        host.terminal.expect_exit()

    @idle(rules.END_EXITS)
    def after_a_loss(host: Host) -> None:
        """Another player uses the last try, and nothing is typed."""
        host.join(tries=1)
        host.idle()
        host.send(host.play("x", "Bob"))
        host.server.leave()
        host.terminal.expect_exit()

    @idle(rules.END_EXITS)
    def in_mid_game(host: Host) -> None:
        """The server closes in the middle of the game, and nothing is typed."""
        host.join()
        host.idle()
        host.server.leave()
        host.terminal.expect_exit()
