"""Says what went wrong and what to do next: as a page, or as one line for a question's script."""

from flask import Flask, Response, render_template
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError

from ardoise.base.errors import Refusal, Refused
from ardoise.web.question.block import wants_fragment
from ardoise.web.shared.language import _, language
from ardoise.web.shared.size_limits import reason_for


def init_app(app: Flask) -> None:
    app.register_error_handler(HTTPException, show_error)
    # An untrusted host gets no page, since no address can be built for it.
    app.register_error_handler(SecurityError, lambda error: error.get_response())
    app.register_error_handler(Refused, _show_refusal)


def show_error(error: HTTPException) -> ResponseReturnValue:
    response = _show(error.code or 500, *_wording(error))
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def refusal_text(reason: Refusal) -> str:
    return {
        Refusal.NOT_OPEN: _("This assignment has not opened yet."),
        Refusal.NOT_STARTED: _("Start this exam from its page first."),
        Refusal.LOCKED: _("This assignment opens once you have passed another. See its page."),
        Refusal.CLOSED: _("This assignment has closed, and takes no more answers."),
        Refusal.NO_ATTEMPTS: _("You have used all your attempts at this exercise."),
        Refusal.TAKES_NO_ANSWER: _("This item takes no answer."),
        Refusal.NO_STEPPING: _("Stepping through code is turned off in this assignment."),
        Refusal.NEWER_DRAFT: _(
            "Your draft has changed since that page was opened. Go back, and reload it."
        ),
        Refusal.TEAM_CHANGED: _("Your team has just changed. Open the item again."),
        Refusal.VARIANT_CHANGED: _(
            "The numbers of this question have changed, so your answer was not submitted. "
            "Reload the page to see the new ones."
        ),
    }[reason]


def _show_refusal(refused: Refused) -> ResponseReturnValue:
    return _show(403, _("Not available"), refusal_text(refused.reason))


def _show(code: int, title: str, advice: str) -> Response:
    if wants_fragment():
        return Response(advice, code, mimetype="text/plain")
    return Response(render_template("error.html", code=code, title=title, advice=advice), code)


def _wording(error: HTTPException) -> tuple[str, str]:
    if isinstance(error, CSRFError):
        return _("This form has expired"), _(
            "Go back, reload the page and try again. Ardoise needs cookies to be allowed."
        )
    if isinstance(error, RequestEntityTooLarge):
        return _("Too much was sent"), reason_for(error).to(language())
    match error.code or 500:
        case 403:
            return _("Not available"), _("Your role in this course does not allow this just now.")
        case 404:
            return _("Page not found"), _("It may have been moved, or belong to another class.")
        case 429:
            return _("Too many requests"), _("Wait a moment, then try again. Nothing was lost.")
        case code if code >= 500:
            return _("Something failed on our side"), _(
                "What you had submitted is safe. Try again in a moment."
            )
    return _("This request was not understood"), _("Go back, reload the page and try again.")
