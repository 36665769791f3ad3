"""The quote referee on logs, with no server."""

import base64
import json

from tests.zoo.quotes import catalog
from tests.zoo.quotes.server import png
from wirejudge import Action, Event, Kind, Objection
from wirejudge_scenarios.quotes import suite


class Log:
    """A game that has just started, on the picture and the name of character 0."""

    def __init__(self, judge=suite):
        self.referee = judge.model(["60"])
        self.start()

    def start(self, **payload):
        self.reply("name", "menu", message=self.referee.player)
        return self.reply("start", "quote", who=0, **payload)

    def reply(self, request, kind, who=None, picture=None, now=0.0, printed="", **payload):
        """The rule and the tags of each objection."""
        verb, _, text = request.partition(" ")
        for action in (Action("Ann", verb, text), Action("Ann", "send")):
            self.referee.act(action, now)
        self.referee.talk.next_message()
        if (shade := picture or (who is not None and 10 * who + 10)) is not False:
            payload["image"] = {"data": base64.b64encode(png(shade)).decode()}
        events = [Event(Kind.OUTPUT, text=f"ANSWER: Who{who}")] * (who is not None)
        events += [Event(Kind.OUTPUT, text=printed)] * bool(printed)
        events.append(Event(Kind.RECEIVE, "Ann", json.dumps({"header": {"type": kind}, "payload": payload})))
        said = [each for event in events for each in self.referee.hear(event, now)]
        while self.referee.expects():
            said += self.referee.hear(Event(Kind.SILENCE), now)
        return [" ".join([e.rule.id, *sorted(e.symptom - {"wrong"})]) for e in said if isinstance(e, Objection)]


def test_points_are_due_only_when_they_change():
    log = Log()
    assert log.reply("guess nobody", "wrong") == log.reply("more", "quote", picture=11) == []
    assert log.reply("guess Who0", "quote", who=1) == ["points.shown"]
    assert log.reply("guess Who1", "quote", who=2, points=9) == []


def test_a_wrong_number_is_charged_once():
    log = Log()
    assert log.reply("next", "quote", who=1, points=0) == ["points.next"]
    assert log.reply("guess Who1", "quote", who=2, points=5) == []


def test_a_repeat_is_allowed_only_after_a_whole_deck():
    assert Log().reply("next", "quote", who=0, points=-2) == ["next.character repeat"]
    log = Log()
    for made, who in enumerate([1, 2, 3, 4, 5, 6, 6], 1):
        assert log.reply("next", "quote", who=who, points=-2 * made) == []


def test_a_logged_guess_is_not_the_next_answer_once_any_character_may_come():
    log = Log(suite.variant({**suite.settings, **catalog.settings("LogsGuessesAndOneAnswer")}))
    first, *others = log.referee.dialect.characters
    log.referee.picks, log.referee.character.name = [*others, first], first
    assert log.reply(f"guess {first}", "quote", picture=99, printed=f"got {first}", points=5) == []
    assert log.referee.character.name == ""


def test_a_win_that_comes_only_when_time_is_up_still_counts_on_the_board():
    log = Log()
    said = [log.reply(f"guess Who{who}", "quote", who=who + 1, points=5 * who + 5) for who in range(3)]
    assert said == [[], [], ["end.win"]]
    assert log.reply("guess nobody", "won", picture=255, points=15, now=62) == log.reply("name", "menu") == []
    assert log.reply("leaderboard", "leaderboard", entries={log.referee.player: 14}) == ["board.totals"]


def test_points_that_stay_are_charged_to_how_the_last_game_ended():
    left, lost = Log(), Log()
    for log in (left, lost):
        log.reply("next", "quote", who=1, points=-2)
    left.referee.act(Action("Ann", "leave"), 0)
    assert lost.reply("guess nobody", "lost", picture=255, now=62) == []
    assert [left.start(points=-2), lost.start(points=-2)] == [["client.leave leftover"], ["game.again leftover"]]


def test_the_timer_may_count_whole_seconds():
    assert Log().reply("guess nobody", "wrong", now=60.9) == Log().reply("more", "lost", picture=1, now=59.1) == []
    assert Log().reply("guess nobody", "wrong", now=61.1) == Log().reply("more", "lost", now=40) == ["end.timeout"]
