"""The Insight tab, and the news of a remark on a student's home page."""

from dataclasses import asdict
from datetime import timedelta

from babel.dates import format_timedelta
from babel.numbers import format_decimal
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from ardoise.policy.access import CourseContext
from ardoise.runtime.course import ItemRef
from ardoise.teaching.insight.discrimination import FEWEST_STUDENTS
from ardoise.teaching.insight.exercise import exercise_report
from ardoise.teaching.insight.lab import SESSION, watch_lab
from ardoise.teaching.insight.overviews import assignment_overview, course_overview
from ardoise.teaching.insight.remarks import (
    MAX_REMARK_CHARACTERS,
    BadRemark,
    remove_remark,
    write_remark,
)
from ardoise.teaching.insight.scope import Scope
from ardoise.teaching.insight.stuck import FRUITLESS_ANSWERS, FRUITLESS_TIME
from ardoise.teaching.insight.student_notices import News, dismiss, news_for
from ardoise.web.question.block import wants_fragment, with_assets
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import Checkbox, PostedForm, TextField
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.urls import assets_url, next_address
from ardoise_graders.base.behaviours import cause_of

blueprint = Blueprint("insight", __name__, url_prefix="/courses/<course_id>")
blueprint.add_app_template_filter(cause_of)

_EXERCISE = "/insight/<assignment_id>/<item_id>"


class RemarkForm(PostedForm):
    text = TextField()
    remove = Checkbox()


@blueprint.get("/insight")
def index(course_id: str) -> str:
    overview, lines = course_overview(current_site(), viewer(), course_id, _group())
    return _page("course", overview.scope, overview=overview, lines=lines)


@blueprint.get("/insight/<assignment_id>")
def assignment(course_id: str, assignment_id: str) -> str:
    site = current_site()
    overview, lines = assignment_overview(site, viewer(), course_id, assignment_id, _group())
    return _page(
        "assignment",
        overview.scope,
        assignment=overview.scope.context.published(assignment_id),
        overview=overview,
        lines=lines,
        fewest=FEWEST_STUDENTS,
    )


@blueprint.get(_EXERCISE)
def exercise(**place: str) -> str:
    page = request.args.get("page", 1, type=int)
    report = exercise_report(current_site(), viewer(), ItemRef(**place), _group(), page=page)
    return _page("exercise", report.scope, report=report, longest=MAX_REMARK_CHARACTERS)


@blueprint.get(f"{_EXERCISE}/<behaviour>")
def mistake(behaviour: str, refused: str | None = None, **place: str) -> str:
    report = exercise_report(current_site(), viewer(), ItemRef(**place), _group(), only=behaviour)
    return _page(
        "mistake", report.scope, report=report, refused=refused, longest=MAX_REMARK_CHARACTERS
    )


@blueprint.post(f"{_EXERCISE}/<behaviour>")
def write(behaviour: str, **where: str) -> ResponseReturnValue:
    site, place, form = current_site(), ItemRef(**where), RemarkForm()
    try:
        if form.remove.data:
            remove_remark(site, viewer(), place, behaviour)
        else:
            write_remark(site, viewer(), place, behaviour, form.text.data)
    except BadRemark:
        return mistake(behaviour, form.text.data, **where), 422
    back = next_address(url_for(".exercise", **asdict(place), group=_group() or None))
    return redirect(f"{back}#{behaviour}", 303)


@blueprint.get("/lab")
def lab(course_id: str) -> str:
    watched = watch_lab(current_site(), viewer(), course_id, _group())
    return _page(
        "lab_room" if wants_fragment() else "lab",
        watched.scope,
        lab=watched,
        session_length=SESSION,
        fruitless_answers=FRUITLESS_ANSWERS,
        fruitless_time=FRUITLESS_TIME,
    )


@blueprint.post("/remarks/<int:remark_id>/read")
def read(course_id: str, remark_id: int) -> ResponseReturnValue:
    dismiss(current_site(), viewer(), course_id, remark_id)
    return redirect(next_address(), 303)


@blueprint.app_template_global()
def remarks_news(context: CourseContext) -> list[News]:
    return news_for(current_site(), context)


@blueprint.app_template_global()
def insight_url(endpoint: str, place: ItemRef | None = None, **more: object) -> str:
    """Another page of the tab, for the same group of students."""
    values = {**(asdict(place) if place else {}), **more, "group": _group() or None}
    return url_for(f"insight.{endpoint}", **values)


@blueprint.app_template_filter()
def authored(html: str, place: ItemRef, version_id: str) -> Markup:
    """An author's words may hold images."""
    return with_assets(html, assets_url(place, version_id))


@blueprint.app_template_filter()
def decimals(value: float, places: int) -> str:
    written = format_decimal(round(value, places) + 0, f"0.{'0' * places}", locale=language())
    return written.replace("-", "−")


@blueprint.app_template_filter()
def lasting(time: timedelta) -> str:
    # A high threshold keeps 70 minutes from reading as an hour.
    return format_timedelta(time, "minute", threshold=2, format="short", locale=language())


def _group() -> str:
    return request.args.get("group", "")


def _page(name: str, scope: Scope, **values: object) -> str:
    return render_template(f"insight/{name}.html", context=scope.context, scope=scope, **values)
