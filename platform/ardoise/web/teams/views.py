"""A student's team for an assignment, and the page on which staff arrange them all."""

from enum import StrEnum

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField

from ardoise.base.wording import Declined, ngettext, say
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import open_course
from ardoise.teaching.teams import arranging, forming
from ardoise.teaching.teams.arranging import Destination, NeedsConfirming
from ardoise.web.shared.current import current_site
from ardoise.web.shared.formats import whole_number
from ardoise.web.shared.forms import Checkbox, ChoiceField, PostedForm, TextField
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer

blueprint = Blueprint(
    "teams", __name__, url_prefix="/courses/<course_id>/assignments/<assignment_id>"
)


class OwnAction(StrEnum):
    INVITE = "invite"
    UNINVITE = "uninvite"
    ACCEPT = "accept"
    DECLINE = "decline"
    LEAVE = "leave"


class OwnTeamForm(PostedForm):
    do = ChoiceField(OwnAction)
    login = TextField()
    who = TextField()


class MoveForm(PostedForm):
    student = SelectMultipleField(validate_choice=False)
    to = TextField()
    confirmed = TextField()

    def read(self) -> tuple[list[int], int | Destination]:
        students = [whole_number(each) for each in self.student.data or ()]
        if self.to.data in list(Destination):
            return students, Destination(self.to.data)
        if not (team := whole_number(self.to.data)):
            raise Declined(say("Choose where to move them."))
        return students, team


class RandomForm(PostedForm):
    within_groups = Checkbox()


@blueprint.app_template_global()
def own_team(context: CourseContext, assignment_id: str) -> forming.OwnTeam:
    return forming.own_team(current_site(), context, assignment_id)


@blueprint.get("/team")
def own(course_id: str, assignment_id: str, refusal: str = "") -> str:
    site = current_site()
    found = forming.own_team(site, open_course(site, viewer(), course_id), assignment_id)
    return render_template(
        "teams/own.html",
        own=found,
        why_not=found.why_not and found.why_not.to(language()),
        earlier=forming.earlier_answers(site, found),
        refusal=refusal,
    )


@blueprint.post("/team")
def change_own(course_id: str, assignment_id: str) -> ResponseReturnValue:
    at = (current_site(), viewer(), course_id, assignment_id)
    form = OwnTeamForm()
    action, who = form.do.data, whole_number(form.who.data)
    try:
        if action is OwnAction.INVITE:
            forming.invite(*at, form.login.data)
        elif action is OwnAction.UNINVITE:
            forming.uninvite(*at, who)
        elif action is OwnAction.LEAVE:
            forming.leave_team(*at)
        else:
            forming.answer_invitation(*at, who, accepts=action is OwnAction.ACCEPT)
    except Declined as declined:
        return own(course_id, assignment_id, declined.reasons[0].to(language())), 422
    return redirect(url_for(".own", course_id=course_id, assignment_id=assignment_id), 303)


@blueprint.get("/teams")
def index(course_id: str, assignment_id: str, declined: Declined | None = None) -> str:
    found = arranging.open_arrangement(current_site(), viewer(), course_id, assignment_id)
    return render_template(
        "teams/index.html",
        context=found.scope.context,
        found=found,
        reasons=[each.to(language()) for each in declined.reasons] if declined else (),
        stamp=declined.stamp if isinstance(declined, NeedsConfirming) else "",
        ticked=request.form.getlist("student"),
    )


@blueprint.post("/teams")
def move(course_id: str, assignment_id: str) -> ResponseReturnValue:
    at = (current_site(), viewer(), course_id, assignment_id)
    form = MoveForm()
    try:
        arranging.move_students(*at, *form.read(), form.confirmed.data)
    except Declined as declined:
        return index(course_id, assignment_id, declined), 422
    flash(say("The teams are saved.").to(language()))
    return redirect(url_for(".index", course_id=course_id, assignment_id=assignment_id), 303)


@blueprint.post("/teams/random")
def at_random(course_id: str, assignment_id: str) -> ResponseReturnValue:
    at = (current_site(), viewer(), course_id, assignment_id)
    placed = arranging.place_at_random(*at, within_groups=RandomForm().within_groups.data)
    told = ngettext("{count} student was placed.", "{count} students were placed.", placed)
    flash(told.to(language()))
    return redirect(url_for(".index", course_id=course_id, assignment_id=assignment_id), 303)
