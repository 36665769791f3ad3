"""The Hangman suite against servers whose faults are known."""

import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.judging import judge, play, unused_port
from tests.programs import need
from tests.zoo import catalog
from tests.zoo.server import Server
from wirejudge_scenarios.hangman import suite

EXAMPLES = Path(__file__).parents[3] / "examples" / "hangman"
REFERENCE = shlex.join(suite.reference)
WHOLE = bool(os.environ.get("WIREJUDGE_WHOLE_ZOO"))
# Whole runs are costly, so each server has several faults, each of another rule. The first list has one of every rule,
# and the two have all the kinds that real submissions have. `python -m benchmarks.zoo` judges each fault alone.
MIXED_FAULTS = [
    "empty-guess-crashes+broadcast-to-unnamed+unnamed-left-open+banner",
    "crlf-guess-ignored+surplus-guesses-hang+disconnect-crashes+goodbye",
    "status-without-tries+crowd-hangs-at-end+one-letter-name-played+prints-descriptor",
    "fixed-game+surplus-guesses-crash+waits-for-rest-of-guess",
    "comma-separated+miss-after-hit-free+ends-one-try-early",
    "name-left-out+right-costs-on-last-try+join-refills+exits-one",
    "repeated-hit-counts-to-win+nul-after-status+own-guesses-first",
    "recipients-name+one-try-too-many",
]
FURTHER_FAULTS = [  # only with WIREJUDGE_WHOLE_ZOO=1
    "never-exits+repeat-ignored+empty-name-crashes+late-blank-mask",
    "status-on-connect+full-queue+drops-burst",
    "spaced-mask+status-of-the-connect",
    "private-anonymous",
    "tries-before-the-miss+name-once",
    "every-fifth-dropped",
]


def lost(result):
    return {rule.id: rule.verdict for rule in result.rules if rule.verdict != "pass"}


def assert_full_marks(result):
    assert [(check.id, check.note, check.findings) for check in result.checks if check.verdict != "pass"] == []
    assert (result.score, result.max_score, result.exit_status) == (90, 90, 0)


def rules_of(names):
    return {catalog.FAULTY[name].rule for name in names.split("+")}


def assert_fair(result, rules):
    """Just these rules fail, and whatever else is lost is worth at most 5 points."""
    assert {rule for rule, verdict in lost(result).items() if verdict == "fail"} == rules
    assert result.score >= 85 - sum(suite.rule(rule).points for rule in rules)


def test_the_mixed_faults_cover_every_rule_and_every_real_kind():
    assert set().union(*map(rules_of, MIXED_FAULTS)) == {rule.id for rule in suite.rules}
    real = {name for name, server in catalog.FAULTY.items() if server.real}
    assert real <= {name for mixed in MIXED_FAULTS + FURTHER_FAULTS for name in mixed.split("+")}


@pytest.mark.parametrize("names", MIXED_FAULTS + FURTHER_FAULTS * WHOLE)
def test_each_fault_costs_its_own_rule_and_its_transcript_replays_it(names):
    result = judge(catalog.command(names))
    assert_fair(result, rules_of(names))
    transcripts = {finding.rule: f"rule: {finding.rule}\n{finding.transcript}" for _, finding in result.faults()}
    assert play(REFERENCE, *transcripts.values()).exit_status == 0
    replayed = play(catalog.command(names), *transcripts.values(), timeout_scale=0.25)
    assert {check.verdict for check in replayed.checks} <= {"fail", "blocked"}


def drawn(seed, faults):
    """Faulty servers, each of another rule, whose faults are in different methods so that each keeps its own."""
    chance = random.Random(seed)
    while True:
        servers = {name: catalog.FAULTY[name] for name in chance.sample(sorted(catalog.FAULTY), faults)}
        methods = [
            name
            for server in servers.values()
            for name in dir(server)
            if callable(getattr(server, name))
            and not name.startswith("__")
            and getattr(server, name) != getattr(Server, name, None)
        ]
        if len(rules_of("+".join(servers))) == faults and len(set(methods)) == len(methods):
            return "+".join(servers)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WIREJUDGE_SEEDS", "1"))))
def test_two_mistakes_cost_the_union_of_their_rules(seed):
    names = drawn(seed, faults=2)
    assert_fair(judge(catalog.command(names)), rules_of(names))


