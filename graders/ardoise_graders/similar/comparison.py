"""Compares answers with each other. The result is evidence, and never a verdict."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.similar import limits
from ardoise_graders.similar.fragments import NOTHING, CodeAspect, Parsed
from ardoise_graders.similar.parsing import parse
from ardoise_graders.similar.passages import Lines, Passage, passages
from ardoise_graders.similar.rarity import Index, Keys
from ardoise_graders.similar.scoring import LARGEST_RING, score

SHORTEST_TOKENS = 50
"""Beyond the starter's. Below it, honest answers are often the same."""
_PAIRS_AT_ONCE = 10_000


class TooManySources(ValueError):
    pass


@dataclass(frozen=True)
class SourceCode:
    text: str
    language: str
    """One of `fragments.LANGUAGES`."""
    author: Hashable | None = None
    """The sources of one author are not paired, and count once in what is rare."""


class Pair(NamedTuple):
    a: int
    b: int
    """Places among the sources, the lower first."""
    similarity: float
    flagged: bool


def compare(
    sources: Sequence[SourceCode],
    sandbox: Sandbox,
    *,
    starters: Sequence[str] = (),
    closest: int | None = 5,
    in_background: bool = True,
) -> "Similarities":
    """Keeps every flagged pair, and each source's `closest` nearest, or all with None.

    In the background, parsing gives way to any other work on the machine.
    """
    if len(sources) > limits.SOURCES:
        raise TooManySources(f"At most {limits.SOURCES:,} answers can be compared at once.")
    languages = sorted({source.language for source in sources})
    jobs = [(source.text, source.language, False) for source in sources]
    jobs += [(text, language, True) for text in starters for language in languages]
    parsed = parse(jobs, sandbox, in_background=in_background)
    given = [each for each in parsed[len(sources) :] if each]
    return Similarities(sources, parsed[: len(sources)], given, closest)


class Similarities:
    def __init__(
        self,
        sources: Sequence[SourceCode],
        parsed: Sequence[Parsed | None],
        starters: Sequence[Parsed],
        closest: int | None,
    ) -> None:
        self._sources = sources
        self.unread = [place for place, each in enumerate(parsed) if each is None]
        """The sources that are too long, or that the parser failed on. They are in no pair."""
        self._parsed = [each or NOTHING for each in parsed]
        authors = _authors(sources)
        self._author_count = len(np.unique(authors))
        self._fragments = [each.fragments for each in self._parsed]
        given = np.concatenate([each.fragments["key"] for each in (NOTHING, *starters)])
        self._indexes = {
            aspect: Index([_of(each, aspect)["key"] for each in self._fragments], authors, given)
            for aspect in CodeAspect
        }
        tokens = np.array([_own_tokens(each, given) for each in self._parsed], float)
        is_long = tokens >= SHORTEST_TOKENS
        written = sum(each.tokens > 0 for each in self._parsed)
        self.too_short = bool(10 * is_long.sum() < written)
        """Over nine answers in ten are too short for likeness to mean anything. None is flagged."""
        tokens *= is_long & (not self.too_short)
        is_broken = np.array([each.is_broken for each in self._parsed], bool)
        self._pairs = score(self._indexes, authors, tokens, is_broken, closest)

    def pairs(self) -> Iterator[Pair]:
        """Closest first. Two sources that share nothing make no pair."""
        for first in range(0, len(self._pairs), _PAIRS_AT_ONCE):
            yield from map(Pair._make, self._pairs[first : first + _PAIRS_AT_ONCE].tolist())

    def passages(self, a: int, b: int) -> list[Passage]:
        """In the order of `a`. What the starter holds, or most of a class wrote, is left out."""
        in_a, in_b = (_of(self._fragments[place], CodeAspect.STRUCTURE) for place in (a, b))
        keys, from_a, from_b = np.intersect1d(in_a["key"], in_b["key"], return_indices=True)
        writers = self._indexes[CodeAspect.STRUCTURE].writers(keys)
        is_shown = (writers > 0) & (writers <= max(LARGEST_RING, self._author_count // 2))
        lines_a, lines_b = Lines(self._sources[a].text), Lines(self._sources[b].text)
        return passages(lines_a, in_a[from_a[is_shown]], lines_b, in_b[from_b[is_shown]])

    def shared_comments(self, a: int, b: int) -> list[str]:
        """As `a` wrote them. Those of the starter, or of many authors, are left out."""
        comments = self._parsed[a].comments
        keys = [key for key in comments if key in self._parsed[b].comments]
        writers = self._indexes[CodeAspect.COMMENTS].writers(np.array(keys, np.int64))
        most = min(LARGEST_RING, max(5, self._author_count // 3))
        return [comments[k] for k, count in zip(keys, writers, strict=True) if 0 < count <= most]


def _authors(sources: Sequence[SourceCode]) -> Keys:
    """Each is numbered by the place of their first source."""
    first: dict[Hashable, int] = {}
    places = (
        n if s.author is None else first.setdefault(s.author, n) for n, s in enumerate(sources)
    )
    return np.fromiter(places, np.int64)


def _of(fragments: NDArray[np.void], aspect: CodeAspect) -> NDArray[np.void]:
    chosen: NDArray[np.void] = fragments[fragments["aspect"] == aspect]
    return chosen


def _own_tokens(parsed: Parsed, given: Keys) -> float:
    runs = _of(parsed.fragments, CodeAspect.SPELLING)["key"]
    return parsed.tokens * float(np.isin(runs, given, invert=True).mean()) if len(runs) else 0
