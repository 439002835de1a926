"""A course's scripts, as figures. Each runs in a frame with no origin and no network.

Such a frame sends no cookie, so it could fetch nothing that takes a login. It is therefore the
same empty, public page for every figure, and the page around it posts the script in.
"""

import re
from html import unescape

from flask import Blueprint, Response, get_template_attribute, url_for

from ardoise.web.shared import bundle
from ardoise.web.shared.security import ASSET_POLICY
from ardoise_graders.items.version import ASSET_PREFIX

FRAME_POLICY = ASSET_POLICY + "script-src 'unsafe-inline' data:; sandbox allow-scripts"

_IMAGE = re.compile(r'<img((?: [a-z]+="[^"]*")+)>')
_ATTRIBUTE = re.compile(r' ([a-z]+)="([^"]*)"')

blueprint = Blueprint("figures", __name__)


def with_figures(html: str) -> str:
    """Turns each image whose file is a script into the place of a figure."""

    def placed(image: re.Match[str]) -> str:
        attributes = dict(_ATTRIBUTE.findall(image[1]))
        address = unescape(attributes.get("src", "")).partition("#")[0]
        if not (address.startswith(ASSET_PREFIX) and address.endswith(".js")):
            return image[0]
        figure = get_template_attribute("figures/figure.html", "figure")
        return str(figure(address, unescape(attributes.get("alt", ""))))

    return _IMAGE.sub(placed, html)


@blueprint.app_template_global()
def figure_frame_url() -> str:
    """It changes with the frame's content."""
    return url_for("figures.frame", built=[_built("frame.js"), _built("frame.css")])


@blueprint.get("/figure-frame")
def frame() -> Response:
    script, style = (
        (bundle.FOLDER / _built(entry)).read_text(encoding="utf-8")
        for entry in ("frame.js", "frame.css")
    )
    response = Response(
        '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<style>{style}</style><script type="module">{script}</script>'
    )
    response.headers["Content-Security-Policy"] = FRAME_POLICY
    response.cache_control.max_age = bundle.ONE_YEAR
    return response


def _built(entry: str) -> str:
    return bundle.bundled(entry).rpartition("/")[2]
