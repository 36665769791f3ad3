"""Labyrinth players that share no code with ours: python -S -E players.py KIND DIALECT HOST PORT NAME

A faulty one names the rule that it must lose, and no other. `settings` are those that it is judged with.
"""

import codecs
import json
import socket
import sys
import threading
import time

OPEN = dict(zip("│─┐└┌┘", ("NS", "EW", "SW", "NE", "ES", "NW"), strict=True))
OPEN |= {"┬": "ESW", "├": "NES", "┴": "NEW", "┤": "NSW", "┼": "NESW"}
STEPS = {"N": (-1, 0, "S"), "E": (0, 1, "W"), "S": (1, 0, "N"), "W": (0, -1, "E")}
OPPOSITE = {"LEFT": "RIGHT", "RIGHT": "LEFT", "UP": "DOWN", "DOWN": "UP"}
GEMS = ["alexandrite", "amethyst", "ametrine", "ammolite", "apatite", "aplite", "aquamarine"]
GEMS += ["aventurine", "azurite", "beryl", "citrine", "diamond", "emerald", "garnet"]


def place(value):
    return value["row#"], value["column#"]


class Player:
    rule, settings = None, {}
    quarter_turn = str.maketrans("NWSE", "WSEN")

    def __init__(self, dialect, host, port, name):
        self.memo, self.name = dialect == "memo", name
        self.socket = self.connect((host, int(port)))
        self.text, self.decoder = "", codecs.getincrementaldecoder("utf-8")()
        self.done = "ACK" if self.memo else "void"

    def connect(self, address):
        peer = socket.socket()
        peer.connect(address)
        return peer

    def send(self, value):
        self.socket.sendall(json.dumps(value, ensure_ascii=False).encode() + b"\n")

    def receive(self):
        while True:
            try:
                value, end = self.parse()
            except ValueError:
                self.text += self.decoder.decode(self.read())
            else:
                self.text = self.text[end:]
                return value

    def parse(self):
        self.text = self.text.lstrip()
        return json.JSONDecoder().raw_decode(self.text)

    def read(self):
        return self.socket.recv(1 << 16) or self.hung_up()

    def hung_up(self):
        sys.exit(0)

    def refused(self):
        sys.exit("The name is taken.")

    def finish(self):
        sys.exit(0)

    def run(self):
        self.send(["UP.1", "join", {"name": self.name}] if self.memo else self.name)
        if self.memo and self.receive()[1] != "SUCCESS":
            self.refused()
        methods = {"proposeBoard0": self.propose, "setup": self.setup, "takeTurn": self.turn, "take-turn": self.turn}
        while True:
            call = self.receive()
            tag, method, args = (call[0], call[1], call[2:]) if self.memo else (None, *call)
            self.reply(tag, methods[method](*args) if method in methods else self.done)
            if method in ("won", "win"):
                self.finish()

    def reply(self, tag, value):
        self.send([f"REPLY.{tag}", value] if self.memo else value)

    def propose(self, rows, columns):
        pairs = iter([first, second] for first in GEMS for second in GEMS if first < second)
        treasures = [[next(pairs) for _ in range(columns)] for _ in range(rows)]
        return {"connectors": [["┼"] * columns] * rows, "treasures": treasures}

    def setup(self, state, goal):
        self.goal = place(goal)
        return self.done

    def size(self, rows):
        return len(rows), len(rows[0])

    def slides(self, state):
        rows, columns = self.size(state["board"]["connectors"])
        for way in OPPOSITE:
            across = way in ("LEFT", "RIGHT")
            for index in range(0, rows if across else columns, 2):
                line = [(index, at) if across else (at, index) for at in range(columns if across else rows)]
                if not self.undoes(state["last"], index, way):
                    yield index, way, line if way in ("RIGHT", "DOWN") else line[::-1]

    def undoes(self, last, index, way):
        return last == [index, OPPOSITE[way]]

    def carried(self, here, line):
        return line[(line.index(here) + 1) % len(line)] if here in line else here

    def ends(self, tiles, start):
        found = [start]
        for row, column in found:
            for down, right, facing in map(STEPS.get, tiles[row, column]):
                if facing in tiles.get(near := (row + down, column + right), "") and near not in found:
                    found.append(near)
        return found[1:]

    def tries_every_turn(self, line):
        """Elsewhere one turn of the spare will do."""
        return line[0] == (0, 0)

    def turn(self, state):
        rows = state["board"]["connectors"]
        tiles = {(r, c): OPEN[connector] for r, row in enumerate(rows) for c, connector in enumerate(row)}
        options = []
        for index, way, line in self.slides(state):
            spare, start = OPEN[state["spare"]["tilekey"]], self.carried(place(state["plmt"][0]["current"]), line)
            for degrees in (0, 90, 180, 270):
                after = tiles | dict(zip(line, [spare, *map(tiles.get, line)], strict=False))
                if not degrees or not options or self.tries_every_turn(line):
                    options += [(end, index, way, degrees) for end in self.ends(after, start)]
                spare = spare.translate(self.quarter_turn)
        if not options:
            return "PASS"
        (row, column), *slide = min(options, key=lambda option: (option[0] != self.goal, option[0]))
        return [*slide, {"row#": row, "column#": column}]


