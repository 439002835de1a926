"""The least HTTP that passes for a browser: the load shares its cores with the server."""

import asyncio
import html
import re
from dataclasses import dataclass, field
from urllib.parse import urlencode

_COOKIE = re.compile(r"Set-Cookie: (\w+)=([^;]*)")
_LENGTH = re.compile(r"Content-Length: (\d+)")
_LOCATION = re.compile(r"Location: (\S+)")
_HIDDEN = re.compile(r'type="hidden" name="(\w+)" value="(.*?)"')
_BUNDLED = re.compile(r'<(?:script|link) [^>]*(?:src|href)="(/[^"]+\.(?:js|css))"')


@dataclass
class Browser:
    """It keeps its cookies, its connections, and the scripts and styles that it has fetched."""

    port: int
    cookies: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    _cached: set[str] = field(default_factory=set)
    _idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = field(default_factory=list)

    async def visit(self, path: str, form: dict[str, str] | None = None) -> tuple[str, str]:
        """Follows redirects. Returns the last address and its page."""
        head, body = await self.ask(path, "", form and urlencode(form))
        if moved := _LOCATION.search(head):
            return await self.visit(moved[1])
        page = body.decode()
        for file in set(_BUNDLED.findall(page)) - self._cached:
            self._cached.add(file)
            await self.ask(file, "Accept-Encoding: gzip\r\n")
        return path, page

    async def ask(self, path: str, headers: str, form: str | None = None) -> tuple[str, bytes]:
        cookies = "; ".join(map("=".join, self.cookies.items()))
        request = (
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Cookie: {cookies}\r\n{headers}Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(form or '')}\r\n\r\n{form or ''}"
        ).encode()
        while True:
            is_reused = bool(self._idle)
            try:
                head, body = await self._exchange(request)
                break
            except (ConnectionError, asyncio.IncompleteReadError):
                if not is_reused:  # Otherwise the server had closed it, being idle.
                    raise
        self.cookies.update(_COOKIE.findall(head))
        if head[9] not in "23":
            self.errors.append(head.partition("\r\n")[0])
        return head, body

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    async def _exchange(self, request: bytes) -> tuple[str, bytes]:
        connection = self._idle.pop() if self._idle else None
        reader, writer = connection or await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(request)
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            length = _LENGTH.search(head)
            body = await reader.readexactly(int(length[1])) if length else b""
        except BaseException:
            writer.close()
            raise
        self._idle.append((reader, writer))
        return head, body


def form_with(page: str, mark: str) -> tuple[str, dict[str, str]]:
    """The first form that holds `mark`, and its hidden fields."""
    form = next(each for each in re.findall(r"(?s)<form .*?</form>", page) if mark in each)
    return form, {name: html.unescape(value) for name, value in _HIDDEN.findall(form)}
