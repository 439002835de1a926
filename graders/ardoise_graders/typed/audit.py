"""Finds what would make a compiled key unfair."""

from ardoise_graders.question import Compiling
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.typed.arithmetic import exact, to_number
from ardoise_graders.typed.checker import BadVerdict
from ardoise_graders.typed.key import AnswerKey
from ardoise_graders.typed.notation import Values
from ardoise_graders.typed.precision import PrecisionKind


def audit(marking: AnswerKey, context: Compiling) -> None:
    _audit_key(marking, context)
    _audit_mistakes(marking, context)
    if marking.checker:
        try:
            _audit_checker(marking, context)
        except AuthorsError as error:
            context.report_python(error.text, error.line)
        except BadVerdict as error:
            context.report(str(error), "check")


def specimen(marking: AnswerKey, index: int) -> Values:
    """An answer that a mistake should catch.

    That is its own, unless it has a wider tolerance around the key or an earlier mistake, as a
    near miss does: then an end of its range.
    """
    mistake = marking.mistakes[index]
    candidates = [mistake.values]
    if mistake.precision != marking.key.precision:
        margin = exact(mistake.precision.amount)
        candidates += [
            tuple(to_number(exact(value) + shift) for value in mistake.values)
            for shift in (margin, -margin)
        ]
    earlier = (*marking.accepted, *marking.mistakes[:index])
    return next((got for got in candidates if not marking.first_match(got, earlier)), candidates[0])


def _audit_key(marking: AnswerKey, context: Compiling) -> None:
    key = marking.key
    if key.precision.rule is PrecisionKind.INTEGER and any(
        value != int(value) for value in key.values
    ):
        context.report('The answer is not whole. Replace "integer" by "decimals".', "integer")
    zero = (0,) * len(key.values)
    if marking.compare.needs_direction and marking.first_match(zero, (key, *marking.alternatives)):
        context.report(
            "The answer is zero, or within its tolerance of zero, so it has no direction. "
            "Change it, or tighten the tolerance.",
            "answer",
        )


def _audit_mistakes(marking: AnswerKey, context: Compiling) -> None:
    names = [mistake.name for mistake in marking.mistakes]
    for index, name in enumerate(names):
        got = specimen(marking, index)
        shown = marking.notation.nest(marking.mistakes[index].values)
        if name in names[:index]:
            context.report(f'Two mistakes have the id "{name}". Rename one.', "mistakes", index)
        if marking.first_match(got, marking.accepted):
            context.report(
                f"The mistake {shown} is inside the tolerance of the answer, so it would earn "
                "full marks. Tighten the tolerance, or change the numbers.",
                "mistakes",
                index,
            )


def _audit_checker(marking: AnswerKey, context: Compiling) -> None:
    zero = (0,) * len(marking.key.values)
    mistakes = [specimen(marking, index) for index in range(len(marking.mistakes))]
    # Students type zeros, so the function must bear them, unless they never reach it.
    probe = marking.key.values if marking.compare.needs_direction else zero
    mistaken = {
        index: got
        for index, got in enumerate(mistakes)
        if any(got) or not marking.compare.needs_direction
    }
    of_key, of_probe, *of_mistakes = marking.checked_scores(
        [marking.key.values, probe, *mistaken.values()], context.sandbox
    )
    if of_key < 1:
        context.report("The checking function refuses the answer. Correct one of them.", "check")
    if of_probe == 1 and marking.notation.shape and probe != marking.key.values:
        text = 'The checking function accepts all zeros. To refuse them, add "compare: direction".'
        context.report(text, "check", is_warning=True)
    for index, score in zip(mistaken, of_mistakes, strict=True):
        if score == 1:
            text = "The checking function accepts this mistake. Correct one of them."
            context.report(text, "mistakes", index)
