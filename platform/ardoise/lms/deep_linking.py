"""Deep linking: the assignments that a teacher chose, as a signed message for the LMS."""

from collections.abc import Collection
from decimal import Decimal

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from ardoise.lms.handshake import VerifiedLaunch
from ardoise.lms.keys import backdated, signing_registration
from ardoise.lms.messages import ASSIGNMENT_PARAMETER, COLUMN_TAG, CONTENT_ITEMS, DeepLinking
from ardoise.policy.access import CourseContext
from ardoise.policy.marks.calculation import course_marks
from ardoise.policy.marks.inputs import StudentRecord
from ardoise.policy.marks.records import NOBODY
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import Product
from ardoise_graders.items.course import Assignment

MOODLE_MAX_GRADE = 100
"""Unless its administrator has raised it."""


def choices(context: CourseContext) -> list[tuple[Assignment, Decimal]]:
    """Each assignment, and what it is marked out of."""
    marks = course_marks(context.course, StudentRecord(NOBODY))
    return [(mark.assignment, mark.out_of) for mark in marks.assignments]


def column_maximum(product: Product, out_of: Decimal) -> Decimal:
    """Moodle saves no activity whose maximum has decimals or is too high. It scales our marks."""
    suits_moodle = out_of == int(out_of) and out_of <= MOODLE_MAX_GRADE
    return out_of if suits_moodle or product is not Product.MOODLE else Decimal(MOODLE_MAX_GRADE)


def signed_choice(
    site: Site,
    visit: VerifiedLaunch,
    context: CourseContext,
    chosen: Collection[str],
    launch_url: str,
) -> str:
    settings = visit.launch.deep_linking
    assert settings is not None
    product = visit.platform.product
    # Given an address, Moodle unties the activity from this tool, and guesses one by its domain.
    url = None if product is Product.MOODLE else launch_url
    items = [
        _present(_resource(assignment, column_maximum(product, out_of), settings, url))
        for assignment, out_of in choices(context)
        if assignment.id in chosen
    ]
    registration = signing_registration(site, visit.platform)
    reply = DeepLink(registration, visit.launch.deployment_id, {"data": settings.data})
    claims = _present(reply.get_message_jwt([]) | {CONTENT_ITEMS: items})
    return str(reply.encode_jwt(backdated(claims)))  # type: ignore[no-untyped-call]


def _present(fields: dict[str, object]) -> dict[str, object]:
    """The library writes `null` where the specification wants no such field."""
    return {name: value for name, value in fields.items() if value is not None}


def _resource(
    assignment: Assignment, out_of: Decimal, settings: DeepLinking, url: str | None
) -> dict[str, object]:
    resource = DeepLinkResource().set_title(assignment.title)
    resource.set_custom_params({ASSIGNMENT_PARAMETER: assignment.id})
    if out_of and settings.accept_lineitem:
        column = LineItem().set_label(assignment.title).set_score_maximum(float(out_of))
        resource.set_lineitem(column.set_resource_id(assignment.id).set_tag(COLUMN_TAG))
    return resource.to_dict() | {"url": url}
