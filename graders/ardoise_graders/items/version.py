"""An item as compiled: all that showing and grading it needs, and nothing that can change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Annotated, Any

import msgpack
from pydantic import PlainSerializer, PlainValidator

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Prose
from ardoise_graders.base.translations import Language
from ardoise_graders.kinds.registry import AnyQuestion

FORMAT = 2
"""Raise it when the same files compile differently: the next publication compiles them again."""

ASSET_PREFIX = "ardoise-asset/"
"""Starts the address of an asset in compiled HTML. A page replaces it with its own route."""


class Asset(Frozen):
    media_type: str
    content: bytes


class Download(Frozen):
    file_name: str
    content: bytes


class Variant(Frozen):
    parameters: bytes | None = None
    """What `draw` returned, encoded; None for an item that is not randomised."""
    statement: Prose
    question: AnyQuestion
    hints: tuple[Prose, ...] = ()
    solution: Prose | None = None


class _LazyVariants(Sequence[Variant]):
    """A stored variant is validated when first used: a student needs one, a publication few."""

    def __init__(self, variants: Iterable[Variant | dict[str, Any]]) -> None:
        self._held = list(variants)

    def __len__(self) -> int:
        return len(self._held)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self[each] for each in range(len(self))[index])
        if isinstance(variant := self._held[index], dict):
            variant = self._held[index] = Variant.model_validate(variant)
        return variant

    def __iter__(self) -> Iterator[Variant]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)


def _dump_variants(variants: Sequence[Variant]) -> Any:
    return tuple(variant.model_dump() for variant in variants)


class Version(Frozen):
    id: str
    """A hash of the sources, of the course's settings that bear on them, and of `FORMAT`."""
    item_id: str
    kind: str
    title: str
    language: Language
    points: Decimal
    """Zero for what takes no answer."""
    variants: Annotated[
        Sequence[Variant], PlainValidator(_LazyVariants), PlainSerializer(_dump_variants)
    ]
    markdown: str
    python: str | None = None
    assets: Mapping[str, Asset] = {}
    """By name: a hash of the content, since a file's own name could give a key away."""
    asset_paths: tuple[str, ...] = ()
    """Where the assets were read, relative to the item."""
    files: Mapping[str, bytes] = {}
    """Other files that the item names, by path relative to it. Only public ones are served."""
    packages: tuple[str, ...] = ()
    pool_size: int = 1
    """How many variants were asked for. There are fewer if `draw` repeats itself."""
    is_in_exam: bool = False
    """Set only for the kinds that an exam changes."""
    format: int = 1

    def served(self, name: str) -> Asset | Download | None:
        """An asset, or a public file by its rank, as in `file-1`."""
        for rank, (path, content) in enumerate(self.variants[0].question.public_files.items(), 1):
            if name == f"file-{rank}":
                return Download(file_name=PurePosixPath(path).name, content=content)
        return self.assets.get(name)

    def is_same_as(self, other: "Version") -> bool:
        """For students and for grading."""
        labels = {"id", "format", "is_in_exam"}
        return self.model_dump(exclude=labels) == other.model_dump(exclude=labels)

    def to_bytes(self) -> bytes:
        packed: bytes = msgpack.packb([FORMAT, self.model_dump()], default=str)
        return packed

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Version":
        format_number, fields = msgpack.unpackb(stored)
        if format_number > FORMAT:
            raise ValueError("This item was published by a newer Ardoise. Upgrade to open it.")
        return cls.model_validate(fields)
