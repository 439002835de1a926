"""Tells waiting threads, in any process, that something has happened. A signal may be lost."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from sqlalchemy import func, select

from ardoise.storage.postgres import PostgresDatabase

logger = logging.getLogger(__name__)

_CHANNEL = "ardoise"
_RETRY_SECONDS = 1
_CLOSE_SECONDS = 0.05


class Signals:
    def __init__(self, database: PostgresDatabase) -> None:
        self._database = database
        self._waiting: dict[threading.Event, str] = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._listener = threading.Thread(target=self._keep_listening, name="signals", daemon=True)

    def send(self, subject: str) -> None:
        with self._database.unlocked() as session:
            session.execute(select(func.pg_notify(_CHANNEL, subject)))

    @contextmanager
    def expecting(self, subject: str) -> Iterator[threading.Event]:
        """The event is also set whenever the signal may have been missed: look, then wait again."""
        event = threading.Event()
        with self._lock:
            self._waiting[event] = subject
            if self._listener.ident is None:
                self._listener.start()
        try:
            yield event
        finally:
            with self._lock:
                del self._waiting[event]

    def close(self) -> None:
        self._closing.set()
        if self._listener.is_alive():
            self._listener.join()

    def _keep_listening(self) -> None:
        while not self._closing.is_set():
            try:
                self._listen()
            except psycopg.Error as error:
                # Each request that the outage fails says so already.
                logger.info("Not listening for signals: %s", error)
                self._closing.wait(_RETRY_SECONDS)

    def _listen(self) -> None:
        arguments = self._database.connection_arguments()
        with psycopg.connect(**arguments, autocommit=True) as connection:
            connection.execute(f"LISTEN {_CHANNEL}")
            self._wake(None)
            while not self._closing.is_set():
                for notification in connection.notifies(timeout=_CLOSE_SECONDS):
                    self._wake(notification.payload)

    def _wake(self, subject: str | None) -> None:
        with self._lock:
            for event, awaited in self._waiting.items():
                if subject in (None, awaited):
                    event.set()
