"""A correct quote server in the canonical format, in small methods for the others to override."""

import base64
import contextlib
import json
import random
import select
import socket
import struct
import time
import zlib
from pathlib import Path

CHARACTERS = ("Alice", "Captain Ahab", "Dracula", "Hamlet", "Long John Silver", "Robin Hood", "Sherlock Holmes")
LIMIT = 4 << 20


class RefusedError(Exception):
    """Its argument is the code of the error."""


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(shade, extra=b"", level=6):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 4, 4, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes([0, shade, shade, shade, shade]) * 4, level))
    return b"\x89PNG\r\n\x1a\n" + header + extra + pixels + chunk(b"IEND", b"")


class Server:
    awards = (5, 4, 3, 1)
    penalty = 2
    goal = 3
    settings = ()
    """Those that it is correct with."""
    dialect = ()
    """Pairs of a text in the canonical dialect file and its replacement, if it needs a dialect of its own."""
    skipped = ()
    """The rules that it earns nothing for, without failing them."""

    def __init__(self, time_limit, path):
        self.time_limit, self.path = time_limit, Path(path)
        self.board = self.load()
        self.client = self.character = None
        self.deck = []
        self.points = self.right = self.number = 0
        self.forget()

    def load(self):
        return json.loads(self.path.read_text()) if self.path.exists() else {}

    def save(self):
        self.path.write_text(json.dumps(self.board))

    def run(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        print(self.listener.getsockname()[1], flush=True)
        while True:
            if self.client in select.select(self.watched(), [], [])[0]:
                self.receive()
            else:
                self.accept()

    def watched(self):
        return [self.listener, self.client] if self.client else [self.listener]

    def accept(self):
        newcomer = self.listener.accept()[0]
        if self.client:
            self.turn_away(newcomer)
        else:
            self.client = newcomer
            self.welcome()

    def welcome(self):
        self.send("hello", {"message": "What is your name?"})

    def turn_away(self, newcomer):
        self.send("busy", {"message": "A game is in progress."}, newcomer)
        newcomer.close()

    def forget(self):
        self.name, self.playing, self.buffer = None, False, b""

    def hang_up(self):
        self.client.close()
        self.client = None
        self.forget()

    def left(self):
        self.hang_up()

    def send(self, kind, payload, to=None):
        body = json.dumps({"header": {"type": kind, "ok": kind != "error"}, "payload": payload}).encode()
        with contextlib.suppress(OSError):
            (to or self.client).sendall(struct.pack(">I", len(body)) + body)

    def receive(self):
        try:
            data = self.client.recv(1 << 16)
        except OSError:
            data = b""
        if not data:
            return self.left()
        self.buffer += data
        while len(self.buffer) >= 4:
            size = int.from_bytes(self.buffer[:4], "big")
            if size > LIMIT:
                self.refuse("too_large")
                return self.hang_up()
            if len(self.buffer) < 4 + size:
                break
            body, self.buffer = self.buffer[4 : 4 + size], self.buffer[4 + size :]
            try:
                kind, payload = self.answer(self.parse(body))
            except RefusedError as error:
                self.refuse(error.args[0])
            else:
                self.send(kind, payload)
                if kind == "bye":
                    self.hang_up()
        return None

    def refuse(self, code):
        self.send("error", {"code": code, "message": "That will not do."})

    def parse(self, body):
        try:
            return json.loads(body.decode())
        except ValueError:
            raise RefusedError("bad_json") from None

    def field(self, table, key, kind):
        if not isinstance(table, dict) or not isinstance(table.get(key), kind):
            raise RefusedError("bad_request")
        return table[key]

    def answer(self, request):
        kind = self.field(self.field(request, "header", dict), "type", str)
        if not hasattr(self, "on_" + kind):
            raise RefusedError("unknown_type")
        if kind not in ("quit", "leaderboard") and self.playing != (kind in ("guess", "more", "next")):
            raise RefusedError("wrong_state")
        return getattr(self, "on_" + kind)(request.get("payload", {}))

    def on_name(self, payload):
        self.name = self.field(payload, "name", str)
        return "menu", {"message": f"Hello, {self.name}. See the leaderboard, or start?"}

    def on_quit(self, payload):
        return "bye", {}

    def on_leaderboard(self, payload):
        return "leaderboard", {"entries": [{"name": name, "points": total} for name, total in self.board.items()]}

    def on_start(self, payload):
        if self.name is None:
            raise RefusedError("wrong_state")
        self.enrol()
        self.reset()
        self.start_timer()
        self.playing = True
        return self.deal()

    def on_guess(self, payload):
        text = self.field(payload, "text", str)
        if self.late():
            return self.lose()
        return self.correct() if self.matches(text) else self.wrong()

    def on_more(self, payload):
        if self.late():
            return self.lose()
        if self.number == 4:
            return self.no_more()
        self.number += 1
        return self.quote()

    def on_next(self, payload):
        if self.late():
            return self.lose()
        self.charge()
        return self.deal()

    def enrol(self):
        self.board.setdefault(self.name, 0)
        self.save()

    def reset(self):
        self.points = self.right = 0
        self.shuffle()

    def start_timer(self):
        self.started = time.monotonic()

    def late(self):
        return time.monotonic() - self.started > self.time_limit

    def shuffle(self):
        self.deck = random.sample(CHARACTERS, len(CHARACTERS))
        self.deck.sort(key=lambda name: name != self.character)

    def deal(self):
        if not self.deck:
            self.shuffle()
        self.character, self.number = self.deck.pop(), 1
        self.announce()
        return self.quote()

    def announce(self):
        print("ANSWER:", self.character, flush=True)

    def matches(self, text):
        return text.strip().lower() == self.character.lower()

    def charge(self):
        self.points -= self.penalty

    def award(self):
        return self.awards[self.number - 1]

    def correct(self):
        self.points += self.award()
        self.right += 1
        return self.win() if self.right >= self.goal else self.deal()

    def wrong(self):
        return "wrong", {"points": self.points}

    def no_more(self):
        return "no_more", {"points": self.points}

    def draw(self, shade):
        return png(shade)

    def image(self, shade):
        return {"media_type": "image/png", "data": base64.b64encode(self.draw(shade)).decode()}

    def shade(self):
        return 30 * CHARACTERS.index(self.character) + 6 * self.number

    def quote(self):
        progress = {"points": self.points, "correct": self.right, "quote_number": self.number}
        return "quote", {"image": self.image(self.shade()), **progress}

    def credit(self):
        self.board[self.name] = self.board.get(self.name, 0) + self.points
        self.save()

    def win(self):
        self.playing = False
        self.credit()
        return "won", {"image": self.image(255), "points": self.points}

    def lose(self):
        self.playing = False
        return "lost", {"image": self.image(0), "points": self.points}
