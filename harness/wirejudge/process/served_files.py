"""A fresh copy of a protocol's files, for one launch."""

import os
from collections.abc import Mapping
from pathlib import Path

from wirejudge.errors import UsageError
from wirejudge.spec.text_pattern import filled
from wirejudge.text import from_wire, to_wire

TEMPLATE = ".in"


def uses(files: Mapping[str, bytes], placeholder: str) -> bool:
    return any(name.endswith(TEMPLATE) and f"{{{placeholder}}}".encode() in data for name, data in files.items())


def lay_out(files: Mapping[str, bytes], folder: Path, values: Mapping[str, str], owner: int | None) -> None:
    """Anyone may read the copy, as a server may drop its privileges. `values` are filled into the templates."""
    try:
        for name, data in files.items():
            path = folder / name.removesuffix(TEMPLATE)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(to_wire(filled(from_wire(data), values.get)) if name.endswith(TEMPLATE) else data)
        for path in (*folder.rglob("*"), folder):
            path.chmod(0o755 if path.is_dir() else 0o644)
            if owner:
                os.chown(path, owner, owner, follow_symlinks=False)
    except OSError as error:
        raise UsageError(f"Cannot copy the server's files to {folder}: {error.strerror}.") from None
