"""Finding suites. They announce themselves through an entry point, so the engine names none."""

import os
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from wirejudge.errors import UsageError
from wirejudge.run.generated import completed
from wirejudge.spec.suite import Setting, Suite
from wirejudge.text import suggestion


@cache
def _entries() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="wirejudge.suites")}


def protocols() -> list[str]:
    return sorted(_entries())


@cache
def find_suite(protocol: str | None, *, draft: bool = False) -> Suite[Any]:
    """The suite of that name or in that folder, or without a name the one that declares itself the default."""
    if protocol is None:
        for name in protocols():
            if find_suite(name).default:
                return find_suite(name)
        raise UsageError(f"Name a protocol with --protocol: {', '.join(protocols())}.")
    if protocol not in _entries():
        if not os.path.exists(protocol):  # noqa: PTH110 (Path raises if the name is too long)
            raise UsageError(f"There is no protocol or folder '{protocol}'. {suggestion(protocol, protocols())}")
        from wirejudge.run.folder_suite import load

        return load(Path(protocol), draft=draft)
    suite: Suite[Any] = _entries()[protocol].load()
    return suite


def suite_with(protocol: str | None, settings: Mapping[str, Setting], *, draft: bool = False) -> Suite[Any]:
    """The suite as these settings make it."""
    return _variant(protocol, tuple(settings.items()), draft)


@cache
def _variant(protocol: str | None, settings: tuple[tuple[str, Setting], ...], draft: bool) -> Suite[Any]:
    suite = find_suite(protocol, draft=True) if draft else find_suite(protocol)
    suite = suite.variant({**suite.settings, **dict(settings)}) if suite.variant else suite
    return completed(suite) if suite.model else suite
