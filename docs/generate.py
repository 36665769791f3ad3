"""Rewrite the generated parts of the manual: python docs/generate.py

A page asks for one with a pair of markers, each on a line of its own. The first word names a function in
GENERATORS, and the other words are its arguments:

    <!-- generated: rules hangman -->
    <!-- end generated -->
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import typer

from wirejudge import plugin
from wirejudge.cli.main import app
from wirejudge.run.job import parse_settings
from wirejudge.run.registry import find_suite, suite_with

ROOT = Path(__file__).resolve().parent.parent
_START = re.compile(r"^<!-- generated:", re.MULTILINE)
_PART = re.compile(r"^(<!-- generated: ([^\n]+) -->\n).*?^(<!-- end generated -->)$", re.MULTILINE | re.DOTALL)


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def rules(protocol: str, *settings: str) -> str:
    declared = suite_with(protocol, parse_settings(find_suite(protocol), settings)).rules
    rows = [(f"`{rule.id}`", f"{rule.points:g}", rule.title) for rule in declared]
    return table(("Rule", "Points", "Holds when"), [*rows, ("total", f"{sum(r.points for r in declared):g}", "")])


def source_rules(protocol: str) -> str:
    return table(("Rule", "Holds when"), [(f"`{rule.id}`", rule.title) for rule in find_suite(protocol).source_rules])


def commands() -> dict[str, Any]:
    group: Any = typer.main.get_command(app())
    return dict(group.commands)


def options(command: str) -> str:
    def spelt(option: Any) -> str:
        name = option.opts[0] if option.param_type_name == "option" else ""
        return f"`{f'{name} {option.metavar or str()}'.strip()}`"

    return table(("Option", "Meaning"), [(spelt(each), each.help) for each in commands()[command].params if each.help])


def pytest_options() -> str:
    rows = []

    class Parser:
        def getgroup(self, *names: str) -> "Parser":
            return self

        def addoption(self, name: str, *, help: str, metavar: str = "", **others: object) -> None:
            rows.append((f"`{f'{name} {metavar}'.strip()}`", f"{help[0].upper()}{help[1:]}."))

        def addini(self, *arguments: object, **others: object) -> None:
            pass

    plugin.pytest_addoption(Parser())
    return table(("Option", "Meaning"), rows)


def file(path: str, language: str = "") -> str:
    """A file of the checkout, so that an example in the manual is one that the tests run."""
    return f"```{language}\n{(ROOT / path).read_text(encoding='utf-8')}```\n"


def zoo_outcome() -> list[dict[str, Any]]:
    """What the last full run of `python -m benchmarks.zoo` stored."""
    return [json.loads(line) for line in (ROOT / "benchmarks" / "zoo.jsonl").read_text().splitlines()]


def _described(name: str) -> tuple[str, str]:
    from tests.zoo.catalog import SERVERS

    text = SERVERS[name].__doc__ if name in SERVERS else "No longer in the zoo."
    return f"`{name}`", " ".join(text.split())


def faulty_servers() -> str:
    rows = [
        (
            f"`{rule.id}`" + ("" if row["caught"] else " (**not caught**)"),
            *_described(row["server"]),
            f"{row['score']:g}",
            ", ".join(f"`{other}` ({verdict})" for other, verdict in row["others"].items()),
        )
        for rule in find_suite("hangman").rules
        for row in zoo_outcome()
        if row["rule"] == rule.id
    ]
    return table(("Rule", "Server", "Fault", "Score", "Other rules lost"), rows)


def correct_servers() -> str:
    rows = [(*_described(row["server"]), f"{row['score']:g}") for row in zoo_outcome() if not row["rule"]]
    return table(("Server", "What is unusual", "Score"), rows)


GENERATORS: dict[str, Callable[..., str]] = {
    "rules": rules,
    "source_rules": source_rules,
    "options": options,
    "pytest_options": pytest_options,
    "file": file,
    "faulty_servers": faulty_servers,
    "correct_servers": correct_servers,
}


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("examples/**/README.md")), *sorted(ROOT.glob("docs/**/*.md"))]


def regenerated(text: str) -> str:
    def fill(part: re.Match[str]) -> str:
        name, *arguments = part[2].split()
        return part[1] + GENERATORS[name](*arguments) + part[3]

    if len(_START.findall(text)) != len(_PART.findall(text)):
        raise ValueError("a 'generated:' marker is malformed, or has no 'end generated' marker")
    return _PART.sub(fill, text)


def main() -> None:
    for page in pages():
        old = page.read_text(encoding="utf-8")
        if (new := regenerated(old)) != old:
            page.write_text(new, encoding="utf-8")
            print("rewrote", page.relative_to(ROOT))


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))  # for the zoo
    main()
