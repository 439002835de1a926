"""Addresses within this site."""

import re
from dataclasses import asdict, dataclass
from urllib.parse import quote, unquote

from flask import request, url_for

from ardoise.runtime.course import ItemRef

ITEM_ROUTE = "/courses/<course_id>/assignments/<assignment_id>/items/<item_id>"

MAX_NEXT_LENGTH = 1000

# Browsers read `//host` and `/\host` as another site, and skip tabs and line breaks.
_LOCAL = re.compile(r"/(?!/)[!-\[\]-~]*")


@dataclass(frozen=True)
class Link:
    title: str
    url: str


def here() -> str:
    """The page being served."""
    query = quote(request.query_string, safe="%&=+")
    return quote(request.script_root + request.path) + (f"?{query}" if query else "")


def next_address(default: str | None = None) -> str:
    """Where `?next=` leads, provided that it stays on this site."""
    wanted = request.args.get("next", "")
    return wanted if _is_ours(wanted) else default or f"{request.script_root}/"


def _is_ours(address: str) -> bool:
    # Dots would climb out of our sub-path, to whatever else the host serves.
    segments = set(unquote(re.split("[?#]", address)[0]).split("/"))
    return (
        len(address) <= MAX_NEXT_LENGTH
        and bool(_LOCAL.fullmatch(address))
        and address.startswith(f"{request.script_root}/")
        and not segments & {".", ".."}
    )


def item_url(place: ItemRef, *, back: str | None = None) -> str:
    return url_for("assignments.item", **asdict(place), next=back)


def assets_url(place: ItemRef, version_id: str) -> str:
    """What comes before an asset's name."""
    url = url_for("home.asset", **asdict(place), version_id=version_id, name="_")
    return url.removesuffix("_")
