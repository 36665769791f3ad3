"""The quote servers that test the judge, by the names of their classes. `A+B` has the ways of both."""

import sys

from . import faulty_ending, faulty_game, unusual
from .server import Server


def _servers(module):
    return {name: value for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__}


FAULTY = _servers(faulty_game) | _servers(faulty_ending)
UNUSUAL = _servers(unusual)
SERVERS = {"Plain": Server, **FAULTY, **UNUSUAL}


def server(name):
    return type("Mixed", tuple(SERVERS[part] for part in name.split("+")), {})


def command(name):
    """The shell-quoted command that starts a server, without its options."""
    import shlex
    from pathlib import Path

    server(name)
    return shlex.join([sys.executable, "-S", "-E", str(Path(__file__).resolve().with_name("run.py")), name])


def settings(name):
    """Those with which a server is to be judged."""
    from pathlib import Path

    from wirejudge_clients import quotes

    text = Path(quotes.__file__).with_name("canonical.toml").read_text().replace("[output]", "[capture]\n[output]")
    edits = [edit for part in name.split("+") for edit in SERVERS[part].dialect]
    for old, new in edits:
        text = text.replace(old, new, 1)
    return dict(server(name).settings) | ({"dialect": text} if edits else {})
