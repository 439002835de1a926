"""The HTTP API: bearer tokens, JSON both ways, and the same rules of access as the pages."""

from flask import Flask

from ardoise.web.api import health, routes


def init_app(app: Flask) -> None:
    app.register_blueprint(routes.blueprint)
    app.register_blueprint(health.blueprint)
