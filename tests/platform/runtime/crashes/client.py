"""HTTP to a server that may die at any moment, from the API and from an exam's page."""

import html
import http.client
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from threading import Event
from urllib.parse import urlencode

from tests.builders.processes import eventually

PATIENCE_SECONDS = 90


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str


class Client:
    """A request that gets no reply is sent again, and so is one that gets an excused status."""

    def __init__(self, ports, excused=()):
        self.sent_again = 0
        self.cut_short = 0
        """Requests whose connection was accepted, and then lost."""
        self._ports, self._excused = ports, excused

    def ask(self, path, headers, body=None, *, number=0):
        port = self._ports[number % len(self._ports)]
        deadline = time.monotonic() + PATIENCE_SECONDS
        is_first_try = True
        while time.monotonic() < deadline:
            reply = self._try(port, path, headers, body)
            if reply and reply.status not in self._excused:
                self.sent_again += not is_first_try
                return reply
            is_first_try = False
            time.sleep(0.1)
        raise AssertionError("The server never came back.")

    def submit(self, place, token, answer, key, headers=None, *, number=0):
        path = "/api/v1/courses/algebra/assignments/{}/exercises/{}/submissions".format(*place)
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": key, **(headers or {})}
        return self.ask(path, headers, json.dumps({"answer": answer}), number=number)

    def _try(self, port, path, headers, body):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        with closing(connection):
            try:
                connection.request("GET" if body is None else "POST", path, body, headers)
                reply = connection.getresponse()
                return Reply(reply.status, reply.headers, reply.read().decode())
            except ConnectionRefusedError:
                pass
            except (ConnectionError, http.client.HTTPException):
                self.cut_short += 1
        return None


class ExamPage:
    """It starts the exam, opens `average`, then sends what `draft.js` would."""

    def __init__(self, client, cookie, exam_id):
        self._client, self._cookie, self._exam_id = client, cookie, exam_id
        self._number = 0
        exam = f"/courses/algebra/assignments/{exam_id}"
        self._path = f"{exam}/items/average"
        start = self._ask(exam)
        self._cookie = start.headers.get("Set-Cookie", cookie).partition(";")[0]
        assert self._ask(exam, {"csrf_token": _hidden(start.text)["csrf_token"]}).status == 303
        form = self._ask(self._path).text.partition("data-live")[2].partition("</form>")[0]
        self._fields = _hidden(form) | {"page": 1, "expression": ""}
        self._answer_name = re.search(r'<textarea [^>]*name="(\w+)"', form)[1]

    def send(self, text, action="save", headers=None):
        self._number += 1
        fields = self._fields | {self._answer_name: text, "number": self._number, "do": action}
        return self._ask(self._path, fields, {"X-Fragment": "question", **(headers or {})})

    def stored_stamp(self):
        return self._ask(self._path, headers={"X-Fragment": "question"}).headers["X-Draft-Stamp"]

    def hand_in(self):
        fields = {"csrf_token": self._fields["csrf_token"]}
        assert self._ask(f"/courses/algebra/exams/{self._exam_id}/hand-in", fields).status == 303

    def _ask(self, path, fields=None, headers=None):
        ours = {"Cookie": self._cookie, "Content-Type": "application/x-www-form-urlencoded"}
        return self._client.ask(path, ours | (headers or {}), fields and urlencode(fields))


def _hidden(markup):
    found = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', markup)
    return {name: html.unescape(value) for name, value in found}


class Crowd:
    """Threads that each repeat a step, until it returns False or they are stopped."""

    def __init__(self, steps, pause):
        self._stopping, self._pause = Event(), pause
        self._threads = ThreadPoolExecutor(len(steps))
        self._running = [self._threads.submit(self._repeat, step) for step in steps]

    def wait_until(self, condition):
        """Raises what any of them has raised."""

        def is_reached():
            for each in self._running:
                if each.done():
                    each.result()
            return condition()

        eventually(is_reached, PATIENCE_SECONDS)

    def join(self):
        for each in self._running:
            each.result()

    def finish(self):
        """Each first gets its last reply, so that nothing stored is unaccounted for."""
        self._stopping.set()
        self.join()

    def close(self):
        self._stopping.set()
        self._threads.shutdown()

    def _repeat(self, step):
        while not self._stopping.wait(self._pause) and step() is not False:
            pass
