"""What a process and its descendants take, read from /proc."""

import os
from contextlib import suppress
from pathlib import Path


def family(pid: int) -> list[int]:
    """The process and all its descendants, whichever thread started them."""
    children = []
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            children += _read(pid, f"task/{thread.name}/children").split()
    return [pid, *(each for child in children for each in family(int(child)))]


def megabytes(pids: list[int]) -> float:
    """PSS: a page that several processes share counts once in all."""
    rollups = filter(None, (_read(pid, "smaps_rollup") for pid in pids))
    return sum(int(rollup.split("Pss:")[1].split()[0]) for rollup in rollups) * 1024 / 1e6


def cpu_seconds(pids: list[int]) -> float:
    """Theirs, and that of the children that they have reaped."""
    fields = (_read(pid, "stat").rpartition(")")[2].split()[11:15] for pid in pids)
    return sum(int(ticks) for each in fields for ticks in each) / os.sysconf("SC_CLK_TCK")


def descriptors(pids: list[int]) -> int:
    return sum(len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in pids)


def _read(pid: int, name: str) -> str:
    """Empty for a process that has ended."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""
