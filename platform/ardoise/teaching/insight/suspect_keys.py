"""When most of a class gives the same "wrong" answer, it may be the key that is wrong."""

from ardoise.teaching.insight.groups import Group
from ardoise_graders.base.behaviours import Cause

FEWEST_AGREEING = 5


def casts_doubt(group: Group, answered: int) -> bool:
    """`answered` students have a graded answer to the group's item."""
    match group.cause:
        case Cause.ALIKE | Cause.MULTIPLE:
            # Even if they moved on: with attempts to spare, students end up finding a wrong key.
            agreeing = group.students
        case Cause.DECLARED | Cause.PATTERN:
            # A known trap that most students then correct is no sign of a wrong key.
            agreeing = group.still
        case _:
            return False
    return agreeing >= FEWEST_AGREEING and 2 * agreeing > answered
