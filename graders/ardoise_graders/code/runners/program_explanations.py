"""Why a Python program stopped, where the reason differs from a function's."""

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.code.explanations import first_that_fits
from ardoise_graders.code.text_messages import TOO_MUCH_INPUT
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport

_TEXT_AS_NUMBER = (
    r"'str' and '(int|float|str)'|'(int|float)' and 'str'|can't multiply sequence by non-int"
    r"|'str' object cannot be interpreted|real number, not str|not all arguments converted"
)
_EXCEPTIONS = {
    "^EOFError:": TOO_MUCH_INPUT,
    "^TypeError: can only concatenate str": N_(
        "`+` cannot join a text and a number. To compute, convert the text with `int()` or "
        "`float()`. To print, convert the number with `str()`."
    ),
    f"^TypeError:.*({_TEXT_AS_NUMBER})": N_(
        "A text is used as a number. `input()` always gives a text: convert it with `int()` or "
        "`float()`."
    ),
    "^ValueError: (invalid literal for int|could not convert str)": N_(
        "This text cannot be converted to a number. `int()` takes one whole number, and `float()` "
        "one number with or without decimals."
    ),
}


def program_cause(report: RunReport) -> Message | None:
    if report.ending is Ending.TOO_LARGE:
        return say("The program prints far too much. Look for a loop that never ends.")
    return first_that_fits(_EXCEPTIONS, f"{report.error_type}: {report.error_text}")
