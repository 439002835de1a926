"""The home page, and the files that an item shows."""

from flask import Blueprint, Response, render_template

from ardoise.policy.courses import courses_of, may_start_course, read_asset
from ardoise.runtime.course import Place
from ardoise.teaching.gradebook.progress import progress
from ardoise.web.exams.under_way import exams_under_way
from ardoise.web.shared.agenda import Agenda
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise.web.shared.security import asset_response
from ardoise.web.shared.urls import ITEM_ROUTE

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> str:
    site, account = current_site(), viewer()
    contexts = courses_of(site, account)
    agendas = [Agenda(progress(site, account, context.course.id)) for context in contexts]
    may_publish = may_start_course(site, account)
    exams = exams_under_way(site, agendas)
    return render_template("home/home.html", agendas=agendas, exams=exams, may_publish=may_publish)


@blueprint.get(f"{ITEM_ROUTE}/assets/<version_id>/<name>")
def asset(version_id: str, name: str, **place: str) -> Response:
    return asset_response(read_asset(current_site(), viewer(), Place(**place), version_id, name))
