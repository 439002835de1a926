"""How a view reaches the site that its application serves."""

from flask import Flask, current_app

from ardoise.runtime.site import Site


def attach_site(app: Flask, site: Site) -> None:
    app.extensions["ardoise"] = site


def current_site() -> Site:
    site: Site = current_app.extensions["ardoise"]
    return site
