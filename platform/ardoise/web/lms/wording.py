"""Refusals and faults, in the visitor's language."""

from ardoise.lms.errors import Fault, Reason
from ardoise.web.shared.language import _


def advice_for(reason: Reason) -> str:
    return {
        Reason.UNKNOWN_LMS: _(
            "This LMS is not registered with Ardoise under this address. Tell your administrator."
        ),
        Reason.UNFINISHED_REGISTRATION: _(
            "Ardoise has not been given its client id for this LMS yet. Tell your administrator."
        ),
        Reason.MALFORMED: _(
            "The LMS's message is missing or incomplete. Open the activity from the LMS."
        ),
        Reason.DECLINED: _(
            "The LMS did not say who you are. Log in to it, and open the activity again."
        ),
        Reason.OTHER_BROWSER: _(
            "This launch began in another browser, or cookies are blocked. "
            "Allow them for Ardoise, and open the activity again."
        ),
        Reason.EXPIRED: _(
            "This launch has expired. Open the activity again. "
            "If it keeps happening, a server's clock is wrong: tell your administrator."
        ),
        Reason.REPLAYED: _("This launch has already been used. Open the activity again."),
        Reason.NO_KEYS: _(
            "Ardoise could not get the LMS's keys, to check this launch. Try again in a moment."
        ),
        Reason.BAD_SIGNATURE: _(
            "This launch does not bear the LMS's signature. Open the activity again."
        ),
        Reason.OTHER_CLIENT: _(
            "This launch is meant for another tool than this Ardoise. "
            "Ask your administrator to check the client id."
        ),
        Reason.OTHER_DEPLOYMENT: _(
            "This launch comes from a deployment that Ardoise does not know. "
            "Ask your administrator to check the deployment id."
        ),
        Reason.NO_ROLE: _("In the LMS, you are neither a student of this course nor on its staff."),
        Reason.TEST_USER: _(
            "Ardoise does not enrol a test student. Leave the student view and open the activity "
            "as yourself: staff can try every exercise, and get no mark."
        ),
        Reason.NOT_A_TEACHER: _("Only a teacher of this LMS course can set up its activities."),
        Reason.NOT_LINKED: _(
            "This course is not linked to Ardoise yet. Its teacher has to open this activity first."
        ),
        Reason.WITHDRAWN: _(
            "You have been withdrawn from this course. Its teacher can restore you."
        ),
        Reason.ACCOUNT_TAKEN: _(
            "Your Ardoise account is already joined to someone else in this LMS. "
            "Tell your administrator."
        ),
        Reason.NO_USERNAME: _(
            "The LMS did not send a user name that Ardoise can use. "
            "Ask your administrator to have it share names with this tool."
        ),
        Reason.NO_ASSIGNMENT: _(
            "This activity opens an assignment that the course does not have. "
            "Its teacher has to publish it, or choose another."
        ),
    }[reason]


def fault_text(fault: Fault) -> str:
    return {
        Fault.UNREACHABLE: _("The LMS could not be reached."),
        Fault.TIMED_OUT: _("The LMS took too long to answer."),
        Fault.NO_TOKEN: _(
            "The LMS denied Ardoise access. Ask your administrator to check the tool."
        ),
        Fault.REFUSED: _("The LMS refused."),
        Fault.UNREADABLE: _("The LMS's reply could not be read."),
        Fault.TOO_LARGE: _("The LMS's reply is too long, or has no end."),
        Fault.FOREIGN_ADDRESS: _(
            "Nothing was sent to this address, which is not the registered LMS's."
        ),
        Fault.NOT_OFFERED: _(
            "The LMS does not share its class list. Ask your administrator to allow it, "
            "then open an activity once."
        ),
    }[fault]
