"""How many planted copies are found, and how many other pairs are flagged."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations

from benchmarks.similar.classes import Class, Disguise, planted
from benchmarks.similar.disguises import PLAIN, TUNED
from benchmarks.similar.held_out import HELD_OUT
from benchmarks.similar.rewrites import UNUSUAL
from copydetect import CodeFingerprint, compare_files, defaults

from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.similar.comparison import Pair, SourceCode, compare

CLOSEST, FLAGGED, OTHERS = 0.95, 0.85, 0.01
"""The targets."""

Tool = Callable[[list[str], str], list[Pair]]


@cache
def _fingerprint(text: str, language: str) -> CodeFingerprint:
    return CodeFingerprint("", defaults.NOISE_THRESHOLD, 1, language=language, fp=io.StringIO(text))


@cache
def _covered(one: str, other: str, language: str) -> tuple[float, float]:
    return compare_files(_fingerprint(one, language), _fingerprint(other, language))[1]


def copydetect(texts: list[str], language: str) -> list[Pair]:
    """With its default thresholds. It reports a pair if enough of either file is covered."""
    pairs = []
    for a, b in combinations(range(len(texts)), 2):
        covered = _covered(texts[a], texts[b], language)
        pairs.append(Pair(a, b, sum(covered) / 2, max(covered) > defaults.DISPLAY_THRESHOLD))
    return pairs


def run(c: list[Class], python: list[Class], sandbox: Sandbox, rounds: int) -> Iterator[bool]:
    """The engine's figures were chosen on the C exercises, and on no Python."""

    def ardoise(texts: list[str], language: str) -> list[Pair]:
        sources = [SourceCode(text, language) for text in texts]
        return list(compare(sources, sandbox, in_background=False).pairs())

    print(f"{'':36} copies  closest  flagged  other pairs flagged")
    for label, classes, disguises in (
        ("C, plain disguises", c, PLAIN),
        ("C, all tuned disguises", c, TUNED + UNUSUAL),
        ("C, held-out disguises", c, HELD_OUT + PLAIN),
        ("Python, all disguises", python, HELD_OUT + TUNED + UNUSUAL),
    ):
        for tool in (ardoise, copydetect) if classes else ():
            count = _count(tool, classes, disguises, rounds)
            closest, flagged = (count[key] / count["copies"] for key in ("closest", "flagged"))
            others = count["wrongly"] / count["others"]
            is_met = closest >= CLOSEST and flagged >= FLAGGED and others < OTHERS
            print(
                f"{label:25} {tool.__name__:10} {count['copies']:6} "
                f"{closest:8.1%} {flagged:8.1%} {others:8.2%} of {count['others']}",
                "MISSED" if tool is ardoise and not is_met else "",
                flush=True,
            )
            if tool is ardoise:
                yield is_met


def _count(
    tool: Tool, classes: list[Class], disguises: Sequence[Disguise], rounds: int
) -> Counter[str]:
    count: Counter[str] = Counter()
    for group in classes:
        for texts, originals in (p for n in range(rounds) for p in planted(group, n, disguises)):
            pairs = tool(texts, group.language)
            for copy, original in originals.items():
                own = {p.a + p.b - copy: p for p in pairs if copy in (p.a, p.b)}
                if match := own.pop(original, None):
                    # A tie is a miss.
                    count["closest"] += all(match.similarity > p.similarity for p in own.values())
                    count["flagged"] += bool(match.flagged)
            count["copies"] += len(originals)
            count["others"] += len(texts) * (len(texts) - 1) // 2 - len(originals)
            count["wrongly"] += sum(bool(p.flagged) for p in pairs if originals.get(p.b) != p.a)
    return count
