"""An assignment file and all that it refers to, laid out so that the file works unchanged somewhere else."""

import posixpath
from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path, PurePosixPath

from wirejudge.grading.assignment import Assignment, File, job_for
from wirejudge.run.folder_files import files_of
from wirejudge.run.registry import find_suite
from wirejudge.text import suggestion
from wirejudge.toml_file import TomlTable, read_toml

FOLDER = "assignment"


def gather(path: Path, assignment: Assignment, *, for_students: bool, with_hidden: bool) -> tuple[str, dict[str, File]]:
    """Where the assignment file is in the bundle, and the files, with it among them. The solution is in none."""
    top = read_toml(path)
    dropped = {"solution"} if with_hidden else {"solution", "hidden"}
    text = top.without({*dropped, "deadline"})  # its extensions name students, and only `grade` reads it
    files = {path.name: File(path.read_bytes() if text == top.source else text.encode())}
    for name in (name for name in assignment.staff_only if name not in assignment.template):
        raise top.error("staff_only", f"the template has no '{name}'. {suggestion(name, assignment.template)}")
    withheld = assignment.staff_only if for_students else ()
    if template := top.text("template", ""):
        _require_portable(top, "template", template)
        files |= {f"{template}/{name}": file for name, file in assignment.template.items() if name not in withheld}
    mentions = [(key, each) for key in sorted({"transcripts", "hidden"} - dropped) for each in top.texts(key)]
    for key, written in mentions:
        _require_portable(top, key, written)
        # Each mention is copied, though a game that is reached twice is played once.
        place = path.parent / written
        for game in sorted(place.rglob("[!.]*.transcript")) if place.is_dir() else [place]:
            files[str(written / game.relative_to(place))] = File(game.read_bytes())
    for name in (name for name in assignment.settings if name in job_for(assignment).suite.file_settings):
        written = top.table("settings").text(name, "")
        _require_portable(top, "settings", written)
        files[written] = File((path.parent / written).read_bytes())
    files |= _protocol(top)
    # As many of the folders above the file come along as its paths climb.
    climb = max(PurePosixPath(name).parts.count("..") for name in files)
    above = path.parent.resolve().parts[1:]
    home = posixpath.join(FOLDER, *above[len(above) - climb :])
    return f"{home}/{path.name}", {posixpath.normpath(f"{home}/{name}"): file for name, file in files.items()}


def _require_portable(top: TomlTable, key: str, written: str) -> None:
    path = PurePosixPath(written)
    climb = path.parts.count("..")
    too_high = climb >= len(top.path.parent.resolve().parts)
    if path.is_absolute() or written.startswith("~") or ".." in path.parts[climb:] or too_high:
        advice = "Write it relative to this file, with '..' only at its start."
        raise top.error(key, f"'{written}' would not be found on the platform. {advice}")


def _protocol(top: TomlTable) -> Iterator[tuple[str, File]]:
    written = top.text("protocol", "")
    for entry in entry_points(group="wirejudge.suites", name=written):
        if entry.dist and entry.dist.name != "wirejudge":
            raise top.error("protocol", f"'{written}' is in the package {entry.dist.name}, which a bundle cannot hold")
        return
    if written:
        _require_portable(top, "protocol", written)
        folder = top.path.parent / written
        for path in files_of(folder, find_suite(str(folder.resolve()), draft=True).withheld):
            yield f"{written}/{path.relative_to(folder)}", File(path.read_bytes(), bool(path.stat().st_mode & 0o100))
