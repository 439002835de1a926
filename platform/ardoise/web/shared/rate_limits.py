"""What a request that comes too fast, or after too many wrong guesses, is told."""

from flask import Flask, current_app
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import TooManyRequests

from ardoise.accounts.guess_limits import Throttled
from ardoise.accounts.people import Account
from ardoise.accounts.rate_limits import RateLimit, RateLimiter
from ardoise.runtime.grading.user_locks import TooManyRuns
from ardoise.web.shared.language import ngettext


def init_app(app: Flask) -> None:
    app.extensions["rate_limiter"] = app.config.get("RATE_LIMITER") or RateLimiter()

    @app.errorhandler(Throttled)
    def refuse(throttled: Throttled) -> ResponseReturnValue:
        error = TooManyRequests(str(throttled), retry_after=throttled.wait_seconds)
        return app.handle_http_exception(error)

    app.register_error_handler(TooManyRuns, lambda _: refuse(Throttled(1)))


def check_rate_limit(limit: RateLimit, account: Account) -> None:
    """Raises `Throttled`, which is answered with 429 and `Retry-After`."""
    current_app.extensions["rate_limiter"].count(limit, account.id)


def wait_text(throttled: Throttled) -> str:
    minutes = -(-throttled.wait_seconds // 60)
    return ngettext(
        "Too many wrong tries. Try again in %(num)s minute.",
        "Too many wrong tries. Try again in %(num)s minutes.",
        minutes,
    ) % {"num": minutes}
