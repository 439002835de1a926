"""The least HTTP that talks to the API: the load shares its cores with the server."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from ardoise.runtime.course import ItemRef


@dataclass(frozen=True)
class Connection:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def submit(self, token: str, place: ItemRef, source: str) -> dict:
        """With a key, as a page sends one."""
        path = f"courses/{place.course_id}/assignments/{place.assignment_id}"
        return await self._ask(
            f"POST /api/v1/{path}/exercises/{place.item_id}/submissions",
            f"Authorization: Bearer {token}\r\nIdempotency-Key: {secrets.token_hex(8)}",
            json.dumps({"answer": source}),
        )

    async def follow(self, token: str, verdict: dict, pause: float) -> dict:
        """Asks again for as long as it is pending, less and less often."""
        while verdict["status"] == "pending":
            await asyncio.sleep(pause)
            pause = min(1.5 * pause, 1)
            line = f"GET /api/v1/submissions/{verdict['id']}"
            verdict = await self._ask(line, f"Authorization: Bearer {token}")
        return verdict

    async def _ask(self, line: str, headers: str, body: str = "") -> dict:
        self.writer.write(
            f"{line} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = int(head.partition(b"Content-Length:")[2].split()[0])
        reply = await self.reader.readexactly(length)
        if head.split(maxsplit=2)[1] not in (b"200", b"201"):
            raise ConnectionError(f"{head.splitlines()[0].decode()}: {reply[:200]!r}")
        return json.loads(reply)


@asynccontextmanager
async def connect(port: int) -> AsyncIterator[Connection]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        yield Connection(reader, writer)
    finally:
        writer.close()
