"""Where the fragments that two sources share stand in each."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ardoise_graders.base.messages import storable

_FILLER = re.compile(rb"(?:[\s{}():;]|else)*(?:(?:#|//|/\*|-- ).*)?", re.DOTALL)


@dataclass(frozen=True)
class CodeSpan:
    start: int
    end: int
    """Offsets in the text, in characters. Spans cover whole lines."""
    first_line: int
    last_line: int
    """From 1, and included."""


@dataclass(frozen=True)
class Passage:
    a: CodeSpan
    b: CodeSpan


class Lines:
    def __init__(self, text: str) -> None:
        self._lines = storable(text).encode().splitlines(keepends=True)
        self._byte_ends = np.cumsum([len(line) for line in self._lines])
        self._starts = [0, *np.cumsum([len(line.decode()) for line in self._lines]).tolist()]

    def of(self, fragments: NDArray[np.void]) -> list[tuple[int, int]]:
        """The first and last line of each, from 0."""
        offsets = fragments["start"], np.maximum(fragments["start"], fragments["end"] - 1)
        lines = np.searchsorted(self._byte_ends, offsets, "right").clip(max=len(self._lines) - 1)
        return list(zip(*lines.tolist(), strict=True))

    def between(self, one: tuple[int, int], other: tuple[int, int]) -> list[bytes]:
        """The lines between two ranges, but for blanks, brackets and comments."""
        lines = self._lines[min(one[1], other[1]) + 1 : max(one[0], other[0])]
        return [line.strip() for line in lines if not _FILLER.fullmatch(line)]

    def span(self, first: int, last: int) -> CodeSpan:
        end = self._starts[last] + len(self._lines[last].rstrip(b"\r\n").decode())
        return CodeSpan(self._starts[first], end, first + 1, last + 1)


def passages(a: Lines, in_a: NDArray[np.void], b: Lines, in_b: NDArray[np.void]) -> list[Passage]:
    """The two arrays hold the same fragments, in the same order."""
    votes: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for here, there in zip(a.of(in_a), b.of(in_b), strict=True):
        votes.setdefault(here, []).append(there)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = []
    for here, places in sorted(votes.items()):
        there = max(sorted(set(places)), key=places.count)
        if places.count(there) < 2:  # No more than a piece of an expression.
            continue
        if merged and _are_joined(a.between(merged[-1][0], here), b.between(merged[-1][1], there)):
            last_here, last_there = merged.pop()
            here, there = _hull(last_here, here), _hull(last_there, there)
        merged.append((here, there))
    return [Passage(a.span(*here), b.span(*there)) for here, there in merged]


def _are_joined(in_a: list[bytes], in_b: list[bytes]) -> bool:
    return len(in_a) <= 2 and in_a == in_b


def _hull(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return min(one[0], other[0]), max(one[1], other[1])
