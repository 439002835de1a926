"""A text with gaps becomes a statement and one part a gap."""

from collections.abc import Sequence

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import BankQuestion, NotCarried, number
from ardoise.authoring.importing.kinds.choices import multichoice
from ardoise.authoring.importing.kinds.keys import Convert, Keys
from ardoise.authoring.importing.kinds.numbers import numerical
from ardoise.authoring.importing.kinds.words import shortanswer
from ardoise.authoring.importing.prose.writer import Writer

_CONVERTERS: dict[str, Convert] = {
    "multichoice": multichoice,
    "numerical": numerical,
    "shortanswer": shortanswer,
}


def cloze(question: BankQuestion, gaps: Sequence[BankQuestion], writer: Writer) -> Keys:
    """Moodle adds up the gaps' weights, whatever the default grade says."""
    if max(len(gaps), *(len(gap.answers) for gap in gaps)) > limits.ANSWERS:
        raise NotCarried(f"It has over {limits.ANSWERS} gaps, or answers in a gap.")
    points = sum(map(_weight, gaps))
    stated = question.settings.get("defaultgrade")
    if stated and number(stated, "The default grade") != points:
        writer.note(
            "It is worth the sum of its gaps' weights, as in Moodle, not its default grade."
        )
    parts = [_part(label, gap, writer) for label, gap in enumerate(gaps, 1)]
    return {"type": "parts", "points": None if points == 1 else points, "parts": parts}


def _weight(gap: BankQuestion) -> int:
    return int(gap.settings["defaultgrade"])


def _part(label: int, gap: BankQuestion, writer: Writer) -> Keys:
    try:
        if not (weight := _weight(gap)):
            raise NotCarried("Its weight is 0, which a part cannot have.")
        keys = _CONVERTERS[gap.type](gap, writer)
    except NotCarried as reason:
        raise NotCarried(f"Gap {label}: {reason}") from None
    return {"id": f"gap{label}", "label": label, "weight": None if weight == 1 else weight, **keys}
