"""What a student is told of each of the `text_patterns`."""

from ardoise_graders.base.messages import N_

TOO_MUCH_INPUT = N_(
    "The program reads more input than there is. Count the lines that it asks for, "
    "and check when its loop stops."
)
MESSAGES = {
    "too_much_input": TOO_MUCH_INPUT,
    "nothing_printed": N_(
        "The program prints nothing. If it defines a function, it must call it too."
    ),
    "prompt_printed": N_(
        "The question is written with `print`, so it counts as output. Give it to "
        '`input` instead, as in `input("Name? ")`.'
    ),
    "prompt_not_printed": N_(
        "Text given to `input` does not count as output. Here, write it with `print`."
    ),
    "joined_as_text": N_(
        "Numbers are put end to end, as texts are: 3 and 7 give 37. Convert what is "
        "read to numbers before you compute."
    ),
    "float_for_integer": N_(
        "The values are right, but a whole number is printed with decimals: `3.0` for `3`."
    ),
    "integer_for_float": N_("The values are right, but their decimals are missing: `3` for `3.0`."),
    "extra_line": N_("The output has one line too many."),
    "missing_line": N_("The output has one line too few."),
    "extra_lines": N_("The expected lines are there, but the output has too many lines."),
    "missing_lines": N_("The lines printed are right, but some lines are missing."),
    "spacing": N_("Only the spacing differs: look at the spaces and the line breaks."),
    "letter_case": N_("Only the case differs: look at the capital letters."),
    "punctuation": N_("Only the punctuation differs."),
    "presentation": N_("Only capital letters, spacing and punctuation differ."),
    "accents": N_("Only accents or invisible characters differ."),
    "decimals": N_("The values are right, but their number of decimals is not."),
    "line_order": N_("The lines are right, but they come in another order."),
    "extra_text": N_(
        "The numbers are right, but there is text around them. Print the numbers alone."
    ),
    "wording": N_("The numbers are right, but the words around them are not the expected ones."),
}
