"""What a student is told of a rule on the source."""

from collections.abc import Callable

from ardoise_graders.base.messages import Message, say
from ardoise_graders.code.explanations import at_line
from ardoise_graders.source_rules import REQUIRED

_CONSTRUCTS: dict[str, Callable[[], Message]] = {
    f"{REQUIRED}recursion": lambda: say(
        "This exercise is to be solved by recursion: a function that calls itself."
    ),
    f"{REQUIRED}comprehension": lambda: say(
        "This exercise is to be solved with a comprehension, as in `[f(x) for x in xs]`."
    ),
    "loops": lambda: say("This exercise is to be solved without a loop."),
    "recursion": lambda: say("This exercise is to be solved without recursion."),
    "comprehension": lambda: say("This exercise is to be solved without a comprehension."),
}


def broken_rule(rule: str, line: int) -> Message:
    if rule in _CONSTRUCTS:
        return at_line(line, _CONSTRUCTS[rule]())
    return at_line(line, say("This exercise is to be solved without `{name}`.", name=rule))
