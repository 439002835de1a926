"""The application factory."""

from collections.abc import Mapping

from flask import Flask
from werkzeug import exceptions

from ardoise import api, web
from ardoise.current import attach_site
from ardoise.errors import Forbidden, NotFound
from ardoise.models.base import LARGEST_ID
from ardoise.site import Site
from ardoise.web import inputs, pacing, proxy, tracing

MAX_REQUEST_BYTES = 2_000_000


def create_app(site: Site, config: Mapping[str, object] | None = None) -> Flask:
    """`web.init_app` adds the pages. Their views get the site from `current.current_site`.

    Behind a proxy, `config` has `PUBLIC_URL` (a `PublicUrl`) and `TRUSTED_PROXIES` (networks).
    """
    app = Flask("ardoise", static_folder=None)
    app.config.update(
        SECRET_KEY=site.secret_key,
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
    )
    app.config.update(config or {})
    attach_site(app, site)
    # So that a view need not catch what the rules of access raise.
    app.register_error_handler(NotFound, lambda _: app.handle_http_exception(exceptions.NotFound()))
    app.register_error_handler(
        Forbidden, lambda _: app.handle_http_exception(exceptions.Forbidden())
    )
    inputs.init_app(app, LARGEST_ID)
    web.init_app(app)
    api.init_app(app)
    pacing.init_app(app)
    tracing.init_app(app)
    proxy.init_app(app)
    return app
