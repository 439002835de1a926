"""Answers that come as files or as a command's arguments."""

import json
from pathlib import Path
from typing import IO

from ardoise_graders.base.messages import storable
from ardoise_graders.code.notebooks import MAX_NOTEBOOK_BYTES, notebook_code
from ardoise_graders.question import Answer, Question, Unreadable

MAX_FILE_BYTES = 1_000_000
_ANSWERED_IN_JSON = ("choice", "ordering", "matching", "parts")


def read_answer(given: Path | str, question: Question) -> Answer:
    """Raises `Unreadable`."""
    if isinstance(given, str):
        return _from_text(storable(given), question)
    try:
        with given.open("rb") as file:
            if question.kind != "file":
                return _from_text(read_file(file, given.name, question), question)
            from ardoise_graders.kinds.file import FileQuestion  # As in the registry: only if used.

            assert isinstance(question, FileQuestion)
            return question.with_files(None, [(given.name, file)])[0]
    except OSError as error:
        raise Unreadable("The file cannot be read: {cause}.", cause=error.strerror) from None


def read_file(file: IO[bytes], name: str, question: Question) -> str:
    """Its text or, of a notebook, its code. Raises `Unreadable`."""
    is_notebook = question.takes_notebooks and name.lower().endswith(".ipynb")
    content = file.read((MAX_NOTEBOOK_BYTES if is_notebook else MAX_FILE_BYTES) + 1)
    if len(content) > MAX_NOTEBOOK_BYTES:
        raise Unreadable("The notebook is larger than 20 MB. Clear its outputs, and save it.")
    if len(content) > MAX_FILE_BYTES and not is_notebook:
        raise Unreadable("The file is larger than 1 MB.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("The file is not UTF-8. Save it as UTF-8.") from None
    return notebook_code(text) if is_notebook else text


def no_file_sent() -> Unreadable:
    return Unreadable("No file was opened. Choose one, then press “Open the file”.")


def _from_text(text: str, question: Question) -> Answer:
    try:
        answer: Answer = json.loads(text) if question.kind in _ANSWERED_IN_JSON else text
    except (ValueError, RecursionError):
        raise Unreadable("This answer must be JSON: a list of ids, or an object.") from None
    return answer
