"""What Ardoise asks of an LMS: its class list, its columns, and to record a score."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, Final, TypeVar
from urllib.parse import urljoin
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.service_connector import ServiceConnector
from requests.utils import parse_header_links

from ardoise.lms.errors import LmsFailure
from ardoise.lms.keys import backdated, signing_registration
from ardoise.lms.messages import LineItem, ListedMember, MembersPage
from ardoise.lms.platforms import Platform
from ardoise.lms.scores import Score
from ardoise.lms.transport import Transport
from ardoise.runtime.site import Site
from ardoise.storage.database import Database
from ardoise.storage.models.lms import Fault, GradingProgress, Product

SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

MAX_PAGES = 500
MAX_MEMBERS = 10_000
MAX_LISTING_SECONDS = 120

# `activityProgress` and `gradingProgress`.
_PROGRESS = {
    GradingProgress.GRADED: ("Submitted", "FullyGraded"),
    GradingProgress.PENDING: ("Submitted", "PendingManual"),
    GradingProgress.CLEARED: ("Initialized", "NotReady"),
}

# Otherwise Canvas takes each score for work handed in at that moment: a regrade after its due date
# would get its late penalty, on top of ours, and would spend one of its attempts.
_NO_SUBMISSION = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}

_Page = TypeVar("_Page")
LONGEST_SECONDS = 3600
MARGIN_SECONDS = 60
"""So that a token does not expire on its way."""

_Tokens = dict[str, tuple[str, datetime]]
"""Those of one LMS, by scope, each with the time until which it is good."""
_KEPT: WeakKeyDictionary[Database, dict[Platform, _Tokens]] = WeakKeyDictionary()
"""Changing any setting of an LMS leaves its tokens behind."""


class Services(ServiceConnector):
    """For one short run of calls, each of which may raise `LmsFailure`. Close it afterwards."""

    def __init__(self, site: Site, platform: Platform) -> None:
        super().__init__(signing_registration(site, platform), Transport(platform))
        self._product, self._clock = platform.product, site.clock
        self._kept = _KEPT.setdefault(site.database, {}).setdefault(platform, {})
        # Issued during this run, which they outlast even if they came with no lifetime.
        self._fresh: dict[str, str] = {}

    def close(self) -> None:
        self._requests_session.close()

    def members(self, url: str) -> list[ListedMember]:
        media_type = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        members: list[ListedMember] = []
        for page in self._pages(MEMBERS_SCOPE, url, media_type, TypeAdapter(MembersPage)):
            members += page.members
            if len(members) > MAX_MEMBERS:
                raise LmsFailure(Fault.TOO_LARGE)
        return members

    def line_items(self, url: str) -> list[LineItem]:
        media_type = "application/vnd.ims.lis.v2.lineitemcontainer+json"
        pages = self._pages(COLUMNS_SCOPE, url, media_type, TypeAdapter(list[LineItem]))
        return [item for page in pages for item in page]

    def post_score(self, column_url: str, subject: str, score: Score, stamp: datetime) -> None:
        activity, grading = _PROGRESS[score.progress]
        grade = Grade().set_user_id(subject).set_timestamp(stamp.isoformat(timespec="milliseconds"))
        grade.set_activity_progress(activity).set_grading_progress(grading)
        if score.points is not None and score.out_of is not None:
            grade.set_score_given(float(score.points)).set_score_maximum(float(score.out_of))
        if self._product is Product.CANVAS:
            grade.set_extra_claims(_NO_SUBMISSION)
        service = AssignmentsGradesService(self, {"scope": [SCORE_SCOPE], "lineitem": column_url})
        with _reading():
            service.put_grade(grade)

    def make_service_request(self, scopes: Sequence[str], *arguments: Any, **options: Any) -> Any:
        """An LMS may end a token early. A kept one that it refuses is replaced at once."""
        try:
            return super().make_service_request(scopes, *arguments, **options)
        except LmsFailure as failure:
            if failure.status != 401:
                raise
            self._kept.clear()
            if self._scope_key(sorted(scopes)) in self._fresh:
                raise
        return super().make_service_request(scopes, *arguments, **options)

    def get_access_token(self, scopes: Sequence[str]) -> str:
        try:
            with _reading():
                return super().get_access_token(scopes)
        except LmsFailure as failure:
            fault = Fault.NO_TOKEN if failure.fault is Fault.REFUSED else failure.fault
            raise NoToken(fault, failure.detail) from failure

    def encode_jwt(
        self, message: dict[str, str | int], private_key: str, headers: dict[str, str]
    ) -> str:
        return super().encode_jwt(backdated(message), private_key, headers)

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, good_until = self._kept.get(scope_key, (None, None))
        is_good = good_until and self._clock() < good_until
        return self._fresh.get(scope_key) or (token if is_good else None)

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._fresh[scope_key] = access_token
        seconds = max(0, min(LONGEST_SECONDS, float(expires_in or 0)) - MARGIN_SECONDS)
        self._kept[scope_key] = access_token, self._clock() + timedelta(seconds=seconds)

    def _pages(
        self, scope: str, url: str, media_type: str, shape: TypeAdapter[_Page]
    ) -> Iterator[_Page]:
        """The library's own paging has no end, and misses `rel=next` without quotes."""
        if not url:
            raise LmsFailure(Fault.NOT_OFFERED)
        seen: set[str] = set()
        deadline = time.monotonic() + MAX_LISTING_SECONDS
        while url:
            if url in seen or len(seen) >= MAX_PAGES:
                raise LmsFailure(Fault.TOO_LARGE)
            if time.monotonic() > deadline:
                raise LmsFailure(Fault.TIMED_OUT)
            seen.add(url)
            with _reading():
                reply = self.make_service_request(
                    [scope], url, accept=media_type, case_insensitive_headers=True
                )
                page = shape.validate_python(reply["body"])
                url = _next_page(url, reply["headers"].get("Link", ""))
            yield page


class NoToken(LmsFailure):
    """It failed before the call itself, so any other call to this LMS would fail too."""


def _next_page(url: str, header: str) -> str:
    links = (each for each in parse_header_links(header) if "next" in each.get("rel", "").split())
    return next((urljoin(url, link["url"]) for link in links), "")


@contextmanager
def _reading() -> Iterator[None]:
    """The library takes a reply's shape on trust."""
    try:
        yield
    except (LtiServiceException, ValueError, KeyError, TypeError, RecursionError) as error:
        raise LmsFailure(Fault.UNREADABLE) from error
