"""What a typed line does: a command of the console, exact bytes, or the view's business."""

from wirejudge.spec.event import Kind
from wirejudge.spec.quoting import unquote
from wirejudge.text import log_lines, suggestion, to_wire
from wirejudge_clients.table import Seat, Table
from wirejudge_clients.view import Ending

_COMMANDS = {
    "/new": "[NAME]  connect another player",
    "/switch": "[NAME]  play as another (Tab)",
    "/leave": " close this connection",
    "/reset": " reset this connection",
    "/output": " show what the server printed",
    "/help": " show this",
    "/quit": " stop (Ctrl-D)",
}
_RAW_HELP = r"Escapes: \n \r \t \xNN \\. End with \c to send no line end or other framing."


def enter(table: Table, line: str) -> None:
    seat = table.current
    if not seat or not seat.open:
        return
    if line.startswith("/") and not line.startswith("//"):
        command, _, rest = line.partition(" ")
        _obey(table, seat, command, rest.strip())
    elif table.request.raw:
        _send_exactly(table, seat, line.removeprefix("/"))
    else:
        table.view.typed(seat, line.removeprefix("/"))


def switch(table: Table, name: str = "") -> None:
    """To the next player, or the next of that name."""
    present = table.present
    after = present.index(table.current) + 1 if table.current in present else 0
    found = [seat for seat in present[after:] + present[:after] if name.lower() in ("", seat.name.lower())]
    if found:
        table.current = found[0]
    else:
        table.say(f"No player here is called '{name}'. {suggestion(name, (seat.name for seat in present))}", "yellow")


def _send_exactly(table: Table, seat: Seat, line: str) -> None:
    bare = line.replace("\\\\", "").endswith("\\c") and line.endswith("\\c")
    try:
        text = unquote(f'"{line[:-2] if bare else line}"')
    except ValueError as error:
        table.say(f"Not sent: {error}.", "yellow")
        return
    if bare or not text.isprintable():
        table.write(seat, to_wire(text) if bare else seat.link.encode(text))
    else:
        table.send(seat, text)


def _obey(table: Table, seat: Seat, command: str, rest: str) -> None:
    match command:
        case "/new":
            try:
                table.connect(rest or None)
            except ConnectionError as error:
                table.say(str(error), "red")
        case "/switch":
            switch(table, rest)
        case "/leave" | "/reset":
            table.say(f"{seat.name} has left.", "dim")
            table.leave(seat, Kind.LEAVE if command == "/leave" else Kind.RESET)
        case "/output":
            server = table.request.server
            for line in log_lines(server.output.kept(16 << 10)) if server else ["(it was not started from here)"]:
                table.say(f"server | {line}", "dim")
        case "/help":
            table.say(_RAW_HELP if table.request.raw else table.view.help)
            for name, meaning in _COMMANDS.items():
                table.say(f"{name} {meaning}")
        case "/quit":
            table.finish(table.view.ending() or Ending("You left."))
        case _:
            table.say(f"There is no {command}. {suggestion(command, _COMMANDS)} To send a /, type //.", "yellow")
