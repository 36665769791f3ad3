"""A course's own protocol: a folder with a TOML file, transcripts and perhaps a Python module."""

import hashlib
import importlib.util
import os
import re
import shlex
import sys
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wirejudge.adapter.transcripts import transcript_check
from wirejudge.errors import UsageError
from wirejudge.process import command
from wirejudge.run.folder_files import SOLUTION, constants_of, files_of, served
from wirejudge.run.folder_vocabulary import RULE_KEYS, read_vocabulary
from wirejudge.run.folder_wire import set_wire
from wirejudge.run.generated import START
from wirejudge.spec.event import SERVER
from wirejudge.spec.rule import Rule
from wirejudge.spec.strict import FLAWS
from wirejudge.spec.suite import CLIENT, LAST_STAGE, Check, Setting, Suite
from wirejudge.spec.transcript import TranscriptFile, parse
from wirejudge.spec.vocabulary import CORPUS
from wirejudge.text import printable, read_saved, suggestion
from wirejudge.toml_file import TomlTable, read_toml

FILE, MODULE = "protocol.toml", "suite.py"
_OLD_KEYS = ("framing", "arguments", "reference", "faulty")
"""Those of format 1. The others may be the name of a parameter, a setting or a manual item."""
_PLAIN_KEYS = (*_OLD_KEYS, "solution", "correct", "files", "judges")
_TABLES = ("parameters", "settings", "manual", "deadlines", "unasked", "fuzz", "values")
_KEYS = ("format", "name", *_PLAIN_KEYS, *_TABLES, "rule")
_NAME = re.compile(r"\w[\w.-]{0,79}")


@dataclass(frozen=True)
class _Needs:
    """The rules without which a rule cannot be judged, which are therefore checked in earlier stages."""

    rules: Mapping[str, tuple[Rule, ...]]
    stages: Mapping[str, int]

    def applied(self, check: Check, least_stage: int = 0) -> Check:
        if not check.rule or check.rule.id not in self.rules:
            return check
        return replace(check, needs=self.rules[check.rule.id], stage=max(least_stage, self.stages[check.rule.id]))


def _refuse_strays(top: TomlTable) -> None:
    """A key added at the end of the file lands in the last table, which is easy to miss."""
    for table in (*top.tables("rule"), *map(top.table, _TABLES)):
        for key in table:
            if key in (
                _KEYS if table.within[0] == "rule" else _OLD_KEYS if table.within[0] in _TABLES[:3] else _PLAIN_KEYS
            ):
                raise table.error(key, f"'{key}' is inside a table. Move it above the first [table] or [[rule]].")


def _rules(top: TomlTable) -> tuple[list[Rule], _Needs]:
    rules: dict[str, Rule] = {}
    needs: dict[str, tuple[Rule, ...]] = {}
    stages: dict[str, int] = {}
    if not top.tables("rule"):
        raise top.error("rule", "a protocol has at least one [[rule]]")
    for table in top.tables("rule"):
        table.only(("id", "points", "title", "hint", "needs", "flaws", *RULE_KEYS))
        table.require("id", "transcripts name their rule by it")
        rule_id = table.text("id", "").strip()
        if rule_id in rules:
            raise table.error("id", f"there is a rule '{rule_id}' already")
        if not _NAME.fullmatch(rule_id):
            raise table.error("id", f"the id '{rule_id}' must be made of letters, digits, '.', '-' and '_'")
        for needed in table.texts("needs"):
            if needed not in rules:
                raise table.error("needs", f"'{needed}' is no rule above this one. {suggestion(needed, rules)}")
        # Whatever blocks a rule also blocks those that need it.
        direct = [rules[needed] for needed in table.texts("needs")]
        needs[rule_id] = tuple(dict.fromkeys([*(far for near in direct for far in needs[near.id]), *direct]))
        stages[rule_id] = 1 + max((stages[near.id] for near in direct), default=0)
        words = (
            printable(" ".join(table.text(key, usual).split())) for key, usual in (("title", rule_id), ("hint", ""))
        )
        rules[rule_id] = Rule(rule_id, table.number("points", 1), *words)
    return list(rules.values()), _Needs(needs, stages)


def _values(table: TomlTable) -> dict[str, Setting]:
    for key, value in table.values.items():
        if not isinstance(value, bool | int | float | str) or not key.isidentifier():
            raise table.error(key, f"'{key}' must be a plain name with a text, a number, true or false")
    return dict(table.values)


def _parameters(table: TomlTable) -> dict[str, str]:
    if "port" in table:
        raise table.error("port", "the judge chooses the port. Remove this line, and put {port} in 'arguments'.")
    return {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in _values(table).items()}


