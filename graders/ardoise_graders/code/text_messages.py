"""What a student is told of each of the `text_patterns`."""

from ardoise_graders.base.messages import Message, say


def wording(pattern: str) -> Message:
    match pattern:
        case "too_much_input":
            return say(
                "The program reads more input than there is. Count the lines that it asks for, "
                "and check when its loop stops."
            )
        case "nothing_printed":
            return say("The program prints nothing. If it defines a function, it must call it too.")
        case "prompt_printed":
            return say(
                "The question is written with `print`, so it counts as output. Give it to "
                '`input` instead, as in `input("Name? ")`.'
            )
        case "prompt_not_printed":
            return say(
                "Text given to `input` does not count as output. Here, write it with `print`."
            )
        case "joined_as_text":
            return say(
                "Numbers are put end to end, as texts are: 3 and 7 give 37. Convert what is "
                "read to numbers before you compute."
            )
        case "float_for_integer":
            return say(
                "The values are right, but a whole number is printed with decimals: `3.0` for `3`."
            )
        case "integer_for_float":
            return say("The values are right, but their decimals are missing: `3` for `3.0`.")
        case "extra_line":
            return say("The output has one line too many.")
        case "missing_line":
            return say("The output has one line too few.")
        case "extra_lines":
            return say("The expected lines are there, but the output has too many lines.")
        case "missing_lines":
            return say("The lines printed are right, but some lines are missing.")
        case "spacing":
            return say("Only the spacing differs: look at the spaces and the line breaks.")
        case "letter_case":
            return say("Only the case differs: look at the capital letters.")
        case "punctuation":
            return say("Only the punctuation differs.")
        case "presentation":
            return say("Only capital letters, spacing and punctuation differ.")
        case "accents":
            return say("Only accents or invisible characters differ.")
        case "decimals":
            return say("The values are right, but their number of decimals is not.")
        case "line_order":
            return say("The lines are right, but they come in another order.")
        case "extra_text":
            return say(
                "The numbers are right, but there is text around them. Print the numbers alone."
            )
        case "wording":
            return say(
                "The numbers are right, but the words around them are not the expected ones."
            )
    raise KeyError(pattern)
