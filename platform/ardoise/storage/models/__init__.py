"""The tables. A row never leaves the transaction that read it: features return frozen values."""

# Importing them registers their tables and listeners.
from ardoise.storage.models import (  # noqa: F401
    deadlines,
    drafts,
    draws,
    history,
    insight,
    line_comments,
    lms,
    logins,
    marks,
    regrades,
    secrets,
    similarity,
    staleness,
    summaries,
    teams,
    uploads,
)
from ardoise.storage.models.base import Base
from ardoise.storage.models.courses import CourseRow, PublicationRow, PublishedItemRow, VersionRow
from ardoise.storage.models.people import (
    AccountRow,
    ActivationCodeRow,
    EnrolmentRow,
    GroupMemberRow,
    Role,
    TokenRow,
)
from ardoise.storage.models.revision import ReviewRow
from ardoise.storage.models.sent_forms import SentFormRow
from ardoise.storage.models.work import AttemptRow, ResultRow, SubmissionRow, WorkRow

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
]
