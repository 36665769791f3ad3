"""The manual is current, its links lead somewhere, and its examples work."""

import re
import shlex
import subprocess
import sys

import pytest

from docs import generate
from tests.zoo import catalog
from wirejudge.run.registry import find_suite
from wirejudge.spec.transcript import Verb

ROOT = generate.ROOT
each_page = pytest.mark.parametrize("page", generate.pages(), ids=lambda page: str(page.relative_to(ROOT)))


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def passes_on_the_reference(*words, cwd):
    command = [sys.executable, "-m", *words, "--server-cmd", shlex.join(find_suite("hangman").reference)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@each_page
def test_generated_parts_are_current(page):
    assert read(page) == generate.regenerated(read(page)), "run: python docs/generate.py"


def test_the_stored_outcome_lists_exactly_the_zoo():
    stored = sorted((row["server"], row["rule"]) for row in generate.zoo_outcome())
    zoo = sorted((name, server.rule) for name, server in (catalog.FAULTY | catalog.UNUSUAL).items())
    assert stored == zoo, "run: python -m benchmarks.zoo && python docs/generate.py"


def test_a_stale_part_is_replaced():
    text = generate.regenerated("before\n<!-- generated: rules hangman -->\nstale\n<!-- end generated -->\nafter\n")
    assert "stale" not in text
    assert "| `start.port` | 3 |" in text
    assert text.startswith("before\n")
    assert text.endswith("after\n")


def test_a_part_without_an_end_is_refused():
    with pytest.raises(ValueError, match="marker"):
        generate.regenerated("<!-- generated: rules hangman -->\nprose\n")


@each_page
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (name, anchor)


def test_every_command_with_options_of_its_own_has_their_table():
    manual = "".join(map(read, generate.pages()))
    for name, command in generate.commands().items():
        if sum(bool(option.help) for option in command.params) > 1:
            assert f"<!-- generated: options {name} -->" in manual, name


def test_the_readme_lists_every_page():
    for page in ROOT.glob("docs/*.md"):
        assert f"(docs/{page.name})" in read("README.md")


def test_every_step_is_described():
    for verb in Verb:
        assert re.search(rf"^\| `(Ann )?{re.escape(verb.value)}[ `]", read("docs/transcripts.md"), re.MULTILINE), verb


def test_the_transcripts_pass(tmp_path):
    texts = re.findall(r"```transcript\n(.*?)```", read("docs/transcripts.md"), re.DOTALL)
    assert texts
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.transcript").write_text(text, encoding="utf-8")
    passes_on_the_reference("wirejudge", "check", ".", cwd=tmp_path)


def test_the_teachers_tests_pass(tmp_path):
    (tmp_path / "test_extra.py").write_text(read("examples/hangman/test_extra.py"), encoding="utf-8")
    assert "2 passed" in passes_on_the_reference("pytest", "test_extra.py", cwd=tmp_path)
