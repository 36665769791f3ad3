"""Servers with wire formats of their own, judged through dialect files."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.judging import PATIENCE, judge, python_command
from tests.zoo.quotes import catalog
from wirejudge.reports import aplus, gradescope, html, terminal
from wirejudge_clients import quotes

EXAMPLES = Path(__file__).parents[3] / "examples" / "quotes"
CANONICAL = Path(quotes.__file__).with_name("canonical.toml").read_text()


def skipped(command, dialect):
    """Every other rule must pass."""
    result = judge(command, "quotes", settings={"dialect": str(dialect)})
    assert result.faults() == []
    assert {rule.verdict for rule in result.rules} <= {"pass", "skipped"}
    return {rule.id for rule in result.rules if rule.verdict == "skipped"}


@pytest.mark.parametrize(("name", "untestable"), [("one_connection", set()), ("each_request", {"client.busy"})])
def test_python_servers(name, untestable):
    assert skipped(python_command(EXAMPLES / f"{name}.py"), EXAMPLES / f"{name}.toml") == untestable


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_java_server_on_object_streams(tmp_path):
    subprocess.run(["javac", "-d", tmp_path, EXAMPLES / "QuoteServer.java"], check=True, timeout=PATIENCE)
    command = shlex.join(["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", str(tmp_path), "QuoteServer"])
    assert skipped(command, EXAMPLES / "QuoteServer.toml") == set()


@pytest.mark.parametrize(
    ("unmapped", "rules"),
    [
        (
            "more|next|leaderboard|quit|lost",
            "more.pictures next.character points.next board.totals board.restart game.again end.timeout",
        ),
        (
            "guess|busy",
            "guess.right guess.wrong points.guess end.win end.timeout board.totals board.restart game.again "
            "client.busy",
        ),
    ],
)
def test_what_is_not_mapped_is_skipped(unmapped, rules, tmp_path):
    dialect = tmp_path / "dialect.toml"
    dialect.write_text(re.sub(rf"(?m)^({unmapped}) = .*\n", "", CANONICAL))
    assert skipped(catalog.command("Plain"), dialect) == set(rules.split())


def test_a_dialect_that_loses_step_is_explained_and_the_server_still_judged():
    fields = {"settings": {"dialect": CANONICAL}, "selected": frozenset(["board.totals/totals"])}
    result = judge(catalog.command("BoardPrompt"), "quotes", **fields)
    assert (result.faults(), ["'leaderboard' in [then.menu]" in note for note in result.notes]) == ([], [True])
    result = judge(catalog.command("BoardPrompt+TotalOverwritten"), "quotes", **fields)
    assert [finding.rule for _, finding in result.faults()] == ["board.totals"]


def test_what_is_not_testable_does_not_read_as_a_fault():
    selected = frozenset(["quote.picture/first_picture"])
    result = judge(catalog.command("Ticket"), "quotes", settings={"dialect": CANONICAL}, selected=selected)
    table = "\n".join(text for text, _ in terminal.table(result, 120))
    assert "no fault was found in the server:\n  quote.picture: The dialect is out of step" in table
    assert (result.exit_status, "1 rule not testable" in table) == (0, True)
    (test,) = (each for each in json.loads(gradescope.render(result))["tests"] if "not testable" in each["name"])
    assert ("status" in test, "[capture]" in test["output"]) == (False, True)
    assert "[capture]" in aplus.render(result)["out"]
    assert ">not testable<" in html.render(result)
