"""The queue of written answers, and the page on which one is marked."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from decimal import Decimal

from babel.numbers import format_decimal
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.coursework.work import id_mask_for
from ardoise.runtime.course import ItemRef
from ardoise.teaching.marking.answers import (
    MarkedMeanwhile,
    WrittenAnswer,
    mark_answer,
    open_answer,
)
from ardoise.teaching.marking.form_input import (
    MAX_COMMENT_CHARACTERS,
    BadMarking,
    field_name,
    field_values,
)
from ardoise.teaching.marking.queue import Queue, open_item_queue, open_queue, to_mark_again
from ardoise.teaching.marking.reweighting import reweighted
from ardoise.web.question.block import QuestionBlock, with_assets
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.urls import assets_url

blueprint = Blueprint("marking", __name__, url_prefix="/courses/<course_id>/marking")


@blueprint.app_template_global()
def marking_queue(course_id: str) -> Queue:
    return open_queue(current_site(), viewer(), course_id)


@blueprint.get("")
def index(course_id: str) -> str:
    queue = marking_queue(course_id)
    again = [len(to_mark_again(current_site(), each)) for each in queue.piles]
    return render_template("marking/queue.html", context=queue.context, queue=queue, again=again)


@blueprint.get("/<assignment_id>/<item_id>")
def pile(**place: str) -> str:
    opened = open_item_queue(current_site(), viewer(), ItemRef(**place))
    again = to_mark_again(current_site(), opened)
    return render_template("marking/pile.html", context=opened.entry, pile=opened, again=again)


@blueprint.get("/<int:submission_id>")
def answer(course_id: str, submission_id: int) -> str:
    written = open_answer(current_site(), viewer(), course_id, submission_id)
    start = written.markings[0].marking if written.markings else written.precedent
    values = field_values(written.parts, reweighted(start, {one.id: one for one in written.parts}))
    return _page(written, {name: _as_typed(value) for name, value in values.items()})


@blueprint.post("/<int:submission_id>")
def save(course_id: str, submission_id: int) -> ResponseReturnValue:
    asked = (current_site(), viewer(), course_id, submission_id)
    seen = request.form.get("seen", 0, type=int)
    try:
        written = mark_answer(*asked, request.form, markings_seen=seen)
    except BadMarking as bad:
        return _page(open_answer(*asked), request.form, refused=bad.fields, seen=seen), 422
    except MarkedMeanwhile:
        return _page(open_answer(*asked), request.form, has_clashed=True), 409
    if following := written.pile.waiting_after(submission_id):
        url = url_for(
            ".answer",
            course_id=course_id,
            submission_id=following.submission_id,
            after=submission_id,
        )
        return redirect(url, 303)
    return redirect(url_for(".pile", **asdict(written.pile.entry.place)), 303)


def _page(
    written: WrittenAnswer,
    typed: Mapping[str, str],
    *,
    refused: Sequence[str] = (),
    seen: int | None = None,
    has_clashed: bool = False,
) -> str:
    place, guide = written.pile.entry.place, written.guide
    just_marked = request.args.get("after", type=int)
    return render_template(
        "marking/answer.html",
        context=written.pile.entry,
        written=written,
        q=_context_block(written),
        from_guide=lambda prose: with_assets(prose.html, assets_url(place, guide.version_id)),
        previous=written.pile.paper(just_marked),
        with_assets=with_assets,
        field_name=field_name,
        typed=typed,
        refused=refused,
        seen=len(written.markings) if seen is None else seen,
        has_clashed=has_clashed,
        max_comment=Decimal(MAX_COMMENT_CHARACTERS),
    )


def _context_block(written: WrittenAnswer) -> QuestionBlock:
    place, version = written.pile.entry.place, written.guide.answered
    return QuestionBlock(
        version=version,
        variant=written.guide.context,
        id_mask=id_mask_for(
            current_site(), written.author.account.id, place, written.guide.context
        ),
        assets_url=assets_url(place, version.id),
        answer=written.answer,
        readonly=True,
    )


def _as_typed(value: Decimal | str) -> str:
    if isinstance(value, str):
        return value
    return format_decimal(value, locale=language(), group_separator=False)
