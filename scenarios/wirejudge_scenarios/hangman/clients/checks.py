"""The checks of a Hangman client."""

from functools import partial

from wirejudge import Suite
from wirejudge_scenarios.hangman.clients import rules
from wirejudge_scenarios.hangman.clients.host import Host


def add_to(suite: Suite[Host]) -> None:
    @suite.check(rules.CONNECTS, vital=True)
    def connects(host: Host) -> None:
        """The client connects, at the latest when it has been given a name."""
        host.arrive()

    _add_plain(suite)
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

    @suite.check(rules.SHOW_OTHERS, stage=2, unless=(rules.SHOW_MASK, rules.SHOW_TRIES))
    def others(host: Host) -> None:
        """Two others guess, and nothing is typed."""
        host.join()
        host.learn()
        for letter, name in ("k", "Bob"), ("x", "Cecilia"), ("r", "Bob"):
            host.expect(*host.sights(host.send(host.play(letter, name))), nudging=False)

    @suite.check(rules.SHOW_STATUS, stage=2, unless=(rules.SHOW_MASK, rules.SHOW_TRIES))
    def status(host: Host) -> None:
        """The mask and the tries are shown before any guess."""
        line, terminal = host.join(), host.terminal
        terminal.wait(lambda: all(each.is_on(terminal.lines) for each in host.sights(line)))
        missing = [each for each in host.sights(line) if not each.is_on(terminal.lines)]
        if missing:
            host.learn()
        for sight in (each for each in host.sights(line) if each in missing):
            raise terminal.fault(f"The screen did not show {sight} when it came in answer to the name.")


def _add_later(suite: Suite[Host]) -> None:
    """Those with `idle` type nothing while they wait. A client that then shows nothing has lost show.others."""
    shown = rules.SHOW_MASK, rules.SHOW_TRIES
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

    @suite.check(rules.SHOW_LAST, stage=3, unless=shown)
    def winning_line(host: Host) -> None:
        """The line that wins is followed at once by the close."""
        host.join("lumber", "lumbe")
        host.learn()
        line = host.send(host.guess("r"))
        host.server.leave()
        host.expect(host.sights(line)[0])

    @suite.check(rules.STREAM_FRAMING, stage=3, unless=shown)
    def split(host: Host) -> None:
        """A line comes in pieces, which end within the mask and within the tries."""
        host.join()
        host.learn()
        for letter, cut in ("k", 5), ("x", 15):
            line = host.guess(letter)
            host.server.trickle([line.text[:cut].encode()])
            host.terminal.wait(lambda: False, briefly=True)
            host.server.write(f"{line.text[cut:]}\n".encode())
            host.expect(*host.sights(line))

    @idle(rules.STREAM_FRAMING)
    def joined(host: Host) -> None:
        """Three lines come in one write. A screen that is redrawn need show only the last."""
        host.join()
        host.learn()
        lines = [host.play("k", "Bob"), host.play("x", "Cecilia"), host.play("r", "Bob")]
        host.server.write("".join(f"{line.text}\n" for line in lines).encode())
        host.expect(*host.sights(lines[-1]), nudging=False)
        if not host.terminal.redraws:
            host.expect(*host.sights(*lines), nudging=False)

    @suite.check(rules.STREAM_FRAMING, stage=3, optional=True, unless=(*shown, rules.SHOW_STATUS))
    def crlf(host: Host) -> None:
        """Lines end in CRLF."""
        host.join(end="\r\n")
        host.expect(*host.sights(host.send(host.guess("z"), "\r\n")))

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
        host.terminal.settle()
        host.send(host.play("x", "Bob"))
        host.server.leave()
        host.terminal.expect_exit()

    @idle(rules.END_EXITS)
    def in_mid_game(host: Host) -> None:
        """The server closes in the middle of the game, and nothing is typed."""
        host.join()
        host.terminal.settle()
        host.server.leave()
        host.terminal.expect_exit()
