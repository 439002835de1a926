"""How servers and workers log, on standard error. Each line has a subject, and no secret."""

import logging
import os
import re
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sqlalchemy.exc import DBAPIError

from ardoise.base.errors import CannotProceed, StorageUnavailable
from ardoise_graders.sandbox.errors import SandboxUnavailable

_subject: ContextVar[str] = ContextVar("subject", default="-")

# Our own messages quote no secret. These are for the messages of libraries.
_SECRETS = (
    (re.compile(r"(?<=://)[^\s/]*@"), "…@"),
    (re.compile(r"\?[^\s=]+=\S*"), "?…"),
    (re.compile(r"(?i)\b(bearer |password=)\S+"), r"\1…"),
    # gunicorn quotes the line or the header that it could not read.
    (re.compile(r"(?s)(Invalid request from ip=\S+ [\w ]*).*"), r"\1"),
)
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_QUOTE_NO_VALUE = (
    ArithmeticError,
    AttributeError,
    CannotProceed,
    ImportError,
    IndexError,
    NameError,
    RecursionError,
    SandboxUnavailable,
    StorageUnavailable,
)


def start_logging(level: str = "warning") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    # No line tells these, and finding them is slow: see the logging HOWTO's "Optimization".
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    threading.excepthook = _log_lost_thread
    # Below warnings, libraries tell what they send and receive.
    logging.getLogger("ardoise").setLevel(level.upper())
    # During an outage, it would repeat several times a second what the worker says once.
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Marks all that this thread logs meanwhile, as in `about("submission 12")`."""
    token = _subject.set(subject)
    try:
        yield
    finally:
        _subject.reset(token)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = record.getMessage()
        if record.exc_info and record.exc_info[1]:
            text = f"{text}\n{_traceback(record.exc_info[1])}"
        for pattern, replacement in _SECRETS:
            text = pattern.sub(replacement, text)
        # Only the first line starts at the margin, so no quoted text can pass for an entry.
        text = _CONTROLS.sub(" ", text).replace("\n", "\n  ")
        heading = f"{self.formatTime(record)} {record.levelname} [{_subject.get()}]"
        return f"{heading} {record.name}: {text}"


def _traceback(last: BaseException) -> str:
    chain: list[BaseException] = []
    error: BaseException | None = last
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return "\nWhich led to:\n".join(
        "".join(traceback.format_tb(each.__traceback__)) + _describe(each)
        for each in reversed(chain)
    )


def _describe(error: BaseException) -> str:
    """Most errors quote the value at fault, which may be a password or a student's answer."""
    from jinja2 import TemplateError  # Slow to import, and only pages need it otherwise.

    kind = type(error)
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    if isinstance(error, (*_QUOTE_NO_VALUE, TemplateError)) or os.environ.get("ARDOISE_TRACEBACK"):
        return f"{name}: {error}"
    if isinstance(error, DBAPIError):
        return f"{name} in {error.statement}"
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f"{name}: {os.strerror(error.errno)}"
    return name


def _log_lost_thread(failure: threading.ExceptHookArgs) -> None:
    logging.getLogger(__name__).error("A thread failed", exc_info=failure.exc_value)
