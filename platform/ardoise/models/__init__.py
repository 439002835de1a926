"""The tables. A row never leaves the transaction that read it: features return frozen values."""

from ardoise.models import drafts, insight, lms, logins, marks, regrades, secrets, staleness, terms
from ardoise.models.base import Base
from ardoise.models.courses import CourseRow, PublicationRow, PublishedItemRow, VersionRow
from ardoise.models.people import (
    AccountRow,
    ActivationCodeRow,
    EnrolmentRow,
    GroupMemberRow,
    Role,
    TokenRow,
)
from ardoise.models.revision import ReviewRow
from ardoise.models.sent_forms import SentFormRow
from ardoise.models.work import AttemptRow, ResultRow, SubmissionRow, WorkRow

__all__ = [
    "AccountRow",
    "ActivationCodeRow",
    "AttemptRow",
    "Base",
    "CourseRow",
    "EnrolmentRow",
    "GroupMemberRow",
    "PublicationRow",
    "PublishedItemRow",
    "ResultRow",
    "ReviewRow",
    "Role",
    "SentFormRow",
    "SubmissionRow",
    "TokenRow",
    "VersionRow",
    "WorkRow",
    "drafts",
    "insight",
    "lms",
    "logins",
    "marks",
    "regrades",
    "secrets",
    "staleness",
    "terms",
]
