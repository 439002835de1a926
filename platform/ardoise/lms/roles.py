"""From LTI's roles to ours. Only a role in the course counts, never one in the institution."""

import re
from collections.abc import Collection

from ardoise.storage.models import Role

# A bare name is the deprecated way to give a role in the course, and Moodle's in class lists.
_COURSE_ROLE = re.compile(
    r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/]|urn:lti:role:ims/lis/)?"
    r"(?P<principal>\w+)(?:[#/](?P<sub>\w+))?"
)
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
"""Canvas gives it to the Test Student of Student View, beside the role of learner."""
_ASSISTING = ("TeachingAssistant", "Grader")


def role_of(lti_roles: Collection[str]) -> Role | None:
    """None for a mentor, a designer, a test user, or an administrator who is not in the course."""
    if TEST_USER in lti_roles:
        return None
    matches = filter(None, map(_COURSE_ROLE.fullmatch, lti_roles))
    found = {_our_role(match["principal"], match["sub"] or "") for match in matches}
    # An assistant's sub-role comes with its principal role, Instructor, so it must prevail.
    return next(
        (role for role in (Role.ASSISTANT, Role.TEACHER, Role.STUDENT) if role in found), None
    )


def _our_role(principal: str, sub: str) -> Role | None:
    if principal == "Instructor":
        return Role.ASSISTANT if sub.startswith(_ASSISTING) else Role.TEACHER
    return {"Learner": Role.STUDENT, "TeachingAssistant": Role.ASSISTANT}.get(principal)


def role_after(current: Role, before: Role | None, now: Role) -> Role:
    """The new role of an enrolled person, given the LMS's roles `before` and `now`.

    The LMS's first report can raise it. It then follows the LMS, unless a teacher changed it.
    """
    if before is None:
        return max(current, now, key=(Role.STUDENT, Role.ASSISTANT, Role.TEACHER).index)
    return now if current is before else current
