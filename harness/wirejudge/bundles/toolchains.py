"""Finding the programs that an assignment needs, by looking for their names in its commands."""

import re

from wirejudge.grading.assignment import Assignment

PACKAGES = {
    "java": "default-jdk-headless",
    "javac": "default-jdk-headless",
    "scala": "scala",
    "scalac": "scala",
    "cc": "gcc libc6-dev",
    "gcc": "gcc libc6-dev",
    "c++": "g++",
    "g++": "g++",
    "clang": "clang",
    "make": "make",
    "cmake": "cmake make",
    "python3": "python3",
    "go": "golang-go",
    "rustc": "rustc",
    "cargo": "cargo",
    "node": "nodejs",
    "ruby": "ruby",
}
"""The Debian and Ubuntu packages that give each program."""


def programs(assignment: Assignment, *, surely: bool = False) -> list[str]:
    """With `surely`, indented lines do not count, as they may be in a branch that is never taken."""
    lines = [re.sub(r"(^|\s)#.*", "", line) for line in (*assignment.build.splitlines(), assignment.run)]
    script = "\n".join(line for line in lines if not (surely and line[:1].isspace()))
    words = set(re.split(r"""[\s;&|()`'"=]+""", script))
    return [program for program in PACKAGES if program in words]


def packages(assignment: Assignment) -> list[str]:
    return sorted({package for program in programs(assignment) for package in PACKAGES[program].split()})
