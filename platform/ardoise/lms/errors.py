"""What goes wrong with an LMS."""

from enum import Enum

from ardoise.accounts.people import normal_text
from ardoise.base.wording import say
from ardoise.storage.models.lms import Fault

__all__ = ["Fault", "LaunchRefused", "LmsFailure", "Reason"]

MAX_DETAIL_LENGTH = 300

# An LMS may find a timestamp too early, and the next try has a later one. Moodle says so with a
# conflict, and Canvas with these words in a 400.
_PASSING_STATUSES = (401, 408, 409, 425, 429)
_STALE_TIMESTAMP = "before last updated timestamp"


class Reason(Enum):
    """Each with what its visitor is told."""

    UNKNOWN_LMS = say(
        "This LMS is not registered with Ardoise under this address. Tell your administrator."
    )
    UNFINISHED_REGISTRATION = say(
        "Ardoise has not been given its client id for this LMS yet. Tell your administrator."
    )
    MALFORMED = say("The LMS's message is missing or incomplete. Open the activity from the LMS.")
    DECLINED = say("The LMS did not say who you are. Log in to it, and open the activity again.")
    OTHER_BROWSER = say(
        "This launch began in another browser, or cookies are blocked. "
        "Allow them for Ardoise, and open the activity again."
    )
    EXPIRED = say(
        "This launch has expired. Open the activity again. "
        "If it keeps happening, a server's clock is wrong: tell your administrator."
    )
    REPLAYED = say("This launch has already been used. Open the activity again.")
    NO_KEYS = say(
        "Ardoise could not get the LMS's keys, to check this launch. Try again in a moment."
    )
    BAD_SIGNATURE = say("This launch does not bear the LMS's signature. Open the activity again.")
    OTHER_CLIENT = say(
        "This launch is meant for another tool than this Ardoise. "
        "Ask your administrator to check the client id."
    )
    OTHER_DEPLOYMENT = say(
        "This launch comes from a deployment that Ardoise does not know. "
        "Ask your administrator to check the deployment id."
    )
    NO_ROLE = say("In the LMS, you are neither a student of this course nor on its staff.")
    TEST_USER = say(
        "Ardoise does not enrol a test student. Leave the student view and open the activity "
        "as yourself: staff can try every exercise, and get no mark."
    )
    NOT_A_TEACHER = say("Only a teacher of this LMS course can set up its activities.")
    NOT_LINKED = say(
        "This course is not linked to Ardoise yet. Its teacher has to open this activity first."
    )
    WITHDRAWN = say("You have been withdrawn from this course. Its teacher can restore you.")
    ACCOUNT_TAKEN = say(
        "Your Ardoise account is already joined to someone else in this LMS. "
        "Tell your administrator."
    )
    NO_USERNAME = say(
        "The LMS did not send a user name that Ardoise can use. "
        "Ask your administrator to have it share names with this tool."
    )
    NO_ASSIGNMENT = say(
        "This activity opens an assignment that the course does not have. "
        "Its teacher has to publish it, or choose another."
    )


class LaunchRefused(Exception):
    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason.name.lower())
        self.reason, self.detail = reason, _one_line(detail)


class LmsFailure(Exception):
    """`detail` holds the LMS's own words, or the address at fault."""

    def __init__(self, fault: Fault, detail: str = "", status: int | None = None) -> None:
        super().__init__(fault.value)
        self.fault, self.detail, self.status = fault, _one_line(detail), status

    @property
    def may_pass(self) -> bool:
        """Whether the same request is worth making again."""
        if self.fault is Fault.REFUSED and self.status:
            is_stale = self.status == 400 and _STALE_TIMESTAMP in self.detail
            return is_stale or self.status >= 500 or self.status in _PASSING_STATUSES
        return self.fault is not Fault.FOREIGN_ADDRESS


def _one_line(text: str) -> str:
    line = normal_text(text)
    return line if len(line) <= MAX_DETAIL_LENGTH else line[: MAX_DETAIL_LENGTH - 1] + "…"
