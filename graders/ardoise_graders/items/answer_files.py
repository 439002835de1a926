"""Answers that come as files or as a command's arguments."""

import json
from pathlib import Path

from ardoise_graders.base.messages import say, storable
from ardoise_graders.question import Answer, Unreadable

MAX_FILE_BYTES = 1_000_000
_ANSWERED_IN_JSON = ("choice", "ordering", "matching", "parts")


def read_answer(given: Path | str, kind: str) -> Answer:
    """Raises `Unreadable`."""
    text = _read(given) if isinstance(given, Path) else storable(given)
    return _from_json(text) if kind in _ANSWERED_IN_JSON else text


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise Unreadable(say("The file is larger than 1 MB."))
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable(say("The file is not UTF-8. Save it as UTF-8.")) from None
    except OSError as error:
        raise Unreadable(say("The file cannot be read: {cause}.", cause=error.strerror)) from None


def _from_json(text: str) -> Answer:
    try:
        answer: Answer = json.loads(text)
    except (ValueError, RecursionError):
        raise Unreadable(say("This answer must be JSON: a list of ids, or an object.")) from None
    return answer
