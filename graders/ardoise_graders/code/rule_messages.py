"""What a student is told of a rule on the source."""

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.code.explanations import at_line
from ardoise_graders.source_rules import REQUIRED

_CONSTRUCTS = {
    f"{REQUIRED}recursion": N_(
        "This exercise is to be solved by recursion: a function that calls itself."
    ),
    f"{REQUIRED}comprehension": N_(
        "This exercise is to be solved with a comprehension, as in `[f(x) for x in xs]`."
    ),
    "loops": N_("This exercise is to be solved without a loop."),
    "recursion": N_("This exercise is to be solved without recursion."),
    "comprehension": N_("This exercise is to be solved without a comprehension."),
}


def broken_rule(rule: str, line: int) -> Message:
    if rule in _CONSTRUCTS:
        return at_line(line, say(_CONSTRUCTS[rule]))
    return at_line(line, say("This exercise is to be solved without `{name}`.", name=rule))
