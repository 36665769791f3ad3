"""What each platform's bundle holds, and what staff do with it."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from wirejudge.bundles import materials, toolchains, wheel, writing
from wirejudge.errors import UsageError
from wirejudge.grading.assignment import Assignment, File
from wirejudge.grading.assignment_file import load
from wirejudge.grading.controls import require_working_solution
from wirejudge.grading.intake.matching import is_pattern
from wirejudge.run.registry import find_suite
from wirejudge.text import suggestion

_SCRIPTS = Path(__file__).with_name("scripts")
_GRADESCOPE_MB = 768


@dataclass(frozen=True)
class Platform:
    scripts: Mapping[str, str]
    """Its own files: their places in the bundle, and their names in `scripts`."""
    steps: tuple[str, ...]
    inner: str = ""
    """Where the files go that all bundles have."""
    suffix: str = ""
    for_students: bool = False
    """It goes into their repositories."""
    keeps_secrets: bool = False
    """Neither students nor their programs can read it."""


PLATFORMS = {
    "aplus": Platform(
        {"run.sh": "aplus.sh", "Dockerfile": "aplus.dockerfile", "config.yaml": "aplus.yaml"},
        (
            "Build the image from its Dockerfile, and push it where the grader can pull it.",
            "Put the folder in the course's repository, and set 'image' and 'mount' in config.yaml.",
        ),
    ),
    "gradescope": Platform(
        {"run_autograder": "gradescope.sh", "setup.sh": "gradescope-setup.sh"},
        ("Upload it under Configure Autograder.",),
        suffix=".zip",
        keeps_secrets=True,
    ),
    "github": Platform(
        {".github/workflows/wirejudge.yml": "github.yml", ".wirejudge/run.sh": "ci.sh"},
        ("Commit its .github and .wirejudge to the repository that students start from.",),
        ".wirejudge/",
        for_students=True,
    ),
    "gitlab": Platform(
        {".gitlab-ci.yml": "gitlab.yml", ".wirejudge/run.sh": "ci.sh"},
        ("Commit its .gitlab-ci.yml and .wirejudge to the repository that students start from.",),
        ".wirejudge/",
        for_students=True,
    ),
}


def make(name: str, path: Path, out: Path | None) -> list[str]:
    """Write a platform's bundle for an assignment file. Returns what to tell the staff."""
    if name not in PLATFORMS:
        raise UsageError(f"There is no platform '{name}'. {suggestion(name, PLATFORMS)}")
    platform, assignment = PLATFORMS[name], load(path)
    if assignment.isolation == "bubblewrap":
        raise UsageError(f'{path} asks for bubblewrap, which these platforms do not allow. Set isolation = "auto".')
    out = out or Path(f"wirejudge-{name}{platform.suffix}")
    try:
        place, shared = materials.gather(
            path, assignment, for_students=platform.for_students, with_hidden=platform.keeps_secrets
        )
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None
    require_working_solution(assignment)
    wheel_name, shared_wheel = wheel.repack()
    packages = " ".join(toolchains.packages(assignment))
    values = {"ASSIGNMENT": shlex.quote(place), "WHEEL": wheel_name, "PACKAGES": packages}
    values |= _exercise(path, assignment) if name == "aplus" else {}
    shared |= {wheel_name: shared_wheel} | {script: _fill(script, values) for script in ("install.sh", "judge.sh")}
    files = {where: _fill(script, values) for where, script in platform.scripts.items()}
    files |= {platform.inner + where: file for where, file in shared.items()}
    writing.write({out: File(writing.zipped(files))} if platform.suffix else {out / n: f for n, f in files.items()})

    steps = [f"See that the 'packages' line of {platform.inner}install.sh has the toolchain: {packages or 'none yet'}."]
    if assignment.template and not assignment.solution:
        steps.append(
            "Name a 'solution' in the assignment, and bundle again. Nothing has shown that the template works."
        )
    if platform.for_students and assignment.template:
        own = f"Students' own files stand in for {', '.join(assignment.staff_only)}."
        steps.append(
            own if assignment.staff_only else "Students get the whole template. Withhold files with 'staff_only'."
        )
    if any(file.hidden for file in assignment.transcripts) and not platform.keeps_secrets:
        steps.append(
            "The hidden transcripts could be read there, so they are left out. They count in `wirejudge grade`."
        )
    if assignment.readable:
        steps.append("Have that script install what is in the 'readable' folders. They are not in the bundle.")
    if (suite := find_suite(assignment.protocol)).folder:
        left_out = ", ".join(sorted(path.name for path in suite.withheld if path.exists()))
        whole = f"All of {suite.folder}{f', except {left_out},' * bool(left_out)}"
        steps.append(f"{whole} is in the bundle. If students must not see a server in it, move that out.")
    if name == "gradescope" and assignment.limits.memory_mb >= _GRADESCOPE_MB:
        steps.append(f"Give the container more than its usual {_GRADESCOPE_MB} MB, or lower memory_mb to 512.")
    return [f"Wrote {out}. Next:", *(f"  {n}. {step}" for n, step in enumerate([*steps, *platform.steps], 1))]


def _fill(script: str, values: Mapping[str, str]) -> File:
    text = re.sub(r"@([A-Z_]+)@", lambda match: values[match[1]], (_SCRIPTS / script).read_text(encoding="utf-8"))
    return File(text.encode(), text.startswith("#!"))


def _exercise(path: Path, assignment: Assignment) -> dict[str, str]:
    """The values in A+'s config, as JSON, which is also YAML."""
    names = [PurePosixPath(file).name for file in assignment.files]
    names = ["submission.zip"] if any(map(is_pattern, names)) else names
    if not names or len(set(names)) < len(names):
        raise UsageError(f"{path}: A+ has a field for each file, so 'files' must list them, with different names.")
    suite = find_suite(assignment.protocol)
    points = sum(assignment.points.get(rule.id, rule.points) for rule in suite.rules) + sum(assignment.manual.values())
    values = {
        "TITLE": assignment.title or suite.name.capitalize(),
        "MAX_POINTS": round(points),
        "FILES": [{"field": f"file{number}", "name": name} for number, name in enumerate(names, 1)],
    }
    return {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
