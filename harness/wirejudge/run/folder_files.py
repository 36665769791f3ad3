"""The files of a protocol's folder: those of the suite, those for the server, and those that stay with the staff."""

import os
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.process.served_files import TEMPLATE
from wirejudge.spec.text_pattern import filled
from wirejudge.text import FILE_LIMIT, from_wire, read_limited, read_saved, to_wire
from wirejudge.toml_file import TomlTable

SOLUTION = "solution"
"""The name of a folder that is left out of a suite with a solution."""
_FILES, _SERVED_BYTES = 5000, 64 << 20


def files_of(folder: Path, withheld: Collection[Path] = ()) -> list[Path]:
    """The files that make up a suite, without what tools and runs leave there."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "wirejudge-", "__pycache__", "__MACOSX"))]
        folders[:] = [name for name in folders if Path(parent, name).resolve() not in withheld]
        found += [path for name in names if not name.startswith(".") and (path := Path(parent, name)).is_file()]
        if len(found) > _FILES:
            raise UsageError(f"{folder}: a protocol's folder may hold at most {_FILES:,} files")
    return sorted(path for path in found if path.resolve() not in withheld)


def filler(size: str) -> str:
    """Numbered pieces, so that one which is lost or moved shows."""
    if not size.isdecimal() or int(size) > FILE_LIMIT:
        raise ValueError(f"{{filler:{size}}} needs a number of bytes, up to {FILE_LIMIT:,}")
    return "".join(f"{number:09}." for number in range(int(size) // 10 + 1))[: int(size)]


def _content(path: Path) -> bytes:
    if path.suffix != TEMPLATE:
        return read_limited(path)
    try:
        return to_wire(filled(read_saved(path), lambda name: filler(name[7:]) if name.startswith("filler:") else None))
    except ValueError as error:
        raise UsageError(f"{path}:1: {error}") from None


def constants_of(folder: Path) -> Callable[[str], str | None]:
    @cache
    def constant(name: str) -> str | None:
        kind, colon, argument = name.partition(":")
        if not colon or kind == "filler":
            return filler(argument) if colon else None
        if kind == "size" and argument.startswith("filler:"):
            return argument[7:]
        paths = [path for end in ("", TEMPLATE) if (path := folder / f"{argument}{end}").is_file()]
        if not paths or ".." in Path(argument).parts or Path(argument).is_absolute():
            raise ValueError(f"there is no file '{argument}' in the protocol's folder")
        return from_wire(_content(paths[0])) if kind == "file" else str(len(_content(paths[0])))

    return constant


def served(top: TomlTable) -> dict[str, bytes]:
    """The files of which each launch gets a copy."""
    if "files" not in top:
        return {}
    folder, home = top.path.parent / top.text("files", ""), top.path.parent.resolve()
    if home not in folder.resolve().parents or not (paths := files_of(folder)):
        raise top.error("files", f"'{top.text('files', '')}' must be a folder with files, inside the protocol's")
    if sum(path.stat().st_size for path in paths) > _SERVED_BYTES:
        raise top.error("files", f"the server's files may have at most {_SERVED_BYTES >> 20} MiB in all")
    return {str(path.relative_to(folder)): _content(path) for path in paths}
