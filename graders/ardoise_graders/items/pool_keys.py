"""From an assignment's `items` in `course.yaml` to its items and pools."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.names import Id, composed
from ardoise_graders.items import limits
from ardoise_graders.items.course import Pool
from ardoise_graders.items.document import Place
from ardoise_graders.items.path_patterns import is_pattern, matches

Points = Annotated[Decimal, Field(ge=0, le=limits.POINTS, decimal_places=6)]
Count = Annotated[int, Field(ge=1, le=limits.ITEMS, strict=True)]
_Group = Annotated[tuple[Id, ...], Field(min_length=1)]


class PoolKeys(Frozen):
    draw: Count
    from_: tuple[str | _Group, ...] | str = Field(alias="from")
    points: Points | None = None

    @property
    def entries(self) -> tuple[str | tuple[str, ...], ...]:
        return (self.from_,) if isinstance(self.from_, str) else self.from_


@dataclass
class ListedItems:
    places: list[tuple[str, Place]] = field(default_factory=list)
    """Each item, and where it is written under `items`."""
    pools: list[Pool] = field(default_factory=list)
    points: dict[str, Decimal] = field(default_factory=dict)

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(item for item, _ in self.places)


def written_names(entries: Sequence[str | PoolKeys]) -> Iterator[str]:
    """Ids and patterns, before the course's files are known."""
    for entry in entries:
        for each in (entry,) if isinstance(entry, str) else entry.entries:
            yield from (composed(each),) if isinstance(each, str) else each


def read_listing(
    entries: Sequence[str | PoolKeys], files: Mapping[str, str], report: Callable[..., None]
) -> ListedItems:
    """`files` is by item id. Never raises: each fault goes to `report(text, *at)`."""
    listing = ListedItems()
    for position, entry in enumerate(entries):
        if isinstance(entry, str):
            listing.places.append((entry, (position,)))
            continue
        choices = []
        for index, written in enumerate(entry.entries):
            at, found = (position, "from", index), _choices(written, files)
            if not found:
                remedy = "Write a path from the course's folder, like bank/svd/*."
                report(f'No item\'s file matches "{written}". {remedy}', "items", *at)
            choices += found
            listing.places += ((item, at) for choice in found for item in choice)
        if entry.draw > len(choices) and (choices or not entry.entries):
            cause = f'"draw" is {entry.draw}, but this pool has only {len(choices)} to draw from.'
            report(f'{cause} Lower it, or add to "from".', "items", position, "draw")
        listing.pools.append(pool := Pool(draw=entry.draw, choices=tuple(choices)))
        if entry.points is not None:
            listing.points |= dict.fromkeys(pool.items, entry.points)
    return listing


def _choices(written: str | tuple[str, ...], files: Mapping[str, str]) -> list[tuple[str, ...]]:
    if not isinstance(written, str):
        return [written]
    if (name := composed(written)) in files or not is_pattern(name):
        return [(name,)]
    return [(item,) for item, file in files.items() if matches(name, file)]