def _name(top: TomlTable) -> str:
    name = top.text("name", top.path.parent.resolve().name).strip()
    if not name or "/" in name or not name.isprintable() or len(name) > 80:
        raise top.error("name", "the name must be one short line, without '/'")
    return printable(name)


def _reference(top: TomlTable) -> tuple[str, ...]:
    if "reference" not in top:
        return ()
    text = top.text("reference", "")
    for name in sorted(command.placeholders(text)):
        raise top.error("reference", f"{{{name}}} belongs in 'arguments', which are appended to this command")
    return _command(top, "reference", text)


def _command(top: TomlTable, key: str, text: str) -> tuple[str, ...]:
    """A command that works from anywhere: its words that name files of the folder become whole paths."""
    with top.blaming(key):
        words = command.split(text)
    folder = top.path.parent.resolve()
    return tuple(
        str(folder / word) if word and (place or "/" in word) and os.path.exists(folder / word) else word  # noqa: PTH110
        for place, word in enumerate(words)
    )


def _arguments(top: TomlTable, parameters: Mapping[str, str], subject: str) -> tuple[str, ...]:
    address = ("host", "port") if subject == CLIENT else ()
    if "arguments" not in top:
        return tuple(f"{{{name}}}" for name in (*address, *parameters))
    given = top.values["arguments"]
    with top.blaming("arguments"):
        words = tuple(command.split(given) if given else ()) if isinstance(given, str) else top.texts("arguments")
    known = [*parameters, *(address or ["port"]), *["files"] * ("files" in top)]
    for name in sorted(command.placeholders(" ".join(words)).difference(known)):
        cure = "Name the server's folder as 'files'." if name == "files" else suggestion(name, known)
        raise top.error("arguments", f"{{{name}}} is not in [parameters]. {cure}")
    return words


