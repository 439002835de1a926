"""What all pages share: templates, language, login, headers and error pages."""

from pkgutil import resolve_name

from flask import Flask

from ardoise.web import (
    bundle,
    error_pages,
    figures,
    formats,
    idempotency,
    language,
    login,
    question,
    read_back,
    security,
    times,
)

# Named rather than imported, since their modules import this package.
FEATURES = (
    "accounts",
    "assignments",
    "catalog",
    "classlist",
    "drafts",
    "exams",
    "gradebook",
    "insight",
    "lms",
    "marking",
    "outage",
    "publishing",
    "regrading",
    "revision",
    "schedule",
    "signon",
    "submissions",
)


def init_app(app: Flask) -> None:
    idempotency.init_app(app)
    init_pages(app)
    login.init_app(app)
    for feature in FEATURES:
        app.register_blueprint(resolve_name(f"ardoise.{feature}.views:blueprint"))


def init_pages(app: Flask) -> None:
    """All that drawing a page takes, with no accounts and no database."""
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for concern in (
        bundle,
        error_pages,
        figures,
        formats,
        language,
        question,
        read_back,
        security,
        times,
    ):
        concern.init_app(app)
