"""Sends a handed-in file so that it cannot run, whatever it holds."""

from collections.abc import Sequence
from types import MappingProxyType
from urllib.parse import quote

from flask import Response, abort

from ardoise.coursework.files.reading import StoredFile
from ardoise.web.shared.current import current_site
from ardoise.web.shared.security import ASSET_POLICY

IMAGE_TYPES = MappingProxyType(
    {
        ".avif": "image/avif",
        ".bmp": "image/bmp",
        ".gif": "image/gif",
        ".jpeg": "image/jpeg",
        ".jpg": "image/jpeg",
        ".png": "image/png",
        # In an `img`, it runs no script and loads nothing.
        ".svg": "image/svg+xml",
        ".webp": "image/webp",
    }
)


def file_response(files: Sequence[StoredFile], number: int) -> Response:
    """Numbered from 1. Always a download, and never of a type that a `script` or `link` takes."""
    file = files[number - 1] if 1 <= number <= len(files) else abort(404)
    media_type = IMAGE_TYPES.get(file.ending, "application/octet-stream")
    return Response(
        file.chunks(current_site()),
        content_type=media_type,
        headers={
            "Content-Length": str(file.size),
            "Content-Disposition": _attachment(file),
            "Content-Security-Policy": ASSET_POLICY + "sandbox",
            "Cross-Origin-Resource-Policy": "same-origin",
        },
    )


def _attachment(file: StoredFile) -> str:
    encoded = quote(file.name, safe="")
    plain = file.name if encoded == file.name else f"file{file.ending}"
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{encoded}"
