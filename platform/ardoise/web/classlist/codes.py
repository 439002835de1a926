"""Activation codes, password resets and the join code."""

from flask import flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ardoise.teaching.classlist import codes, joining
from ardoise.teaching.classlist.members import open_class_list
from ardoise.web.classlist.routes import CLASS, PERSON, blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import Checkbox, PostedForm, TextField
from ardoise.web.shared.language import _, ngettext
from ardoise.web.shared.login import viewer


class SlipsForm(PostedForm):
    group = TextField()
    with_unused = Checkbox()


@blueprint.get(f"{CLASS}/codes")
def ways_in(course_id: str) -> str:
    site = current_site()
    class_list = open_class_list(site, viewer(), course_id, to_change=True)
    return render_template(
        "classlist/codes.html",
        context=class_list.context,
        class_list=class_list,
        waiting=codes.waiting(class_list, with_unused=True),
        join_expiry=joining.join_code_expiry(site, class_list.context),
    )


@blueprint.post(f"{CLASS}/codes")
def print_codes(course_id: str) -> str:
    form = SlipsForm()
    group, with_unused = form.group.data, form.with_unused.data
    slips = codes.print_codes(current_site(), viewer(), course_id, group, with_unused=with_unused)
    return render_template("classlist/slips.html", context=slips.context, slips=slips)


@blueprint.post(f"{PERSON}/reset")
def reset(course_id: str, account_id: int) -> str:
    slips = codes.reset_password(current_site(), viewer(), course_id, account_id)
    return render_template("classlist/slips.html", context=slips.context, slips=slips)


@blueprint.post(f"{CLASS}/codes/lend")
@blueprint.post(f"{PERSON}/lend")
def lend(course_id: str, account_id: int | None = None) -> ResponseReturnValue:
    count = codes.lend(current_site(), viewer(), course_id, account_id)
    message = ngettext(
        "For %(days)s days, the other teacher of %(num)s person may give them a code.",
        "For %(days)s days, the other teachers of %(num)s people may give them a code.",
        count,
    )
    flash(message % {"num": count, "days": codes.LOAN_LIFETIME.days})
    return redirect(url_for(".index", course_id=course_id), 303)


@blueprint.post(f"{CLASS}/join-code")
def open_joining(course_id: str) -> str:
    made = joining.open_joining(current_site(), viewer(), course_id)
    return render_template("classlist/join_code.html", context=made.context, made=made)


@blueprint.post(f"{CLASS}/join-code/revoke")
def close_joining(course_id: str) -> ResponseReturnValue:
    joining.close_joining(current_site(), viewer(), course_id)
    flash(_("The join code no longer works. Those who used it stay in the class."))
    return redirect(url_for(".ways_in", course_id=course_id), 303)
