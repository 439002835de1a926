"""The cells of one student's items in an assignment, as one text of the cache.

A row for each would make the cache six times as large, and as slow to fill. Each item has digits
at a fixed place, in the assignment's order, so the database can still sort a class by one item.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from sqlalchemy import ColumnElement, func

from ardoise.policy.marks.values import AssignmentMark, ItemMark, MarkStatus
from ardoise.runtime.course import Item
from ardoise.storage.models.marks import CachedMarkRow
from ardoise.teaching.gradebook.cells import CachedMark
from ardoise_graders.items.course import Assignment

# A cell is its rank, then its standing, then a digit for each of its four flags.
_RANK_DIGITS = 7
_WIDTH = _RANK_DIGITS + 5
_RANK_OF_ZERO = 100
"""A rank counts hundredths of a point from here. Cells with no figure sort below."""
_NO_CELL = "0" * _WIDTH
_STANDINGS = tuple(MarkStatus)


class ItemCellWriter:
    """Students share most `ItemMark` objects, so it writes each once."""

    def __init__(self) -> None:
        self._texts: dict[int, str] = {}
        self._written: list[ItemMark] = []
        """Kept, so that no other object takes one of their ids."""

    def text_of(self, mark: AssignmentMark) -> str:
        cells = [self._texts.get(id(each)) or self._write(each) for each in mark.items]
        if mark.assignment.has_draws:
            drawn = {each.item.id: cell for each, cell in zip(mark.items, cells, strict=True)}
            cells = [drawn.get(item_id, _NO_CELL) for item_id in mark.assignment.items]
        return "".join(cells)

    def _write(self, mark: ItemMark) -> str:
        cell = CachedMark.of(mark)
        rank = _RANK_OF_ZERO + int(cell.sort_key if cell.points is None else cell.points * 100)
        flags = "".join(str(int(flag)) for flag in cell[3:])
        text = f"{rank:0{_RANK_DIGITS}}{_STANDINGS.index(cell.standing)}{flags}"
        self._written.append(mark)
        return self._texts.setdefault(id(mark), text if mark.item.points else _NO_CELL)


def read_item_cells(text: str, items: Sequence[Item]) -> Iterator[tuple[str, CachedMark]]:
    """By item id. `items` are all those of the assignment."""
    for start, item in zip(range(0, len(text), _WIDTH), items, strict=False):
        if (cell := text[start : start + _WIDTH]) != _NO_CELL:
            hundredths = int(cell[:_RANK_DIGITS]) - _RANK_OF_ZERO
            points = Decimal(hundredths) / 100 if hundredths >= 0 else None
            standing = _STANDINGS[int(cell[_RANK_DIGITS])]
            out_of = Decimal(0) if standing.is_left_out else item.points
            flags = (digit == "1" for digit in cell[_RANK_DIGITS + 1 :])
            yield item.id, CachedMark(points, out_of, standing, *flags)


def item_sort_key(assignment: Assignment, item_id: str) -> ColumnElement[str]:
    start = 1 + _WIDTH * assignment.items.index(item_id)
    return func.substr(CachedMarkRow.item_cells, start, _RANK_DIGITS)
