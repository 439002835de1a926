"""Whether a student is still asked to do an assignment or a question.

This depends on no answer, so it is shown even while an exam's marks are withheld.
"""

from ardoise.policy.marks.inputs import WHOLE, StudentRecord
from ardoise.policy.marks.values import Standing
from ardoise.storage.models.marks import Decision

_STANDINGS = {Decision.EXCUSE: Standing.EXCUSED, Decision.EXEMPT: Standing.EXEMPT}


def set_aside(record: StudentRecord, assignment_id: str, item_id: str = WHOLE) -> Standing | None:
    """Why not: cancelled, excused or exempt. None if it is still asked."""
    if (assignment_id, item_id) in record.cancelled:
        return Standing.CANCELLED
    for column in ((assignment_id, WHOLE), (assignment_id, item_id)):
        if (override := record.overrides.get(column)) and override.decision in _STANDINGS:
            return _STANDINGS[override.decision]
    return None
