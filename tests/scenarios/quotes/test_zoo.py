"""The quote suite against servers whose faults are known. WIREJUDGE_WHOLE_ZOO=1 judges each of them in full."""

import os

import pytest

from tests.judging import judge, play
from tests.zoo.quotes import catalog
from wirejudge_scenarios.quotes import suite

WHOLE = bool(os.environ.get("WIREJUDGE_WHOLE_ZOO"))
SINGLES = ["NeverListens", "PrintsNoAnswer", "RefusesRightGuess", "MovesOnWhenWrong", "MoreWrapsAround", "NextStays"]
MIXED = [
    "NamelessGreeting+LastPictureIsText+LeaksInPath+NextIsFree+FourthEarnsTwo+NoWinnerPicture",
    "TimerNotReset+TotalOverwritten+SilentlyTurnsAway+KeepsCutFrame+DiesOnBadJson+QuitStays+LeaksInMetadata"
    "+WinHidesPoints",
    "TrustsTheClientsPoints+LoserSeesTheWinnerPicture+TakesAnyPartOfTheName+PicksAtRandom",
]
CORRECT = [
    "EchoesGuesses+CaseMatters+EndsWithTheDeck+ListsOnlyWinners+EncodesAfresh+ForgetsBoard"
    "+HidesUnchangedPoints+BoardPrompt+Ticket+AgainByAnotherMessage+RefusesFalsePoints+EndsFramesWithNul",
    "OtherNumbers+RepeatsLastPicture+NamesTheOldAnswer+Captions+ListsAtTheName+PicksAhead+FieldsNamedLikeCharacters"
    "+OnlyTheOwnName+AnyOldCharacter+WrongGuessCosts",
]


def with_verdict(result, *verdicts):
    return {rule.id for rule in result.rules if rule.verdict in verdicts}


def rules_of(names):
    return {catalog.FAULTY[name].rule for name in names.split("+")}


def test_the_slice_covers_every_rule_that_can_be_failed():
    assert rules_of("+".join(SINGLES + MIXED)) == {rule.id for rule in suite.rules} - {"board.restart"}


@pytest.mark.parametrize("name", CORRECT + ["Plain", *catalog.UNUSUAL] * WHOLE)
def test_other_readings_of_the_rules_are_no_failure(name):
    server = catalog.server(name)
    result = judge(catalog.command(name), "quotes", settings=catalog.settings(name))
    assert result.faults() == []
    assert {rule.id: rule.verdict for rule in result.rules if rule.verdict != "pass"} == dict.fromkeys(
        server.skipped, "skipped"
    )
    assert (result.exit_status, result.notes) == (0, ())
    assert result.launches <= 18


@pytest.mark.parametrize("names", MIXED + list(catalog.FAULTY) * WHOLE)
def test_each_fault_costs_its_own_rule(names):
    result = judge(catalog.command(names), "quotes", settings=catalog.settings(names))
    assert with_verdict(result, "fail", "error") == rules_of(names)


@pytest.mark.parametrize("name", SINGLES if WHOLE else SINGLES[:3])
def test_a_failure_replays_from_its_transcript(name):
    rule, command = catalog.FAULTY[name].rule, catalog.command(name)
    first = next(check.id for check in suite.checks if check.rule and check.rule.id == rule)
    result = judge(command, "quotes", selected=frozenset([first]))
    assert with_verdict(result, "fail", "error") == {rule}
    transcript = f"rule: {rule}\n{result.faults()[0][1].transcript}"
    assert play(command, transcript, protocol="quotes").exit_status == 1
    assert play(catalog.command("Plain"), transcript, protocol="quotes").exit_status == 0


def test_a_leak_is_pointed_out():
    first = next(check.id for check in suite.checks if check.id.startswith("answer.secret/"))
    _, finding = judge(catalog.command("LeaksInPath"), "quotes", selected=frozenset([first])).faults()[0]
    answer = finding.message.removeprefix("this gives the answer away: ")
    assert finding.events[-1].text[finding.column :].startswith(answer.replace(" ", "_"))
    assert finding.arguments == "time_limit=600"
