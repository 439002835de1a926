"""What no address or form may hold, stopped here so that no view has to think of it."""

from flask import Flask, request
from werkzeug.datastructures import ImmutableMultiDict, MultiDict
from werkzeug.exceptions import NotFound
from werkzeug.routing import IntegerConverter, Map

from ardoise.base.ids import LARGEST_ID
from ardoise.web.shared.security import is_api_request
from ardoise.web.shared.size_limits import TooLarge, too_many_fields
from ardoise_graders.base.messages import storable

MAX_FORM_FIELDS = 25_000
"""The largest question has 100 parts of 200 boxes."""


class _Id(IntegerConverter):
    regex = "[0-9]+"

    def __init__(self, map: Map) -> None:
        super().__init__(map, max=LARGEST_ID)


def init_app(app: Flask) -> None:
    """Call it before any route or other hook is added."""
    app.url_map.converters["int"] = _Id
    app.before_request(_screen)


def _screen() -> None:
    # PostgreSQL refuses NUL even in a search. Werkzeug's decoding lets no lone surrogate through.
    if request.routing_exception is None and "\0" in request.path:
        request.routing_exception = NotFound()
    if request.routing_exception or is_api_request():
        return
    is_encoded = request.mimetype == "application/x-www-form-urlencoded"
    # Werkzeug counts the fields of multipart forms only.
    if is_encoded and request.get_data().count(b"&") >= MAX_FORM_FIELDS:
        raise TooLarge(too_many_fields(MAX_FORM_FIELDS))
    if request.query_string:
        request.args = _storable(request.args)
    if request.mimetype:
        request.form = _storable(request.form)


def _storable(fields: MultiDict[str, str]) -> ImmutableMultiDict[str, str]:
    return ImmutableMultiDict([(name, storable(text)) for name, text in fields.items(multi=True)])
