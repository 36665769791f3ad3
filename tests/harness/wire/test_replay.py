import pytest

from tests.harness.puppetry import play_each
from tests.judging import ONE_GUESS, play
from tests.zoo import catalog


def test_every_step_can_hold():
    checks = play_each(
        {
            "shared": "Bob > x\nBob < x\nAnn > all hi\nAnn, Bob < hi\nserver settles\nAnn quiet",
            "captures": "Ann > id 7\nAnn < id {n}\nAnn > got {n}\nAnn < got 7",
            "pieces": 'Ann writes "he"\nAnn writes "llo\\r\\nb\\n"\nAnn < hello\nAnn < b',
            "skips": "Ann > a\nAnn > b\nAnn << b\nAnn > c\nAnn > close\nAnn ends",
            "half": "Ann half-closes\nAnn < bye\nAnn closed",
            "returns": "Ann resets\nAnn connects\nAnn leaves\nAnn connects\nAnn > a\nAnn < a",
            "last words": 'Bob > x\nBob < x\nAnn leaves "all gone\\n"\nBob < gone',
            "exit": "server prints its port\nAnn > exit 0\nAnn closed\nserver exits",
        }
    )
    assert {name: check.findings or check.note for name, check in checks.items() if check.verdict != "pass"} == {}


def test_every_expectation_can_fail():
    failures = {
        "expected nothing, got this": 'Ann writes "raw a\\\\nb\\\\n\\n"\nAnn < a\nAnn quiet',
        "is still open": "Ann closed",
        "expected the connection to close": "Ann > --- 4\nAnn closed",
        "expected 'b', but got only 'a', and then nothing came": "Ann > a\nAnn << b",
        "did not exit": "server exits",
        "exited with status 3, but should": "Ann > exit 3\nserver exits",
        "could not connect": "Ann > exit 0\nserver exits\nBob connects",
    }
    for message, check in play_each(failures, timeout_scale=0.2).items():
        assert check.verdict == "fail"
        assert message in check.findings[-1].message


@pytest.mark.parametrize(("name", "status"), [("plain", 0), ("right-costs", 1)])
def test_the_model_can_be_asked(name, status):
    script = "args: foobar 4\nAnn > Ann\nAnn < ...\nAnn > o\nAnn < ...\nmodel agrees"
    assert play(catalog.command(name), script).exit_status == status


def test_a_mismatch_is_pinned_on_the_named_rule_or_on_none():
    result = play(catalog.command("right-costs"), "rule: guess.right\n" + ONE_GUESS, ONE_GUESS)
    assert [finding.rule for _, finding in result.faults()] == ["guess.right", None]
    assert [rule.id for rule in result.rules if rule.verdict == "fail"] == ["guess.right"]
