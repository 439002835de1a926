"""Writes that queue together share one commit, and none learns its fate before it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import create_engine

from ardoise.base.errors import StorageUnavailable
from ardoise.storage.group_commit import GroupCommit
from ardoise.storage.sqlite_sessions import Driver, HeldConnection

from tests.builders.processes import eventually

SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE notes (text PRIMARY KEY, after REFERENCES notes DEFERRABLE INITIALLY DEFERRED);
"""


class Notes:
    def __init__(self, file):
        options = {"factory": Driver, "check_same_thread": False, "isolation_level": None}
        self.engine = create_engine(f"sqlite:///{file}", connect_args=options)
        self.commits, self.sql = GroupCommit(self._connect, None), []

    def stored(self):
        with closing(HeldConnection(self.engine)) as held:
            return sorted(text for (text,) in held.fetch("SELECT text FROM notes", ()))

    def together(self, *writes):
        """Each one's error, or what another connection could read once it had returned."""
        has_begun = threading.Event()

        def run(write, waits_for=0):
            with self.commits.writing(is_small=True) as held:
                has_begun.set()
                eventually(lambda: len(self.commits._queued) >= waits_for)
                write(held)
            return self.stored()

        with ThreadPoolExecutor(len(writes)) as threads:
            first = threads.submit(run, writes[0], len(writes) - 1)
            has_begun.wait()
            futures = [first, *(threads.submit(run, write) for write in writes[1:])]
        return [type(each.exception()) if each.exception() else each.result() for each in futures]

    def close(self):
        self.commits.close()
        self.engine.dispose()

    def _connect(self):
        held = HeldConnection(self.engine)
        held.driver.executescript(f"{SCHEMA} PRAGMA foreign_keys = ON;")
        held.driver.set_trace_callback(self.sql.append)
        return held


def add(text, after=None):
    return lambda held: held.run("INSERT INTO notes VALUES (?, ?)", (text, after))


def add_then_fail(held):
    add("undone")(held)
    raise ZeroDivisionError


@pytest.fixture
def notes(tmp_path):
    with closing(Notes(tmp_path / "notes")) as notes:
        yield notes


def test_they_share_one_commit_and_return_after_it(notes):
    assert notes.together(add("a"), add("b"), add("c")) == [["a", "b", "c"]] * 3
    assert notes.sql.count("COMMIT") == 1


@pytest.mark.parametrize("position", [0, 1, 2])
def test_one_that_fails_fails_alone(notes, position):
    writes = [add("a"), add("b")]
    writes.insert(position, add_then_fail)
    outcomes = notes.together(*writes)
    assert (outcomes.pop(position), notes.stored()) == (ZeroDivisionError, ["a", "b"])
    assert all(text in seen for text, seen in zip("ab", outcomes, strict=True))


def test_a_commit_that_fails_is_told_to_all_and_keeps_nothing(notes):
    assert notes.together(add("a"), add("b", after="nothing")) == [StorageUnavailable] * 2
    assert notes.together(add("c")) == [["c"]]


def test_a_transaction_that_sqlite_has_undone_is_told_to_all(notes):
    def lose_everything(held):
        held.run("ROLLBACK")
        raise ZeroDivisionError

    assert notes.together(add("a"), lose_everything) == [StorageUnavailable] * 2
    assert notes.together(add("c")) == [["c"]]
