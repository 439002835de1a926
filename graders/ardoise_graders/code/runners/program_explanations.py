"""Why a Python program stopped, where the reason differs from a function's."""

import re

from ardoise_graders.base.messages import Message, say
from ardoise_graders.code.text_messages import TOO_MUCH_INPUT
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport

_TEXT_AS_NUMBER = re.compile(
    r"'str' and '(int|float|str)'|'(int|float)' and 'str'|can't multiply sequence by non-int"
    r"|'str' object cannot be interpreted|real number, not str|not all arguments converted"
)


def program_cause(report: RunReport) -> Message | None:
    if report.ending is Ending.TOO_LARGE:
        return say("The program prints far too much. Look for a loop that never ends.")
    text = report.error_text
    match report.error_type:
        case "EOFError":
            return say(TOO_MUCH_INPUT)
        case "TypeError" if text.startswith("can only concatenate str"):
            return say(
                "`+` cannot join a text and a number. To compute, convert the text with `int()` "
                "or `float()`. To print, convert the number with `str()`."
            )
        case "TypeError" if _TEXT_AS_NUMBER.search(text):
            return say(
                "A text is used as a number. `input()` always gives a text: convert it with "
                "`int()` or `float()`."
            )
        case "ValueError" if text.startswith(("invalid literal for int", "could not convert str")):
            return say(
                "This text cannot be converted to a number. `int()` takes one whole number, and "
                "`float()` one number with or without decimals."
            )
    return None
