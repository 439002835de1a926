"""Remembers which drafts compile, so that an exam's list asks the sandbox once for each."""

from collections import OrderedDict
from collections.abc import Callable
from hashlib import sha256
from threading import Lock

CACHED_DRAFTS = 10_000


class CompileCache:
    """It holds digests rather than texts, so that its size does not depend on the answers."""

    def __init__(self) -> None:
        self._known: OrderedDict[tuple[str, int, bytes], bool] = OrderedDict()
        self._lock = Lock()

    def compiles(self, version_id: str, index: int, draft: str, ask: Callable[[], bool]) -> bool:
        """Nothing is remembered if `ask` raises."""
        key = (version_id, index, sha256(draft.encode()).digest())
        if (known := self._known.get(key)) is None:
            known = ask()
            with self._lock:
                self._known[key] = known
                if len(self._known) > CACHED_DRAFTS:
                    self._known.popitem(last=False)
        return known
