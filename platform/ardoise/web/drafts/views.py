"""Texts kept beside a draft: the author restores one, or staff accept one."""

from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ardoise.base.wording import Declined
from ardoise.coursework.drafts.late import accept_late, review_late
from ardoise.coursework.drafts.restoring import (
    Replaceable,
    replaceable_draft,
    view_kept,
)
from ardoise.policy.teams.authors import is_behind
from ardoise.runtime.course import ItemRef
from ardoise.web.drafts.replies import SeenForm, restore_as_draft
from ardoise.web.question.stored import past_block
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer

blueprint = Blueprint("drafts", __name__, url_prefix="/drafts/<int:draft_id>")


@blueprint.app_template_global()
def own_draft(place: ItemRef) -> Replaceable | None:
    return replaceable_draft(current_site(), viewer(), place)


@blueprint.get("")
def show(draft_id: int, refusal: str = "") -> str:
    site, account = current_site(), viewer()
    kept = view_kept(site, account, draft_id)
    review = review_late(site, account, draft_id)
    block = replace(past_block(kept), is_kept_draft=True)
    differs = kept.current not in (None, kept.answer)
    if review and review.obstacle:
        refusal = review.obstacle.to(language())
    return render_template(
        "drafts/kept.html",
        kept=kept,
        q=block,
        current=replace(block, answer=kept.current) if differs else None,
        is_own=is_behind(account, kept.author),
        review=review,
        refusal=refusal,
    )


@blueprint.post("/restore")
def restore(draft_id: int) -> ResponseReturnValue:
    kept = view_kept(current_site(), viewer(), draft_id)
    if not is_behind(viewer(), kept.author):
        abort(403)
    return restore_as_draft(kept)


@blueprint.post("/accept")
def accept(draft_id: int) -> ResponseReturnValue:
    try:
        accept_late(current_site(), viewer(), draft_id, SeenForm().seen.data)
    except Declined as declined:
        return show(draft_id, declined.reasons[0].to(language())), 422
    return redirect(url_for(".show", draft_id=draft_id), 303)
