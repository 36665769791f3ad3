"""The steps of a transcript that expect something else than the next message."""

from wirejudge.spec.event import Kind
from wirejudge.spec.quoting import escape
from wirejudge.spec.text_pattern import unlike
from wirejudge.text import count, from_wire, to_wire
from wirejudge.wire.breach import Breach, Symptom
from wirejudge.wire.client import SKIP_LIMIT, Client


def find(client: Client, expected: str) -> None:
    """Take the first message that matches, and leave those before it for later steps."""
    session, connection, looked = client.session, client.connection, 0

    def is_there() -> bool:
        nonlocal looked
        while looked < min(len(connection.inbox), SKIP_LIMIT):
            if not session.suite.patterns.compare(expected, from_wire(connection.inbox[looked]), session.captures):
                return True
            looked += 1
        return False

    reason = session.wait(
        lambda: is_there() or connection.ended or connection.garbage or looked == SKIP_LIMIT,
        awaited=f"{client.name} to get {client.awaited(expected)}",
    )
    if is_there():
        connection.inbox.appendleft(connection.inbox[looked])
        del connection.inbox[looked + 1]
        client.take()
    else:
        others = [client.take() for _ in range(looked)]
        raise client.absence(client.awaited(expected), reason or "they go on and on", others)


def await_if_sent(client: Client, expected: str) -> None:
    """Wait for a message that another rule asks for, and go on without it if it does not come."""
    try:
        client.skip_to(expected)
    except Breach as breach:
        if breach.symptom not in (Symptom.SILENCE, Symptom.CLOSED):
            raise


def read(client: Client, size: int, expected: str | None) -> bytes:
    """Take that many bytes, whatever lines they hold, and compare them if `expected` is given."""
    connection = client.connection
    with connection.unframed(client.session.suite.framing()) as raw:
        reason = client.wait_while_growing(
            lambda: len(raw) >= size or connection.ended, lambda: len(raw), count(size, "byte")
        )
        came = from_wire(bytes(raw[:size]))
        is_short = len(raw) < size
        del raw[:size]
    client.log(Kind.RECEIVE, f'"{escape(came)}"')
    if is_short:
        then = reason or "the connection was closed"
        raise client.wrong(f"expected {count(size, 'byte')}, but after these {then}", symptom=Symptom.UNFINISHED)
    if expected not in (None, came):
        raise client.wrong(unlike(f'"{expected}"', f'"{came}"'))
    return to_wire(came)
