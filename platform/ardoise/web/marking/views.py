"""The queue of answers to mark, and the page on which one is marked."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import timedelta
from decimal import Decimal

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.coursework.work import id_mask_for
from ardoise.runtime.course import ItemRef
from ardoise.teaching.marking import line_comments
from ardoise.teaching.marking.anonymity import answer_code, is_sealed, submission_id_of
from ardoise.teaching.marking.answers import (
    MarkedMeanwhile,
    WrittenAnswer,
    mark_answer,
    open_answer,
)
from ardoise.teaching.marking.line_comments import TooManyComments, TypedComment
from ardoise.teaching.marking.queue import (
    ItemQueue,
    Queue,
    open_item_queue,
    open_queue,
    to_mark_again,
)
from ardoise.teaching.marking.reweighting import reweighted
from ardoise.teaching.marking.rubrics import MAX_COMMENT_CHARACTERS
from ardoise.web.files.serving import file_response
from ardoise.web.files.viewer import viewed_files
from ardoise.web.marking.forms import LineCommentForm, MarkingForm, as_typed, field_name
from ardoise.web.question.block import QuestionBlock, with_assets
from ardoise.web.shared.cookies import set_cookie
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import Checkbox, PostedForm
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.urls import assets_url

blueprint = Blueprint("marking", __name__, url_prefix="/courses/<course_id>/marking")
blueprint.add_app_template_global(is_sealed)
blueprint.add_app_template_global(answer_code)

_HIDES_NAMES = "anonymous_marking"


class NamesForm(PostedForm):
    hide = Checkbox()


@blueprint.app_template_global()
def marking_queue(course_id: str) -> Queue:
    return open_queue(current_site(), viewer(), course_id)


@blueprint.app_template_global()
def hides_names() -> bool:
    """In the lists. An answer's page follows its address, which the lists then seal."""
    return bool(request.cookies.get(_HIDES_NAMES))


@blueprint.get("")
def index(course_id: str) -> str:
    queue = marking_queue(course_id)
    queue = replace(queue, piles=tuple(map(_as_listed, queue.piles)))
    again = [len(to_mark_again(current_site(), each)) for each in queue.piles]
    return render_template("marking/queue.html", context=queue.context, queue=queue, again=again)


@blueprint.post("")
def choose_names(course_id: str) -> ResponseReturnValue:
    marking_queue(course_id)  # For staff only.
    response = redirect(url_for(".index", course_id=course_id), 303)
    set_cookie(response, _HIDES_NAMES, "yes" if NamesForm().hide.data else "", timedelta(days=365))
    return response


@blueprint.get("/<assignment_id>/<item_id>")
def pile(**place: str) -> str:
    opened = _as_listed(open_item_queue(current_site(), viewer(), ItemRef(**place)))
    again = to_mark_again(current_site(), opened)
    return render_template("marking/pile.html", context=opened.entry, pile=opened, again=again)


@blueprint.get("/<key>")
def answer(course_id: str, key: str) -> str:
    return _page(_open(course_id, key))


@blueprint.get("/<key>/files/<int:number>")
def file(course_id: str, key: str, number: int) -> ResponseReturnValue:
    return file_response(_open(course_id, key).files, number)


@blueprint.post("/<key>")
def save(course_id: str, key: str) -> ResponseReturnValue:
    written = _open(course_id, key)
    form = MarkingForm(written.parts, request.form)
    seen = form["seen"].data or 0
    if not form.validate():
        return _page(written, request.form, refused=form.errors, seen=seen), 422
    asked = (current_site(), viewer(), course_id, written.submission_id)
    try:
        mark_answer(*asked, form.marking(written.parts), markings_seen=seen)
    except MarkedMeanwhile:
        return _page(_open(course_id, key), request.form, has_clashed=True), 409
    if following := written.pile.waiting_after(written.key):
        url = url_for(".answer", course_id=course_id, key=following.key, after=written.key)
        return redirect(url, 303)
    return redirect(url_for(".pile", **asdict(written.pile.entry.place)), 303)


@blueprint.post("/<key>/comments")
def comment(course_id: str, key: str) -> ResponseReturnValue:
    site, written, form = current_site(), _open(course_id, key), LineCommentForm()
    listing = written.listing or abort(404)
    try:
        if form.delete.data:
            line_comments.delete_comment(site, written, form.comment_id.data)
        elif form.fits(len(listing.lines)):
            typed = TypedComment(form.line.data or 0, form.text.data, form.comment_id.data)
            line_comments.save_comment(site, written, typed)
        else:
            return _page(written, comment_form=form), 422
    except TooManyComments:
        return _page(written, comment_form=form, max_comments=line_comments.MAX_COMMENTS), 422
    return redirect(
        url_for(".answer", course_id=course_id, key=key, _anchor=f"L{form.line.data}"), 303
    )


def _as_listed(pile: ItemQueue) -> ItemQueue:
    return pile.anonymous(current_site()) if hides_names() else pile


def _open(course_id: str, key: str) -> WrittenAnswer:
    site = current_site()
    written = open_answer(site, viewer(), course_id, submission_id_of(site, key))
    return written.anonymous(site) if is_sealed(key) else written


def _page(written: WrittenAnswer, typed: Mapping[str, str] | None = None, **outcome: object) -> str:
    site, place, parts = current_site(), written.pile.entry.place, written.parts
    if typed is None:
        start = written.markings[0].marking if written.markings else written.precedent
        typed = as_typed(parts, reweighted(start, {one.id: one for one in parts}), language())
    guide_assets = assets_url(place, written.guide.version_id)
    url = url_for(".answer", course_id=place.course_id, key=written.key)
    return render_template(
        "marking/answer.html",
        context=written.pile.entry,
        written=written,
        q=_context_block(written),
        viewed=list(viewed_files(written.files, url, written.masked)),
        from_guide=lambda prose: with_assets(prose.html, guide_assets),
        previous=written.pile.paper(request.args.get("after")),
        asked_line=request.args.get("line", type=int),
        with_assets=with_assets,
        field_name=field_name,
        typed=typed,
        max_comment=Decimal(MAX_COMMENT_CHARACTERS),
        may_change=line_comments.may_change,
        earlier=line_comments.earlier_comments(site, viewer(), written) if written.listing else (),
        **{"refused": (), "seen": len(written.markings), "comment_form": None} | outcome,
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
