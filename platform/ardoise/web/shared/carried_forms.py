"""Which forms are carried through a new login, so that what was typed in them is not lost."""

from collections.abc import Sequence

from flask import request

_QUESTION_ENDPOINTS = ("assignments.act", "revision.play")
_RESTORE = ("do", "restore")
# These need no login, or are steps of one.
_LOGIN_BLUEPRINTS = ("accounts", "language", "signon")
_JOINING = "classlist.join"


def fields_to_carry() -> list[tuple[str, str]]:
    """Those of the form being sent. Empty for a password, a file, or another site's form."""
    if request.method != "POST" or request.mimetype != "application/x-www-form-urlencoded":
        return []
    if request.blueprint in _LOGIN_BLUEPRINTS or request.endpoint == _JOINING:
        return []
    fields = [pair for pair in request.form.items(multi=True) if pair[0] != "csrf_token"]
    if any("password" in name for name, _ in fields):
        return []
    # An answer only goes back to its box, so it needs no proof of where it came from.
    if request.endpoint in _QUESTION_ENDPOINTS and "rating" not in request.form:
        answer = [pair for pair in fields if pair[0] not in ("do", "load")]
        return [] if _is_from_this_site() is False else [*answer, _RESTORE]
    return fields if _is_from_this_site() else []


def is_answer(fields: Sequence[tuple[str, str]]) -> bool:
    return _RESTORE in fields


def _is_from_this_site() -> bool | None:
    """None if the browser does not say. Over plain HTTP, it sends only `Origin`."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    if request.origin:
        return request.origin == f"{request.scheme}://{request.host}"
    return None
