"""The language of the interface: the visitor's choice, or else their browser's."""

from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import cast

from flask import Blueprint, Flask, abort, redirect, request
from werkzeug import Response
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from ardoise.web.shared.cookies import set_cookie
from ardoise.web.shared.urls import here, next_address
from ardoise_graders.base.translations import LANGUAGES, Language, load_translations

LOCALE_FOLDER = Path(__file__).parents[2] / "locale"
NAMES = MappingProxyType({"en": "English", "fr": "Français"})
COOKIE = "language"

blueprint = Blueprint("language", __name__)


def init_app(app: Flask) -> None:
    app.register_blueprint(blueprint)
    templates = app.jinja_env
    templates.add_extension("jinja2.ext.i18n")
    templates.policies["ext.i18n.trimmed"] = True
    templates.install_gettext_callables(_, ngettext, newstyle=True)  # type: ignore[attr-defined]
    templates.globals.update(language=language, LANGUAGE_NAMES=NAMES, here=here)


def language() -> Language:
    """Remembered, since a page asks for each of its words and figures."""
    environ = request.environ
    if "ardoise.language" not in environ:
        header = request.headers.get("Accept-Language")
        environ["ardoise.language"] = _chosen(request.cookies.get(COOKIE), header)
    return cast(Language, environ["ardoise.language"])


@lru_cache(256)
def _chosen(cookie: str | None, header: str | None) -> Language:
    wanted = cookie or parse_accept_header(header, LanguageAccept).best_match(LANGUAGES)
    return next((each for each in LANGUAGES if each == wanted), "fr")


def _(message: str) -> str:
    return load_translations(LOCALE_FOLDER, language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return load_translations(LOCALE_FOLDER, language()).ngettext(singular, plural, count)


@blueprint.post("/language")
def choose() -> Response:
    if request.form["language"] not in LANGUAGES:
        abort(400)
    response = redirect(next_address(), 303)
    set_cookie(response, COOKIE, request.form["language"], timedelta(days=365))
    return response
