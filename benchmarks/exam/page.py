"""The requests of an exam's page, with the timing of `draft.js` and `exams.js`."""

import asyncio
import json
import random
import re
import time
from bisect import bisect_right
from dataclasses import dataclass, field
from urllib.parse import urlencode

from benchmarks.exam.browser import Browser, form_with

BEGINNING = "def double(x):\n    return 2 * x\n" + "# A line of reasoning.\n" * 40 + "# "
PAUSE_SECONDS = 0.7
LONGEST_WAIT_SECONDS = 5
CLOCK_SECONDS, LAST_MINUTE_CLOCK_SECONDS = 15, 3


@dataclass
class Page:
    browser: Browser
    path: str
    clock_path: str
    form: str
    """Encoded, up to what is typed after `BEGINNING`."""
    typed: str = ""
    saved: str = ""
    number: int = 0
    save_seconds: list[float] = field(default_factory=list)

    @classmethod
    def read(cls, browser: Browser, path: str, page: str) -> "Page":
        form, fields = form_with(page, "data-live")
        fields |= {"page": str(random.getrandbits(31)), "expression": "", "do": "save"}
        fields[re.search(r'<textarea [^>]*name="(\w+)"', form)[1]] = BEGINNING
        return cls(browser, path, re.search(r'data-url="(\S+/clock)"', page)[1], urlencode(fields))

    async def save(self, typed: str) -> None:
        """`typed` holds letters only."""
        self.typed, began = typed, time.perf_counter()
        self.number += 1
        form = f"{self.form}{typed}&number={self.number}"
        try:
            head, _ = await self.browser.ask(self.path, "X-Fragment: question\r\n", form)
        finally:
            self.save_seconds.append(time.perf_counter() - began)
        if "X-Draft-Outcome: saved" in head:
            self.saved = typed

    async def sit(self, keys: list[float], letters: str, exam_end: float) -> None:
        """A letter is typed at each of the times in `keys`.

        Saves go one at a time. At the end, the one under way is dropped and the last is sent.
        """
        saving = asyncio.create_task(self._keep_saving(keys, letters))
        reading = asyncio.create_task(self._keep_reading_the_clock(exam_end))
        # The page looks at its clock four times a second.
        await asyncio.sleep(exam_end + random.uniform(0, 0.25) - time.time())
        saving.cancel()
        if self.saved != letters:
            await self.save(letters)
        await reading

    async def _keep_saving(self, keys: list[float], letters: str) -> None:
        while (last := len(self.typed)) < len(keys):
            latest = keys[last] + LONGEST_WAIT_SECONDS
            while last + 1 < len(keys) and keys[last + 1] < min(keys[last] + PAUSE_SECONDS, latest):
                last += 1
            await asyncio.sleep(min(keys[last] + PAUSE_SECONDS, latest) - time.time())
            await self.save(letters[: bisect_right(keys, time.time())])

    async def _keep_reading_the_clock(self, exam_end: float) -> None:
        near = 60 + random.uniform(0, LAST_MINUTE_CLOCK_SECONDS)
        while (left := exam_end - time.time()) > -2 * LAST_MINUTE_CLOCK_SECONDS:
            _, body = await self.browser.ask(self.clock_path, "X-Fragment: clock\r\n")
            assert abs(json.loads(body)["seconds_left"] - left) < 60
            await asyncio.sleep(max(LAST_MINUTE_CLOCK_SECONDS, min(CLOCK_SECONDS, left - near)))
