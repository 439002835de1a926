"""What a student is told of each of the `text_patterns`."""

from collections.abc import Callable

from ardoise_graders.base.messages import Message, say

MESSAGES: dict[str, Callable[[], Message]] = {
    "too_much_input": lambda: say(
        "The program reads more input than there is. Count the lines that it asks for, "
        "and check when its loop stops."
    ),
    "nothing_printed": lambda: say(
        "The program prints nothing. If it defines a function, it must call it too."
    ),
    "prompt_printed": lambda: say(
        "The question is written with `print`, so it counts as output. Give it to "
        '`input` instead, as in `input("Name? ")`.'
    ),
    "prompt_not_printed": lambda: say(
        "Text given to `input` does not count as output. Here, write it with `print`."
    ),
    "joined_as_text": lambda: say(
        "Numbers are put end to end, as texts are: 3 and 7 give 37. Convert what is "
        "read to numbers before you compute."
    ),
    "float_for_integer": lambda: say(
        "The values are right, but a whole number is printed with decimals: `3.0` for `3`."
    ),
    "integer_for_float": lambda: say(
        "The values are right, but their decimals are missing: `3` for `3.0`."
    ),
    "extra_line": lambda: say("The output has one line too many."),
    "missing_line": lambda: say("The output has one line too few."),
    "extra_lines": lambda: say("The expected lines are there, but the output has too many lines."),
    "missing_lines": lambda: say("The lines printed are right, but some lines are missing."),
    "spacing": lambda: say("Only the spacing differs: look at the spaces and the line breaks."),
    "letter_case": lambda: say("Only the case differs: look at the capital letters."),
    "punctuation": lambda: say("Only the punctuation differs."),
    "presentation": lambda: say("Only capital letters, spacing and punctuation differ."),
    "accents": lambda: say("Only accents or invisible characters differ."),
    "decimals": lambda: say("The values are right, but their number of decimals is not."),
    "line_order": lambda: say("The lines are right, but they come in another order."),
    "extra_text": lambda: say(
        "The numbers are right, but there is text around them. Print the numbers alone."
    ),
    "wording": lambda: say(
        "The numbers are right, but the words around them are not the expected ones."
    ),
}
