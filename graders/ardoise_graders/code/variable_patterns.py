"""The patterns of a returned value, worded for a variable."""

from collections.abc import Sequence

from ardoise_graders.base.messages import say
from ardoise_graders.code import patterns
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.patterns import Pattern
from ardoise_graders.code.type_names import describe
from ardoise_graders.values.comparison import Comparison


def recognise(rule: Comparison, checked: Sequence[CheckedCase]) -> Pattern | None:
    if not (pattern := patterns.recognise(rule, checked)):
        return None
    if pattern.name in ("nothing_returned", "printed_not_returned"):
        message = say(
            "The variable holds `None`. `print`, and methods that work in place such as `sort`, "
            "give no other value."
        )
        return Pattern("nothing_returned", message)
    if pattern.name in ("wrong_type", "wrong_shape") and not pattern.traits:
        first = next(each for each in checked if not each.passed)
        message = say(
            "The variable holds {got} instead of {expected}.",
            got=describe(first.value),
            expected=describe(first.case.expected.value),
        )
        return Pattern(pattern.name, message)
    return pattern