def _extend(suite: Suite[Any], path: Path) -> None:
    """Let the author's module add to the suite. It is a package, so that it can import its neighbours."""
    name = f"wirejudge_suite_{suite.revision}"
    spec = importlib.util.spec_from_file_location(name, path, submodule_search_locations=[str(path.parent)])
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        if not callable(getattr(module, "extend", None)):
            raise UsageError(f"{path}:1: it needs a function extend(suite)")
        module.extend(suite)
    except UsageError:
        raise
    except SyntaxError as error:
        raise UsageError(f"{error.filename or path}:{error.lineno or 1}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_relative_to(path.parent)]
        where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else f"{path}:1"
        raise UsageError(f"{where}: {type(error).__name__}: {error}") from None


def _withheld(top: TomlTable, commands: Sequence[Sequence[str]]) -> frozenset[Path]:
    """What the commands of a suite with a solution name in its folder, apart from the server's files."""
    home = top.path.parent.resolve()
    named = {Path(word).resolve() for words in commands for word in words if Path(word).is_absolute()}
    served = (home / top.text("files", "")).resolve() if "files" in top else None
    inside = {path for path in named if home in path.parents and not (served and path.is_relative_to(served))}
    return frozenset({home / SOLUTION, *inside} if "solution" in top else ())


def _flaws(top: TomlTable, rules: Sequence[Rule]) -> dict[str, Rule]:
    flaws: dict[str, Rule] = {}
    for rule, table in zip(rules, top.tables("rule"), strict=True):
        for kind in table.texts("flaws"):
            if kind not in FLAWS:
                raise table.error("flaws", f"there is no flaw '{kind}'. {suggestion(kind, FLAWS)}")
            if flaws.setdefault(kind, rule) != rule:
                raise table.error("flaws", f"'{kind}' belongs to {flaws[kind].id} already")
    return flaws


def _declared(top: TomlTable, rules: Sequence[Rule]) -> Suite[Any]:
    folder, parameters, manual = top.path.parent.resolve(), _parameters(top.table("parameters")), top.table("manual")
    faulty, correct = ([_command(top, key, text) for text in top.texts(key)] for key in ("faulty", "correct"))
    solution = _command(top, "solution", top.text("solution", "")) if "solution" in top else ()
    subject = top.choice("judges", (SERVER, CLIENT), SERVER)
    if solution and subject == CLIENT:
        raise top.error("solution", "games are drawn from a server only. Name a correct client as 'reference'.")
    suite: Suite[Any] = Suite(
        name=_name(top),
        subject=subject,
        terminal=subject == CLIENT,
        rules=list(rules),
        parameters=parameters,
        arguments=_arguments(top, parameters, subject),
        reference=_reference(top),
        solution=solution,
        faulty=list(map(shlex.join, faulty)),
        correct=list(map(shlex.join, correct)),
        withheld=_withheld(top, [solution, *faulty, *correct]),
        constants=constants_of(folder),
        files=served(top),
        flaws=_flaws(top, rules),
        settings=_values(top.table("settings")),
        manual={item: manual.number(item, 0) for item in manual},
        folder=folder,
        corpus=folder / "corpus.jsonl",
        checks=[START] * (subject == SERVER),
    )
    set_wire(suite, top)
    return suite


def load(given: Path, *, draft: bool = False) -> Suite[Any]:
    """The suite in a folder, which may also be named by its TOML file.

    A `draft` is for making checks rather than for judging: a rule need not have any, and the corpus is not read.
    """
    folder = given.parent if given.name == FILE else given
    if not (folder / FILE).is_file():
        raise UsageError(f"{given}: a protocol is a folder with a {FILE}")
    top = read_toml(folder / FILE)
    top.only(_KEYS)
    _refuse_strays(top)
    rules, needs = _rules(top)
    suite = _declared(top, rules)
    files = files_of(folder, suite.withheld)
    suite.revision = _digest(folder, files, suite.format)
    if (folder / MODULE).is_file():
        _extend(suite, (folder / MODULE).resolve())
        if suite.model and (early := [check.id for check in suite.checks if check.rule and not check.modelled]):
            raise UsageError(f"{folder / MODULE}:1: set suite.model before the checks are declared, such as {early[0]}")
        suite.checks[:] = [needs.applied(check, check.stage) for check in suite.checks]
    drawn = {path for path in files if suite.solution and path.parent == folder / CORPUS}
    paths = [path for path in files if path.suffix.lower() == ".transcript" and not (draft and path in drawn)]
    games = {path: TranscriptFile(str(path), read_saved(path)) for path in paths}
    _add_transcripts(suite, {path.relative_to(folder).with_suffix(""): file for path, file in games.items()}, needs)
    if suite.solution and not suite.can_fuzz:
        own = [parse(file.text, file.path, suite) for path, file in games.items() if path not in drawn]
        suite.vocabulary = read_vocabulary(top, suite, own, needs.rules)
    for table in (top, *top.tables("rule")):
        for key in (key for key in ("fuzz", "values", *RULE_KEYS) if key in table and not suite.vocabulary):
            raise table.error(key, f"'{key}' is for a protocol with a 'solution', and with no model or fuzzer")
    for rule, table in zip(rules, top.tables("rule"), strict=True):
        if not draft and all(check.rule != rule for check in suite.checks) and not (suite.model and suite.actions):
            cure = f"Add a *.transcript file with the line 'rule: {rule.id}'."
            cure = (
                f"Draw its games with: wirejudge corpus {folder}" if any(map(table.__contains__, RULE_KEYS)) else cure
            )
            raise table.error("id", f"nothing checks '{rule.id}'. {cure}")
    return suite


def _add_transcripts(suite: Suite[Any], files: Mapping[Path, TranscriptFile], needs: _Needs) -> None:
    """One with `unless:` comes after all the checks of those rules."""
    checks = {file: transcript_check(suite, file) for file in files.values()}
    order = {rule: place for place, rule in enumerate(suite.rules)}
    staged: dict[TranscriptFile, Check] = {}
    for file, check in sorted(checks.items(), key=lambda pair: order[pair[1].rule] if pair[1].rule else len(order)):
        for rule in (rule for rule in check.unless if check.rule and order[rule] >= order[check.rule]):
            line = next(
                n for n, text in enumerate(file.text.lower().split("\n"), 1) if text.strip().startswith("unless")
            )
            raise UsageError(f"{file.path}:{line}: '{rule.id}' must be above this transcript's rule in {FILE}")
        unless = [each for rule in check.unless for each in (*needs.rules.get(rule.id, ()), rule)]
        check = needs.applied(check)
        before = [
            c.stage
            for c in (*suite.checks, *staged.values())
            if c.rule in unless or (c.optional and c.rule in check.needs)
        ]
        stage = min(max([check.stage, *(stage + 1 for stage in before)]), LAST_STAGE)
        staged[file] = replace(check, unless=tuple(dict.fromkeys(unless)), stage=stage)
    suite.checks += (replace(staged[file], id=printable(f"transcript/{name}")) for name, file in files.items())


def _digest(folder: Path, files: list[Path], format_number: int) -> str:
    """From format 2 on, a transcript may name any file."""
    digest = hashlib.sha256()
    for path in files:
        if format_number > 1 or path.suffix.lower() in (".transcript", ".py", ".jsonl", ".toml"):
            digest.update(b"\0".join([bytes(path.relative_to(folder)), path.read_bytes(), b""]))
    return digest.hexdigest()[:16]
