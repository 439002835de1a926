"""The application factory."""

from collections.abc import Mapping

from flask import Flask
from werkzeug import exceptions

from ardoise.base.errors import Forbidden, NotFound
from ardoise.runtime.site import Site
from ardoise.web import classlist, editor, gradebook, lms
from ardoise.web.accounts import views as accounts
from ardoise.web.api import health, routes
from ardoise.web.assignments import views as assignments
from ardoise.web.calendar import views as calendar
from ardoise.web.drafts import views as drafts
from ardoise.web.exams import views as exams
from ardoise.web.files import receiving
from ardoise.web.files import views as files
from ardoise.web.git import views as git
from ardoise.web.home import views as home
from ardoise.web.insight import views as insight
from ardoise.web.marking import views as marking
from ardoise.web.outage import views as outage
from ardoise.web.pages import init_pages
from ardoise.web.publishing import views as publishing
from ardoise.web.question import upload
from ardoise.web.regrading import views as regrading
from ardoise.web.revision import views as revision
from ardoise.web.schedule import views as schedule
from ardoise.web.shared import idempotency, input_checks, login, rate_limits
from ardoise.web.shared.current import attach_site
from ardoise.web.shared.proxy import BehindProxy
from ardoise.web.shared.request_id import Traced
from ardoise.web.signon import views as signon
from ardoise.web.similarity import views as similarity
from ardoise.web.submissions import views as submissions
from ardoise.web.teams import views as teams

MAX_REQUEST_BYTES = 2_000_000

FEATURES = (
    accounts,
    assignments,
    calendar,
    classlist,
    drafts,
    editor,
    exams,
    files,
    git,
    gradebook,
    home,
    insight,
    lms,
    marking,
    outage,
    publishing,
    regrading,
    revision,
    schedule,
    signon,
    similarity,
    submissions,
    teams,
)


def create_app(site: Site, config: Mapping[str, object] | None = None) -> Flask:
    """Views get the site from `current.current_site`.

    Behind a proxy, `config` has `PUBLIC_URL` (a `PublicUrl`) and `TRUSTED_PROXIES` (networks).
    Processes that serve together share a `RATE_LIMITER`.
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
    input_checks.init_app(app)
    idempotency.init_app(app)
    init_pages(app)
    login.init_app(app)
    for feature in (*FEATURES, routes, health):
        app.register_blueprint(feature.blueprint)
    upload.init_app(app)
    receiving.init_app(app)
    rate_limits.init_app(app)
    proxy_settings = app.config.get("PUBLIC_URL"), app.config.get("TRUSTED_PROXIES", ())
    app.wsgi_app = BehindProxy(Traced(app.wsgi_app), *proxy_settings)  # type: ignore[method-assign]
    return app
