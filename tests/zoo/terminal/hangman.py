"""A Hangman client: `hangman.py KIND HOST PORT`. A faulty kind is named after the rule that it breaks."""

import os
import select
import signal
import socket
import sys

kind = sys.argv[1]


def show(line):
    letter, mask, tries, name = fields if len(fields := line.split()) == 4 else ["", *fields, ""]
    is_last = "-" not in mask or tries == "0"
    if (kind == "show.status" and not name) or (kind == "show.last-line" and is_last):
        return
    mask = " ".join(mask[: 16 if kind == "show.mask" else None].replace("-", "_").upper())
    tries, name = tries[: 1 if kind == "show.tries" else None], name and ("you" if kind == "show.guesser" else name)
    if kind == "full-screen":
        print(f"\x1b[2;5H\x1b[1m{mask}\x1b[0m\x1b[4;5H{'♥' * int(tries)}\x1b[K\x1b[6;5H{name}\x1b[K\x1b[9;1H", end="")
    else:
        print(f"{name} {letter}  \x1b[32m{mask}\x1b[0m ({tries} left)")
    sys.stdout.flush()


def read(unfinished):
    data = server.recv(4096)
    while not data and kind in ("end.exits", "floods"):
        print("null") if kind == "floods" else signal.pause()
    if not data:
        sys.exit()
    *lines, unfinished = (unfinished + data.decode()).split("\n")
    for line in lines[: 1 if kind == "stream.framing" else None]:
        show(line)
    return unfinished


def send(text):
    if kind != "send.guess" or text != "q":
        server.sendall((text.lower() if kind == "send.name" else text).encode() + b"\n" * (kind != "send.lines"))


for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
    signal.signal(number, signal.SIG_IGN)
server = socket.create_connection((sys.argv[2], sys.argv[4 if kind == "start.connects" else 3]))
print("Name?", flush=True)
unfinished = ""
while True:
    awaited = {"show.others": [0], "deaf": [server]}.get(kind, [0, server])
    if 0 in select.select(awaited, [], [])[0]:
        send(os.read(0, 99).decode().strip())
        if kind != "show.others":
            continue
    unfinished = read(unfinished)
