"""The home page, and the files that an item shows."""

from flask import Blueprint, Response, render_template

from ardoise.catalog.course import Place
from ardoise.catalog.courses import courses_of, may_start_course, read_asset
from ardoise.current import current_site
from ardoise.gradebook.progress import progress
from ardoise.web.addresses import ITEM_ROUTE
from ardoise.web.agenda import Agenda
from ardoise.web.exams_under_way import exams_under_way
from ardoise.web.login import viewer
from ardoise.web.security import asset_response

blueprint = Blueprint("catalog", __name__)


@blueprint.get("/")
def home() -> str:
    site, account = current_site(), viewer()
    seats = courses_of(site, account)
    agendas = [Agenda(progress(site, account, seat.course.id)) for seat in seats]
    may_publish = may_start_course(site, account)
    exams = exams_under_way(site, agendas)
    return render_template(
        "catalog/home.html", agendas=agendas, exams=exams, may_publish=may_publish
    )


@blueprint.get(f"{ITEM_ROUTE}/assets/<version_id>/<name>")
def asset(version_id: str, name: str, **place: str) -> Response:
    return asset_response(read_asset(current_site(), viewer(), Place(**place), version_id, name))
