"""One spelling for each group: an assistant put in `tp a` must see the students of `TP A`."""

from collections.abc import Iterable

from ardoise_graders.items.rule_keys import group_key


class GroupNames:
    def __init__(self, known: Iterable[str]) -> None:
        self._spellings = {group_key(name): name for name in known}

    def spelt(self, names: Iterable[str]) -> tuple[str, ...]:
        """A new group keeps the first spelling that it is given."""
        return tuple(sorted({self._spellings.setdefault(group_key(each), each) for each in names}))
