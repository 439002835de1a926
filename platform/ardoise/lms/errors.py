"""What goes wrong with an LMS. The views word it."""

from enum import StrEnum

from ardoise.accounts.people import normal_text
from ardoise.storage.models.lms import Fault

__all__ = ["Fault", "LaunchRefused", "LmsFailure", "Reason"]

MAX_DETAIL_LENGTH = 300

# An LMS may find a timestamp too early, and the next try has a later one. Moodle says so with a
# conflict, and Canvas with these words in a 400.
_PASSING_STATUSES = (401, 408, 409, 425, 429)
_STALE_TIMESTAMP = "before last updated timestamp"


class Reason(StrEnum):
    UNKNOWN_LMS = "unknown_lms"
    UNFINISHED_REGISTRATION = "unfinished_registration"
    MALFORMED = "malformed"
    DECLINED = "declined"
    OTHER_BROWSER = "other_browser"
    EXPIRED = "expired"
    REPLAYED = "replayed"
    NO_KEYS = "no_keys"
    BAD_SIGNATURE = "bad_signature"
    OTHER_CLIENT = "other_client"
    OTHER_DEPLOYMENT = "other_deployment"
    NO_ROLE = "no_role"
    TEST_USER = "test_user"
    NOT_A_TEACHER = "not_a_teacher"
    NOT_LINKED = "not_linked"
    WITHDRAWN = "withdrawn"
    ACCOUNT_TAKEN = "account_taken"
    NO_USERNAME = "no_username"
    NO_ASSIGNMENT = "no_assignment"


class LaunchRefused(Exception):
    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason.value)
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
