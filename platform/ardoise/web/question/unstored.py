"""A question that is answered on the spot and stores nothing, as in the preview and in revision."""

from dataclasses import replace

from wtforms import IntegerField

from ardoise.coursework.item_state import Help
from ardoise.web.question.block import QuestionBlock, Verdict
from ardoise.web.question.form import Action, QuestionForm
from ardoise.web.shared.forms import Checkbox, PostedForm
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.grading import grade
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.question import Unreadable
from ardoise_graders.sandbox.pool import Sandbox


class HelpForm(PostedForm):
    """Nothing is stored, so the form itself tells what is already on the page."""

    hints = IntegerField()
    revealed = Checkbox()


def unused_help(variant: Variant) -> Help:
    return Help(hints_left=len(variant.hints), offers_solution=variant.solution is not None)


def preview_block(version: Version, index: int, assets_url: str, url: str) -> QuestionBlock:
    variant, id_mask = version.variants[index], IdMask(f"{version.item_id}:{index}".encode())
    return QuestionBlock(
        version=version,
        variant=variant,
        id_mask=id_mask,
        assets_url=assets_url,
        url=url,
        help=unused_help(variant),
    )


def answered(block: QuestionBlock, form: QuestionForm, sandbox: Sandbox) -> QuestionBlock:
    question = block.question
    block = replace(block, answer=form.answer, expression=form.expression, help=_help(block, form))
    if form.bad_upload:
        return replace(block, verdict=Verdict.unreadable(form.answer, form.bad_upload.message))
    if form.action is Action.SUBMIT:
        return replace(block, verdict=Verdict(form.answer, grade(question, form.answer, sandbox)))
    if form.action is Action.STEP and block.offers_steps:
        return replace(block, trace=question.trace(str(form.answer), sandbox, form.expression))
    if form.action in (Action.RUN, Action.CALL) and question.can_run:
        try:
            return replace(block, run=question.run(str(form.answer), sandbox, form.own_call))
        except Unreadable as unreadable:
            return replace(block, verdict=Verdict.unreadable(form.answer, unreadable.message))
    return block


def _help(block: QuestionBlock, form: QuestionForm) -> Help:
    hints, solution, shown = block.variant.hints, block.variant.solution, HelpForm()
    count = (shown.hints.data or 0) + (form.action is Action.HINT)
    is_revealed = shown.revealed.data or form.action is Action.SOLUTION
    return Help.of(hints, count, solution, is_revealed=is_revealed)
