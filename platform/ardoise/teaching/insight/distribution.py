"""How a class's marks are spread. They are the gradebook's own."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from statistics import mean, median

from sqlalchemy.orm import Session

from ardoise.policy.marks.calculation import rounded
from ardoise.teaching.gradebook.cells import class_cells
from ardoise.teaching.insight.scope import Scope

BANDS = 10


@dataclass(frozen=True)
class Spread:
    out_of: Decimal
    bands: tuple[int, ...]
    """Students by tenth of the points. Full marks are in the last."""
    mean: Decimal
    median: Decimal
    is_pending: bool

    @property
    def edges(self) -> list[Decimal]:
        return [rounded(Fraction(self.out_of) * band / BANDS) for band in range(BANDS + 1)]


def spread_of_marks(session: Session, scope: Scope, assignment_id: str = "") -> Spread | None:
    """For an assignment, or else the course. None until someone has a mark."""
    cells = class_cells(session, scope.context.course.id, assignment_id)
    ours = [cell for account_id, cell in cells.items() if account_id in scope.students]
    # As shares, since someone excused from an item is marked out of less.
    shares = [
        Fraction(cell.points) / Fraction(cell.out_of)
        for cell in ours
        if cell.points is not None and cell.out_of and not cell.is_left_out
    ]
    if not shares:
        return None
    bands = [0] * BANDS
    for share in shares:
        bands[min(int(share * BANDS), BANDS - 1)] += 1
    out_of = max(cell.out_of for cell in ours)
    return Spread(
        out_of=out_of,
        bands=tuple(bands),
        mean=rounded(mean(shares) * Fraction(out_of)),
        median=rounded(median(shares) * Fraction(out_of)),
        is_pending=any(cell.is_pending for cell in ours),
    )
