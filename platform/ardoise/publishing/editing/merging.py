"""Joins two people's changes to one text, if they are to different lines."""

from difflib import SequenceMatcher

MAX_LINES = 5_000
"""Comparing is quadratic at worst. A longer file is left to its teacher."""

_Hunk = tuple[int, int, tuple[bytes, ...]]


def merged(base: bytes | None, mine: bytes | None, theirs: bytes | None) -> bytes | None:
    """None if the changes touch each other, or if one side added or removed the file."""
    if base is None or mine is None or theirs is None or b"\0" in base + mine + theirs:
        return None
    old, *sides = (text.replace(b"\r\n", b"\n").splitlines(True) for text in (base, mine, theirs))
    if max(map(len, (old, *sides))) > MAX_LINES:
        return None
    lines: list[bytes] = []
    done = -1
    for start, end, new in sorted({hunk for side in sides for hunk in _hunks(old, side)}):
        if start <= done:
            return None
        lines += (*old[max(done, 0) : start], *new)
        done = end
    return b"".join((*lines, *old[max(done, 0) :]))


def _hunks(old: list[bytes], new: list[bytes]) -> list[_Hunk]:
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [(i, j, tuple(new[k:m])) for step, i, j, k, m in steps if step != "equal"]