class TrailingSpace(Player):
    def send(self, value):
        self.socket.sendall(json.dumps(value).encode())
        self.socket.sendall(b" ")


class NoDelimiter(Player):
    """It also picks its own name, and tries the port first."""

    def connect(self, address):
        super().connect(address).close()
        self.name = "Mine"
        return super().connect(address)

    def send(self, value):
        self.socket.sendall(json.dumps(value, indent=1).encode())


class Passes(Player):
    def turn(self, state):
        return "PASS"


class WaitsForClose(Player):
    def finish(self):
        pass


class SleepsAfterLaunch(Player):
    """The course tells a client to pause for 3 s after it launches each player, here in a thread."""

    def run(self):
        threading.Thread(target=super().run).start()
        time.sleep(3)


class AnswersSetupFreely(Player):
    def setup(self, state, goal):
        super().setup(state, goal)
        return ["ready", True]


class ThrowsWhenDisconnected(WaitsForClose):
    def hung_up(self):
        raise ConnectionError


class BufferForEachCall(Player):
    """No manager of the course dialect sends a message before the last one is answered."""

    def receive(self):
        self.text = ""
        return super().receive()


class Riemann(Player):
    rule, settings = None, {"strategy": "riemann"}

    def slides(self, state):
        return sorted(super().slides(state), key=lambda slide: (slide[1] in ("UP", "DOWN"), slide[0]))

    def tries_every_turn(self, line):
        return True


class DropsWhatFollows(BufferForEachCall):
    rule = "stream.reads"


class SetupIsNotVoid(AnswersSetupFreely):
    rule, settings = "reply.result", {"void": True}

    def setup(self, state, goal):
        return super().setup(state, goal)[0]


class PassesBesideItsGoal(Passes):
    rule, settings = "move.strategy", {"strategy": "riemann"}


class RiemannForEuclid(Riemann):
    rule, settings = "move.strategy", {"strategy": "euclid"}


class BadName(Player):
    rule = "player.signup"

    def run(self):
        self.name = "Ada Lovelace"
        super().run()


class WaitsWhenRefused(Player):
    rule = "player.taken"

    def refused(self):
        time.sleep(600)


class CountsIds(Player):
    rule, count = "reply.envelope", 0

    def reply(self, tag, value):
        self.count += 1
        self.send([f"REPLY.DOWN.{self.count}", value])


class SaysOk(Player):
    rule = "reply.result"

    def run(self):
        self.done = "OK"
        super().run()


class MirroredTreasure(Player):
    rule = "board.proposal"

    def propose(self, rows, columns):
        board = super().propose(rows, columns)
        board["treasures"][1][1] = board["treasures"][0][0][::-1]
        return board


class AssumesSquare(Player):
    rule = "board.size"

    def size(self, rows):
        return len(rows), len(rows)


class TurnsClockwise(Player):
    rule, quarter_turn = "move.legal", str.maketrans("WSEN", "NWSE")


class Stays(Player):
    rule = "move.leave"

    def ends(self, tiles, start):
        ends = super().ends(tiles, start)
        return [start] if start == self.goal else ends


class Undoes(Player):
    rule = "move.undo"

    def undoes(self, last, index, way):
        return False


class NeverRides(Player):
    rule = "move.ride"

    def carried(self, here, line):
        return here


class NamedColors(Player):
    rule = "state.colors"

    def turn(self, state):
        assert state["plmt"][0]["color"].islower()
        return super().turn(state)


class NeedsState(Player):
    rule = "state.home"

    def setup(self, state, goal):
        self.board = state["board"]
        return super().setup(state, goal)


class ReadIsMessage(Player):
    rule = "stream.reads"

    def receive(self):
        return json.loads(self.socket.recv(4096) or self.hung_up())


class LineIsMessage(Player):
    rule = "stream.layout"

    def receive(self):
        while "\n" not in self.text:
            self.text += self.decoder.decode(self.read())
        line, _, self.text = self.text.partition("\n")
        return json.loads(line)


class KeepsEscapes(Player):
    rule = "stream.escapes"

    def read(self):
        return super().read().replace(b"\\u25", b"u25")


class MissesClose(WaitsForClose):
    rule = "exit.hangup"

    def hung_up(self):
        time.sleep(600)


class FailsAtTheEnd(Player):
    rule = "exit.won"

    def finish(self):
        sys.exit(1)


PLAYERS = {name: kind for name, kind in dict(globals()).items() if isinstance(kind, type) and issubclass(kind, Player)}

if __name__ == "__main__":
    PLAYERS[sys.argv[1]](*sys.argv[2:]).run()
