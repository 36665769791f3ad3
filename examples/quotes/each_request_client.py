"""A terminal client for each_request.py. It saves each picture, and says where.

python each_request_client.py HOST PORT
"""

import base64
import json
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

WORDS = {"correct": "Yes!", "wrong": "No, try again.", "noMore": "That was the last picture."}
WORDS |= {"win": "You win.", "lose": "Too late: you lose."}


def ask(request: dict[str, str], folder: str) -> str:
    """Shows the reply, and returns its type."""
    with socket.create_connection((sys.argv[1], int(sys.argv[2]))) as server, server.makefile("rb") as lines:
        server.sendall(json.dumps(request).encode() + b"\n")
        reply: dict[str, Any] = json.loads(lines.readline())
    print(reply.get("message") or WORDS.get(reply["type"], ""))
    for name, total in reply.get("board", {}).items():
        print(f"{total:5} {name}")
    if reply.get("data"):
        Path(folder, "quote.png").write_bytes(base64.b64decode(reply["data"]))
        print("See", Path(folder, "quote.png"))
    if "score" in reply:
        print("Points:", reply["score"])
    return str(reply["type"])


def play(folder: str) -> None:
    phase = "name" if ask({"type": "start"}, folder) != "error" else ""
    prompts = {"name": "Your name, or quit: ", "menu": "board, play or quit: ", "game": "A guess, more, next or quit: "}
    while phase and (text := input(prompts[phase]).strip()) != "quit":
        if phase == "name":
            phase = "menu" if ask({"type": "name", "name": text}, folder) != "error" else phase
        elif phase == "menu" and text in ("board", "play"):
            kind = ask({"type": "leaderboard" if text == "board" else "play"}, folder)
            phase = "game" if kind == "imageQuote" else phase
        elif phase == "game":
            kind = ask({"type": text} if text in ("more", "next") else {"type": "guess", "message": text}, folder)
            phase = "name" if kind in ("win", "lose") else phase
    if phase:
        ask({"type": "quit"}, folder)


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            play(scratch)
    except (OSError, ValueError):
        sys.exit("The connection to the server was lost.")
