"""The Similar code tab."""

from dataclasses import asdict
from math import ceil

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField

from ardoise.runtime.course import ItemRef
from ardoise.teaching.similarity.dismissing import set_dismissed
from ardoise.teaching.similarity.findings import MAX_PAIRS
from ardoise.teaching.similarity.reports import course_report, exercise_report
from ardoise.teaching.similarity.requesting import request_analysis
from ardoise.teaching.similarity.scope import SimilarityScope
from ardoise.teaching.similarity.side_by_side import side_by_side
from ardoise.web.marking.views import hides_names
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import Checkbox, PostedForm, SentField, TextField
from ardoise.web.shared.login import viewer

blueprint = Blueprint("similarity", __name__, url_prefix="/courses/<course_id>/similar")

CLUSTERS_PER_PAGE = 30

_EXERCISE = "/<assignment_id>/<item_id>"
_PAIR = f"{_EXERCISE}/<int:lower>-<int:higher>"


class AnalysisForm(PostedForm):
    assignment = SentField()
    item = TextField()
    years = SelectMultipleField()


class DismissalForm(PostedForm):
    restore = Checkbox()


@blueprint.get("")
def index(course_id: str) -> str:
    scope, report = course_report(current_site(), viewer(), course_id)
    return _page("course", scope, report=report)


@blueprint.post("")
def analyse(course_id: str) -> ResponseReturnValue:
    form = AnalysisForm()
    place = ItemRef(course_id, form.assignment.data, form.item.data)
    request_analysis(current_site(), viewer(), place, form.years.data or ())
    if place.assignment_id and place.item_id:
        return redirect(url_for(".exercise", **asdict(place)), 303)
    anchor = f"a-{place.assignment_id}" if place.assignment_id else None
    return redirect(url_for(".index", course_id=course_id, _anchor=anchor), 303)


@blueprint.get(_EXERCISE)
def exercise(**place: str) -> str:
    scope, report = exercise_report(current_site(), viewer(), ItemRef(**place))
    page = request.args.get("page", 1, type=int)
    pages = ceil(len(report.clusters) / CLUSTERS_PER_PAGE) or 1
    if not 1 <= page <= pages:
        abort(404)
    clusters = report.clusters[(page - 1) * CLUSTERS_PER_PAGE : page * CLUSTERS_PER_PAGE]
    return _page(
        "exercise", scope, report=report, clusters=clusters, page=page, pages=pages, most=MAX_PAIRS
    )


@blueprint.get(_PAIR)
def pair(lower: int, higher: int, **place: str) -> str:
    scope, shown = side_by_side(current_site(), viewer(), ItemRef(**place), (lower, higher))
    if hides_names() and "names" not in request.args:
        return _page("names_warning", scope, place=shown.pair.place, item=shown.item)
    return _page("pair", scope, shown=shown)


@blueprint.post(_PAIR)
def dismiss(lower: int, higher: int, **where: str) -> ResponseReturnValue:
    place, is_dismissed = ItemRef(**where), not DismissalForm().restore.data
    set_dismissed(current_site(), viewer(), place, (lower, higher), is_dismissed=is_dismissed)
    return redirect(url_for(".exercise", **asdict(place)), 303)


def _page(name: str, scope: SimilarityScope, **values: object) -> str:
    return render_template(f"similarity/{name}.html", context=scope.context, scope=scope, **values)
