"""Every refusal as JSON: `error` for a script, `message` for its user."""

import logging
from types import MappingProxyType

from flask import Response, jsonify
from werkzeug import exceptions

from ardoise.accounts.guess_limits import Throttled
from ardoise.base.errors import Forbidden, NotFound, Refusal, Refused, StorageUnavailable
from ardoise.base.wording import Declined
from ardoise.runtime.grading.answers import OversizedAnswer
from ardoise.web.shared.size_limits import reason_for

logger = logging.getLogger(__name__)

_REFUSALS = MappingProxyType(
    {
        Refusal.NOT_OPEN: "This assignment has not opened yet.",
        Refusal.NOT_STARTED: "Start this exam first.",
        Refusal.NEWER_DRAFT: "A newer draft has been saved.",
        Refusal.LOCKED: "This assignment opens once you have passed those that it requires.",
        Refusal.CLOSED: "This assignment is closed.",
        Refusal.NO_ATTEMPTS: "No attempt is left.",
        Refusal.TAKES_NO_ANSWER: "This item takes no answer.",
        Refusal.NO_STEPPING: "Stepping through code is turned off in this assignment.",
        Refusal.TEAM_CHANGED: "Your team has just changed. Open the item again.",
        Refusal.VARIANT_CHANGED: "Your numbers have changed. Open the item again.",
    }
)
_STORAGE_IS_DOWN = (
    "The database is out of reach or full. "
    "Send this again in a moment, with the same Idempotency-Key."
)


def error_reply(error: Exception) -> Response:
    match error:
        case Refused():
            return _reply(403, error.reason.value, _REFUSALS[error.reason])
        case Forbidden():
            return _reply(403, "forbidden", "You have no right to this.")
        case NotFound():
            return _reply(404, "not_found", "This does not exist, or is not yours to see.")
        case OversizedAnswer():
            return _reply(413, "request_entity_too_large", str(error))
        case exceptions.RequestEntityTooLarge():
            return _reply(413, "request_entity_too_large", str(reason_for(error)))
        case Declined():
            return _reply(403, "declined", str(error))
        case Throttled():
            return error_reply(
                exceptions.TooManyRequests(str(error), retry_after=error.wait_seconds)
            )
        case StorageUnavailable():
            logger.error("%s", error)
            reply = _reply(503, "unavailable", _STORAGE_IS_DOWN)
            reply.headers["Retry-After"] = "5"
            return reply
        case exceptions.HTTPException():
            name = error.name.lower().replace(" ", "_")
            reply = _reply(error.code or 500, name, error.description or "")
            reply.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
            return reply
    logger.error("A request failed", exc_info=error)
    return _reply(500, "internal_server_error", "The request failed on our side. Send it again.")


def _reply(status: int, name: str, message: str) -> Response:
    reply = jsonify(error=name, message=message)
    reply.status_code = status
    return reply
