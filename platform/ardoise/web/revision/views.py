"""The revision page."""

from contextlib import nullcontext
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from fsrs import Rating

from ardoise.coursework.revision.deck import Deck, open_deck, rating_for
from ardoise.coursework.revision.rounds import Round, lay_round, open_round, rate
from ardoise.teaching.insight.remarks import remarks_on
from ardoise.web.question.block import QuestionBlock, question_block, wants_fragment, with_assets
from ardoise.web.question.form import Action, read_form
from ardoise.web.question.unstored import answered, unused_help
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise.web.shared.urls import assets_url

QUESTIONS_AT_ONCE = 5

blueprint = Blueprint("revision", __name__, url_prefix="/courses/<course_id>/revision")


@blueprint.app_template_global()
def revision_deck(course_id: str) -> Deck:
    return open_deck(current_site(), viewer(), course_id)


@blueprint.get("")
def page(course_id: str) -> str:
    site, deck = current_site(), revision_deck(course_id)
    cards = [topic for topic in deck.due if topic.is_card]
    questions = [topic for topic in deck.due if not topic.is_card]
    blocks = [
        _block(lay_round(site, topic, topic.reviews))
        for topic in (*cards[:1], *questions[:QUESTIONS_AT_ONCE])
    ]
    return render_template(
        "revision/page.html",
        deck=deck,
        card=blocks.pop(0) if cards else None,
        cards_due=len(cards),
        questions=blocks,
        questions_due=len(questions),
        with_assets=with_assets,
    )


@blueprint.post("/<item_id>/<int:number>")
def play(course_id: str, item_id: str, number: int) -> ResponseReturnValue:
    site = current_site()
    played = open_round(site, viewer(), course_id, item_id, number)
    if played.topic.is_card:
        rate(site, played, Rating.__members__.get(request.form.get("rating", "")) or abort(400))
        return redirect(url_for(".page", course_id=course_id), 303)
    block = _block(played)
    form = read_form(block.question, block.id_mask)
    # A page puts all of its answers back at once, and that runs nothing.
    with nullcontext() if form.action is Action.RESTORE else site.grader.turns.taking(viewer().id):
        block = answered(block, form, site.sandbox)
    if block.verdict:
        remarks = remarks_on(site, played.topic.entry.place, block.verdict.result)
        block = replace(block, verdict=replace(block.verdict, remarks=remarks))
    if block.verdict and block.verdict.score is not None:
        rate(site, played, rating_for(block.verdict.score, had_hint=bool(block.help.hints)))
    elif block.help.solution:
        rate(site, played, Rating.Again)
    if wants_fragment():
        return question_block(block), {"X-Draft-Stamp": block.stamp}
    return render_template("revision/question.html", course=played.topic.entry.course, q=block)


def _block(played: Round) -> QuestionBlock:
    place = played.topic.entry.place
    return QuestionBlock(
        version=played.version,
        variant=played.variant,
        id_mask=played.id_mask,
        assets_url=assets_url(place, played.version.id),
        url=url_for(
            ".play", course_id=place.course_id, item_id=place.item_id, number=played.number
        ),
        help=unused_help(played.variant),
        allows_stepping=played.topic.entry.rules.allows_stepping,
    )
