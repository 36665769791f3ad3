"""`wirejudge bundle`: the ready files for a platform."""

from pathlib import Path
from typing import Annotated

import typer

from wirejudge.text import printable


def bundle(
    platform: Annotated[str, typer.Argument(metavar="PLATFORM", help="aplus, gradescope, github or gitlab.")],
    assignment: Annotated[Path, typer.Option(metavar="FILE", help="What to build and run, and the points.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The folder, or Gradescope's zip, if not wirejudge-PLATFORM.")
    ] = None,
) -> None:
    """Write the files with which a platform judges students."""
    from wirejudge.bundles.platforms import make

    for line in make(platform.lower(), assignment, out):
        print(printable(line))
