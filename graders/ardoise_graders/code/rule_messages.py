"""What a student is told of a rule on the source."""

from ardoise_graders.base.messages import Message, say
from ardoise_graders.code.explanations import at_line
from ardoise_graders.source_rules import REQUIRED


def broken_rule(rule: str, line: int) -> Message:
    return at_line(line, _cause(rule))


def _cause(rule: str) -> Message:
    if rule == f"{REQUIRED}recursion":
        return say("This exercise is to be solved by recursion: a function that calls itself.")
    if rule == f"{REQUIRED}comprehension":
        return say(
            "This exercise is to be solved with a comprehension, as in `[f(x) for x in xs]`."
        )
    match rule:
        case "loops":
            return say("This exercise is to be solved without a loop.")
        case "recursion":
            return say("This exercise is to be solved without recursion.")
        case "comprehension":
            return say("This exercise is to be solved without a comprehension.")
    return say("This exercise is to be solved without `{name}`.", name=rule)
