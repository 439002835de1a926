"""Sets up what every page needs, in the application and in the preview."""

from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from flask import Flask
from flask.templating import Environment
from jinja2 import FileSystemLoader

from ardoise.web.figures import views as figures
from ardoise.web.question import block, read_back
from ardoise.web.shared import bundle, error_pages, formats, language, security

_WEB = Path(__file__).parent


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's `ChainMap` costs a tenth of a page, and no global is added after the start."""
        return {**self.globals, **(d or {})}


def init_pages(app: Flask) -> None:
    """Everything needed to render a page, with no accounts and no database."""
    app.jinja_environment = _Templates
    # A feature's templates sit beside its views, and are named by that folder.
    app.jinja_loader = FileSystemLoader([_WEB / "shared" / "templates", _WEB])
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for served in (bundle, figures, read_back):
        app.register_blueprint(served.blueprint)
    for concern in (error_pages, formats, language, block, security):
        concern.init_app(app)