@pytest.mark.parametrize("seed", range(int(os.environ.get("WIREJUDGE_SEEDS", "1"))))
def test_added_delays_change_no_score(seed):
    name = drawn(seed + 100, faults=1)
    prompt, delayed = (judge(catalog.command(each)) for each in (name, f"hesitant+{name}"))
    assert lost(delayed) == lost(prompt)


@pytest.mark.parametrize(
    ("name", "most"), [("echoes", 15), *[("says-ok", 15), ("repeats-the-first-status", 35)] * WHOLE]
)
def test_a_rule_passes_only_on_evidence(name, most):
    assert judge(catalog.command(name), timeout_scale=0.25).score <= most


def finding_of(name, check):
    return judge(catalog.command(name), selected=frozenset({check})).faults()[0][1]


def test_a_scripted_failure_is_shrunk():
    finding = finding_of("wrong-a-free", "guess.wrong/the_other_letters")
    assert finding.transcript == "args: pithy 105\n\nAnn > Ann\nAnn < ----- 105\nAnn > a\nAnn < a ----- 104 Ann\n"


def test_a_hint_fits_what_was_seen():
    assert "status 0" in finding_of("exits-one", "end.exits/exit_after_a_win").hint
    ignoring = finding_of("fixed-word", "join.status/smallest_game")
    assert ignoring.message.endswith("the server ignores its argument WORD")
    assert "command line" in ignoring.hint


def test_a_server_that_dies_after_its_port_always_loses_that_rule():
    results = [judge(catalog.command("dies-after-port")) for _ in range(3)]
    assert {(result.score, lost(result)["start.port"]) for result in results} == {(0, "fail")}


# Each server has several unusual ways, as whole runs are costly. `python -m benchmarks.zoo` judges each alone.
MIXED = [
    "wide-spaces+invalid-ignored+half-close-closed+port-in-sentence+reverse-broadcast",
    "outer-spaces+bad-guess-error-line+bad-name-error-line+half-close-dropped+port-after-address",
    "crlf+bad-guess-cut+bad-name-accepted+half-close-served+port-after-banners",
    "byte-at-a-time+bad-guess-echoed+bad-name-disconnects+port-unflushed+dual-stack",
    "reset-after-last-line+bad-guess-lowered+port-before-listen+other-numbers-follow",
    "bad-guess-random-letter+half-line-at-eof+second-port+sleep-polling",
    "bad-guess-disconnects+unique-names+chatty+slow-exit",
    "fixed-port+thread-per-client",
    "fixed-port-no-reuse",
    "wrapped+hesitant",
    "busy-polling",
]


def test_the_mixed_servers_have_every_unusual_way():
    assert {name for mixed in MIXED for name in mixed.split("+")} == catalog.UNUSUAL.keys() - {"slow-start"}


@pytest.mark.parametrize("name", [name for name in MIXED if WHOLE or name != "busy-polling"])
def test_unusual_servers_get_full_marks(name, monkeypatch):
    monkeypatch.setenv("ZOO_PORT", str(unused_port()))
    assert_full_marks(judge(catalog.command(name), settings=catalog.server(name).settings))


def test_a_selected_check_does_not_clear_a_rule_that_an_earlier_one_found_broken():
    result = judge(catalog.command("wrong-costs-two"), selected=frozenset({"guess.repeat/own_letters_again"}))
    assert result.exit_status == 0
    result = judge(catalog.command("never-exits"), selected=frozenset({"end.exits/guesses_behind_a_win"}))
    assert (lost(result)["end.exits"], result.exit_status) == ("fail", 1)


def test_a_slow_start_is_waited_for():
    result = judge(catalog.command("slow-start"), selected=frozenset({"start.port/prints_its_port"}))
    assert (result.score, result.exit_status) == (3, 0)


def test_refusing_a_namesake_is_a_fault_without_the_setting():
    assert lost(judge(catalog.command("unique-names"))) == {"join.names": "fail"}


def test_java_example(tmp_path):
    subprocess.run([need("javac"), "-d", tmp_path, EXAMPLES / "java" / "HangmanGame.java"], check=True)
    assert_full_marks(judge(shlex.join([need("java"), "-cp", str(tmp_path), "hangman.HangmanGame"])))


def test_c_example(tmp_path):
    subprocess.run([need("gcc"), "-o", tmp_path / "hangman", EXAMPLES / "c" / "hangman.c"], check=True)
    assert_full_marks(judge(shlex.quote(str(tmp_path / "hangman"))))


def test_python_example():
    assert_full_marks(judge(shlex.join([sys.executable, str(EXAMPLES / "python" / "server.py")])))
