"""What a request that is too large is told: the limit that its sender must keep to."""

from flask import g, request
from werkzeug.exceptions import RequestEntityTooLarge

from ardoise.base.wording import Wording, say
from ardoise.runtime.grading.answers import MAX_ANSWER_CHARACTERS

_TAKE_ANSWERS = ("assignments.act", "api.post_submission")


class TooLarge(RequestEntityTooLarge):
    def __init__(self, reason: Wording) -> None:
        super().__init__(str(reason))
        self.reason = reason


def allow_body(size: int, *, stated: int) -> None:
    """Reads up to `size` bytes. A larger body is told `stated`, which is what its view takes."""
    request.max_content_length, g.stated_bytes = size, stated


def answer_too_long() -> Wording:
    return say(
        "Your answer is over {limit} characters. Shorten it and try again.",
        limit=MAX_ANSWER_CHARACTERS,
    )


def too_many_fields(limit: int | None) -> Wording:
    return say("A form takes at most {limit} fields.", limit=limit)


def reason_for(error: RequestEntityTooLarge) -> Wording:
    """Werkzeug does not say which of its limits was passed."""
    if isinstance(error, TooLarge):
        return error.reason
    size, most = request.content_length, request.max_content_length or 0
    if size is not None and size <= most:
        in_memory = request.max_form_memory_size or most
        if size <= in_memory:
            return too_many_fields(request.max_form_parts)
        return say(
            "A form takes at most {limit} fields, of {size} MB each.",
            limit=request.max_form_parts,
            size=in_memory // 10**6,
        )
    megabytes = g.get("stated_bytes", most) // 10**6
    reason = say("What was sent is over the limit of {size} MB.", size=megabytes)
    if request.endpoint in _TAKE_ANSWERS and request.mimetype != "multipart/form-data":
        return say(
            "{reason} An answer takes at most {limit} characters.",
            reason=reason,
            limit=MAX_ANSWER_CHARACTERS,
        )
    return reason
