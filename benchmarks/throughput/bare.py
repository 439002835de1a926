"""The least that can store a draft: one view, and one insert that is on disk before the reply."""

import sqlite3
import threading

from flask import Flask, request


def create_app(file: str) -> Flask:
    app, lock = Flask(__name__), threading.Lock()
    database = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    database.execute("CREATE TABLE drafts (id INTEGER PRIMARY KEY, text TEXT)")

    @app.post("/<path:_>")
    def save(_: str) -> tuple[str, int, dict[str, str]]:
        with lock:
            database.execute("INSERT INTO drafts (text) VALUES (?)", [request.get_data()])
        return "", 204, {"X-Draft-Outcome": "saved"}

    return app
