"""An IRC server that keeps to README.md, unless --fault gives it one mistake."""

import argparse
import asyncio
import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable

parser = argparse.ArgumentParser()
parser.add_argument("--fault")
parser.add_argument("port", type=int)
OPTIONS = parser.parse_args()
FAULT = OPTIONS.fault
NICKS: dict[str, "User"] = {}
CHANNELS: defaultdict[str, set["User"]] = defaultdict(set)
TURN = asyncio.Semaphore(1 if FAULT == "one-at-a-time" else 10_000)


class User:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.writer, self.nick, self.has_user, self.is_welcome = writer, "", False, False

    def send(self, line: str) -> None:
        self.writer.write(line.encode("latin-1") + (b"\n" if FAULT == "bare-lf" else b"\r\n"))

    def tell(self, users: Iterable["User"], line: str) -> None:
        for user in users:
            user.send(f":{self.nick} {line}")

    def take(self, line: str) -> None:
        words, colon, last = line.partition(" :")
        match [*words.split(), *[last] * bool(colon)]:
            case ["NICK", nick] if nick in NICKS and FAULT != "twins":
                self.send(f":tea 433 * {nick} :That nick is in use")
            case ["NICK", nick] if not self.nick:
                self.nick, NICKS[nick] = nick, self
            case ["USER", *_]:
                self.has_user = True
            case ["PING", word]:
                self.send(f":tea PONG tea :{'tea' if FAULT == 'fixed-pong' else word}")
            case ["QUIT", *_]:
                self.leave()
                if FAULT != "quit-stays-open":
                    self.writer.close()
            case message if self.is_welcome:
                self.chat(message)
        if self.nick and (self.has_user or FAULT == "early-welcome") and not self.is_welcome:
            self.is_welcome = True
            self.send(f":tea 001 {'*' if FAULT == 'wrong-welcome' else self.nick} :Welcome")

    def chat(self, message: list[str]) -> None:
        match message:
            case ["JOIN", channel]:
                CHANNELS[channel].add(self)
                self.tell([self] if FAULT == "join-untold" else CHANNELS[channel], f"JOIN {channel}")
                self.chat(["NAMES", channel])
            case ["NAMES", channel]:
                members = NICKS.values() if FAULT == "names-all" else CHANNELS[channel]
                self.send(f":tea 353 {self.nick} = {channel} :{' '.join(user.nick for user in members)}")
                self.send(f":tea 366 {self.nick} {channel} :End of the list")
            case ["PART", channel, *_]:
                self.tell([self] if FAULT == "part-untold" else CHANNELS[channel], f"PART {channel}")
                if FAULT != "part-stays":
                    CHANNELS[channel].discard(self)
            case ["PRIVMSG", target, text]:
                if target in NICKS:
                    hearers = set(NICKS.values()) - {self} if FAULT == "public-whisper" else {NICKS[target]}
                else:
                    hearers = CHANNELS[target] if FAULT == "echoes" else CHANNELS[target] - {self}
                self.tell(hearers, f"PRIVMSG {target} :{text.split()[0] if FAULT == 'first-word' else text}")

    def leave(self) -> None:
        shared = [members for members in CHANNELS.values() if self in members or FAULT == "quit-to-all"]
        self.tell(set().union(*shared) - {self} if self.nick else (), "QUIT :Gone")
        for members in shared:
            members.discard(self)
        if FAULT != "keeps-nick":
            NICKS.pop(self.nick, None)
        self.nick = ""


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    user, data = User(writer), ""
    async with TURN:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while more := (await reader.read(65536)).decode("latin-1"):
                *lines, data = (more if FAULT == "one-read" else data + more).split("\r\n")
                for line in lines[:1] if FAULT == "drops-rest" else lines:
                    user.take(line)
            if data and FAULT == "dies-on-half":
                os._exit(1)
        user.leave()


async def main() -> None:
    await (await asyncio.start_server(serve, "127.0.0.1", OPTIONS.port)).serve_forever()


asyncio.run(main())
