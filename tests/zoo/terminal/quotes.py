"""A quote client in the canonical format: `quotes.py FAULT HOST PORT`. A fault is named after the rule it breaks."""

import json
import socket
import struct
import sys

fault = sys.argv[1]
SHOWN = {"wrong": "show.wrong", "no_more": "show.no-more", "lost": "show.result", "error": "survive.error"}


def reply():
    size = struct.unpack(">I", stream.read(4))[0]
    message = json.loads(stream.read(size))
    kind, payload = message["header"]["type"], message["payload"]
    if kind == "hello" or (kind == "busy" and fault == "survive.busy"):
        payload = {"hello": {}}[kind]
    if kind == "menu":
        print("Ready." if fault == "ask.choice" else "[1] scores  [2] new game")
    elif kind == "lost" and fault == "show.result":
        print("You won!")
    elif SHOWN.get(kind) != fault:
        print(payload.get("message", ""))
    for entry in payload.get("entries", ()):
        print(entry["name"], "" if fault == "show.leaderboard" else entry["points"])
    if "points" in payload:
        print("Points:", abs(payload["points"]) if fault == "show.points" else payload["points"])
    return kind


def ask(kind, **payload):
    data = json.dumps({"header": {"type": kind}, "payload": payload}).encode()
    server.sendall(struct.pack(">I", len(data)) + data)
    return reply()


def play():
    phase = "name" if reply() == "hello" else ""
    while phase and (text := input("" if phase == "name" and fault == "ask.name" else f"{phase}: ")) != "quit":
        if phase == "name":
            phase = ask("name", name=text)
        elif phase == "menu":
            if (str(int(text)) if fault == "survive.input" else text) in ("1", "2"):
                phase = "game" if ask({"1": "leaderboard", "2": "start"}[text]) == "quote" else phase
        elif text in ("more", "next") and fault != f"send.{text}":
            ask(text)
        elif ask("guess", text=text.split()[0] if fault == "send.guess" else text) in ("won", "lost"):
            phase = "name"
    if phase and fault != "send.quit":
        ask("quit")


server = socket.create_connection((sys.argv[2], sys.argv[4 if fault == "start.connects" else 3]))
stream = server.makefile("rb")
try:
    play()
except (OSError, struct.error):
    if fault == "survive.lost":
        raise
    sys.exit("The server has gone.")
