"""Making sense of what servers send in many shapes: pictures, and the words around them."""

import contextlib
import hashlib
import json
import re
from functools import lru_cache

from wirejudge_clients.quotes import pictures
from wirejudge_clients.quotes.dialect import BASE64, Reply


@lru_cache(maxsize=64)
def picture(value: str) -> tuple[str, str]:
    """Its look, which is the same for the same pixels, and its metadata. Raises ValueError if it cannot be decoded."""
    image = pictures.decode(value)
    notes = [item for pair in image.info.items() for item in pair]  # Exif is among them, as bytes
    texts = (note.replace(b"\0", b"").decode("latin-1") if isinstance(note, bytes) else str(note) for note in notes)
    return hashlib.sha256(repr(image.size).encode() + image.convert("RGBA").tobytes()).hexdigest(), " ".join(texts)


def look(reply: Reply) -> str:
    """Empty if the reply has no picture that can be decoded."""
    with contextlib.suppress(ValueError):
        return picture(str(reply.last("picture")))[0]
    return ""


def words(reply: Reply) -> str:
    """All the text of a reply, but for pictures, their captions, fields' names and anything that looks like base64."""
    text = json.dumps(reply.frames, ensure_ascii=False)
    for value in (value for name in ("picture", "caption") for value in reply.values.get(name, ())):
        text = text.replace(json.dumps(value, ensure_ascii=False)[1:-1], "")
    return re.sub(r'"[a-z]+": |\\n', " ", BASE64.sub("", text))
