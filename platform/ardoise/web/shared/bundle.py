"""Serves the scripts, styles and fonts that `platform/frontend` builds."""

import json
import mimetypes
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, request, send_from_directory, url_for

FOLDER = Path(__file__).parent.parent / "bundle"
ONE_YEAR = 365 * 24 * 3600
_COMPRESSED = (".js", ".mjs", ".css")
_WORKER_POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval'"
"""A worker is bound by its own policy, not by its page's. That of PDF.js reads students' files."""

blueprint = Blueprint("bundle", __name__)


@blueprint.app_template_global()
def bundled(entry: str) -> str:
    """The address of an entry point, such as `main.js`. It changes with the content."""
    return url_for("bundle.file", name=_manifest()[entry])


@cache
def _manifest() -> dict[str, str]:
    try:
        return dict(json.loads((FOLDER / "manifest.json").read_bytes()))
    except FileNotFoundError:
        raise RuntimeError("The browser bundle is missing. Run `make bundle`.") from None


@blueprint.get("/bundle/<name>")
def file(name: str) -> Response:
    is_compressed = name.endswith(_COMPRESSED) and bool(request.accept_encodings["gzip"])
    response = send_from_directory(
        FOLDER,
        f"{name}.gz" if is_compressed else name,
        mimetype=mimetypes.guess_type(name)[0],
        download_name=name,
        max_age=ONE_YEAR,
    )
    if is_compressed:
        response.content_encoding = "gzip"
    if ".worker." in name:
        response.headers["Content-Security-Policy"] = _WORKER_POLICY
    response.vary.add("Accept-Encoding")
    response.cache_control.immutable = True
    return response
