"""A web server that keeps to README.md, unless --fault gives it one mistake."""

import argparse
import asyncio
import contextlib
import os
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--fault")
parser.add_argument("port", type=int)
parser.add_argument("root", type=Path)
OPTIONS = parser.parse_args()
FAULT, ROOT = OPTIONS.fault, OPTIONS.root.resolve()
TYPES = {".html": "text/html", ".txt": "text/plain", ".png": "image/png"}
TURN = asyncio.Semaphore(1 if FAULT == "one-at-a-time" else 10_000)


def look_up(target: str) -> tuple[str, str, bytes]:
    """The status, the type and the body."""
    path = (ROOT / target.lstrip("/")).resolve()
    if ROOT not in path.parents and FAULT != "dots":
        return "403 Forbidden", "text/plain", b"Forbidden.\n"
    if not path.is_file():
        return "500 Oops" if FAULT == "missing-is-500" else "404 Not Found", "text/plain", b"No such file.\n"
    body = path.read_bytes().replace(b"\r\n", b"\n") if FAULT == "text-mode" else path.read_bytes()
    kind = "text/html" if FAULT == "all-html" else TYPES.get(path.suffix, "application/octet-stream")
    return "201 Created" if FAULT == "wrong-status" else "200 OK", kind, body


def respond(request: str) -> bytes:
    method, target, *_ = request.split()
    status, kind, body = look_up(target)
    lines = [f"HTTP/1.1 {status}", f"Content-Type: {kind}", f"Content-Length: {len(body)}", "", ""]
    head = ("\n" if FAULT == "bare-lf" else "\r\n").join(lines).encode()
    return head if method == "HEAD" and FAULT != "head-body" else head + body


async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    data = ""
    while more := (await reader.read(65536)).decode("latin-1"):
        data = more if FAULT == "one-read" else data + more
        while "\r\n\r\n" in data:
            request, _, data = data.partition("\r\n\r\n")
            data = "" if FAULT == "drops-rest" else data
            writer.write(respond(request))
            await writer.drain()
            is_last = "connection:close" in request.lower().replace(" ", "").split("\r\n")
            if FAULT == "closes" or (is_last and FAULT != "stays-open"):
                return
    if data and FAULT == "dies-on-half":
        os._exit(1)


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    async with TURN:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError, ValueError):
            await converse(reader, writer)


async def main() -> None:
    await (await asyncio.start_server(serve, "127.0.0.1", OPTIONS.port)).serve_forever()


asyncio.run(main())
