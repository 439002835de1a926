"""The requests of an exam's page, with the timing of `draft.js` and `exams.js`."""

import asyncio
import html
import json
import re
import secrets
import time
from dataclasses import dataclass, field
from urllib.parse import urlencode

PAUSE_SECONDS = 0.7
LONGEST_WAIT_SECONDS = 5
SAVE_PATIENCE_SECONDS = 15
CLOCK_SECONDS = 3
"""In the last minute."""


@dataclass
class Page:
    port: int
    cookie: str
    path: str
    clock_path: str
    fields: dict[str, str] = field(default_factory=dict)
    answer_name: str = ""
    text: str = ""
    saved: str = ""
    number: int = 0
    changed_at: float = 0
    unsaved_since: float | None = None
    save_seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    async def open(self) -> None:
        head, body = await self._ask("GET", self.path, "")
        self.cookie = re.search(r"Set-Cookie: (session=[^;]+)", head)[1]
        form = body[body.index("data-live") :].partition("</form>")[0]
        hidden = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form)
        self.fields = {name: html.unescape(value) for name, value in hidden}
        self.fields |= {"page": str(secrets.randbits(31)), "expression": "", "do": "save"}
        self.answer_name = re.search(r'<textarea [^>]*name="(\w+)"', form)[1]

    def type(self, characters: str) -> None:
        self.text += characters
        self.changed_at = time.time()
        self.unsaved_since = self.unsaved_since or self.changed_at

    async def save(self) -> None:
        text, began = self.text, time.time()
        self.number += 1
        self.unsaved_since = None
        form = urlencode(self.fields | {self.answer_name: text, "number": self.number})
        head, _ = await self._ask("POST", self.path, "X-Fragment: question\r\n", form)
        self.save_seconds.append(time.time() - began)
        if "X-Draft-Outcome: saved" in head:
            self.saved = text

    async def read_clock(self) -> float:
        _, body = await self._ask("GET", self.clock_path, "X-Fragment: clock\r\n")
        return json.loads(body)["seconds_left"]

    async def sit(self, exam_end: float) -> None:
        """Saves one at a time. At the end, drops the save under way and sends the last."""
        saving = asyncio.create_task(self._keep_saving())
        reading = asyncio.create_task(self._keep_reading(exam_end))
        # The page looks at its clock four times a second.
        await asyncio.sleep(exam_end + 0.25 - time.time())
        saving.cancel()
        if self.saved != self.text:
            await self.save()
        await reading

    async def _keep_saving(self) -> None:
        while True:
            await asyncio.sleep(0.1)
            now, since = time.time(), self.unsaved_since
            if since and now > min(self.changed_at + PAUSE_SECONDS, since + LONGEST_WAIT_SECONDS):
                try:
                    async with asyncio.timeout(SAVE_PATIENCE_SECONDS):
                        await self.save()
                except TimeoutError:
                    self.unsaved_since = self.changed_at = time.time()

    async def _keep_reading(self, exam_end: float) -> None:
        await asyncio.sleep(secrets.randbelow(1000) * CLOCK_SECONDS / 1000)
        while time.time() < exam_end + 2 * CLOCK_SECONDS:
            await self.read_clock()
            await asyncio.sleep(CLOCK_SECONDS)

    async def _ask(self, method: str, path: str, headers: str, form: str = "") -> tuple[str, str]:
        """On a new connection: the server closes one that has been idle for two seconds."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(
                f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {self.cookie}\r\n{headers}"
                "Connection: close\r\nContent-Type: application/x-www-form-urlencoded\r\n"
                f"Content-Length: {len(form)}\r\n\r\n{form}".encode()
            )
            head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        finally:
            writer.close()
        if not head.startswith("HTTP/1.1 2"):
            self.errors.append(head.partition("\r\n")[0])
        return head, body
