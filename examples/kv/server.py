"""A key-value store that keeps to README.md, unless --fault gives it one mistake."""

import argparse
import asyncio
import contextlib
import os
import re

parser = argparse.ArgumentParser()
parser.add_argument("--fault")
parser.add_argument("port", type=int)
OPTIONS = parser.parse_args()
FAULT = OPTIONS.fault
STORE: dict[bytes, bytes] = {}


def bulk(value: bytes | None) -> bytes:
    if value is None or (not value and FAULT == "empty-is-nil"):
        return b"$-1\r\n"
    if FAULT == "counts-letters":
        return b"$%d\r\n%b\r\n" % (len(value.decode(errors="replace")), value)
    return b"$%d\r\n%b\r\n" % (len(value), value)


async def increment(store: dict[bytes, bytes], key: bytes) -> bytes:
    value = store.get(key, b"0")
    if not re.fullmatch(rb"-?\d+", value):
        if FAULT == "incr-resets":
            store[key] = b"0"
        return b"-ERR not a whole number\r\n"
    if FAULT == "slow-incr":
        await asyncio.sleep(0.001)
    if FAULT != "incr-unsaved":
        store[key] = b"%d" % (int(value) + 1)
    return b":%d\r\n" % (int(value) + 1)


async def answer(store: dict[bytes, bytes], words: list[bytes]) -> bytes:
    match words:
        case [b"PING"]:
            return b"+pong\r\n" if FAULT == "lower-pong" else b"+PONG\r\n"
        case [b"ECHO", text]:
            return b"+%b\r\n" % text if FAULT == "echo-simple" else bulk(text)
        case [b"SET", key, value]:
            if FAULT != "keeps-first" or key not in store:
                store[key] = value[:65536] if FAULT == "short-buffer" else value
            return b"+OK\n" if FAULT == "bare-lf" else b"+OK\r\n"
        case [b"GET", key]:
            return bulk(store.get(key))
        case [b"DEL", *keys]:
            removed = sum(store.pop(key, None) is not None for key in keys)
            return b":%d\r\n" % (1 if FAULT == "del-says-one" else removed)
        case [b"INCR", key]:
            return await increment(store, key)
    if FAULT == "closes-on-unknown":
        raise ConnectionError
    return b"-ERR unknown command\r\n"


def parse(data: bytes) -> tuple[list[bytes], bytes] | None:
    """The first request and the bytes after it, if it is whole."""
    if not (head := re.match(rb"\*(\d+)\r\n", data)):
        return None
    words, at = [], head.end()
    for _ in range(int(head[1])):
        size = re.compile(rb"\$(\d+)\r\n").match(data, at)
        if not size or (at := size.end() + int(size[1]) + 2) > len(data):
            return None
        words.append(data[size.end() : at - 2])
    return words, data[at:]


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    store, data = {} if FAULT == "own-store" else STORE, b""
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        while more := await reader.read(1 << 20):
            data = more if FAULT == "one-read" else data + more
            while request := parse(data):
                data = b"" if FAULT == "drops-rest" else request[1]
                writer.write(await answer(store, request[0]))
                await writer.drain()
        if data and FAULT == "dies-on-half":
            os._exit(1)


async def main() -> None:
    await (await asyncio.start_server(serve, "127.0.0.1", OPTIONS.port)).serve_forever()


asyncio.run(main())
