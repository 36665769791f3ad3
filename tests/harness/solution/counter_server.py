"""Named counters over CRLF lines: `counter_server.py KIND PORT`. Each connection is given a token."""

import os
import random
import socketserver
import sys
import time

kind, counts = sys.argv[1], {}


def reply(words, token):
    match words:
        case ["UP", key]:
            counts[key] = counts.get(key, 0) + 1
        case ["DOWN", key]:
            if kind == "crashes":
                os._exit(3)
            counts[key] = max(counts.get(key, 0) - 1, -9 if kind == "negative" else 0)
        case ["TOKEN"]:
            return f"TOKEN {token} {time.strftime('%Y-%m-%d %H:%M:%S')}"
        case ["CHECK", given]:
            return "VALID" if given == token else "INVALID"
        case _:
            return "ERR what?" if kind == "wordy" else "ERR unknown"
    return f"COUNT {counts[key]}" + " !" * random.randrange(9) * (kind == "erratic")


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        token = os.urandom(6).hex()
        for line in self.rfile:
            self.wfile.write(reply(line.decode().split(), token).encode() + b"\r\n")


socketserver.ThreadingTCPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
