"""Finds what would make a formula key unfair, and an answer that earns full marks."""

from contextlib import suppress

from ardoise_graders.formulas.checking import checked_scores
from ardoise_graders.formulas.comparison import FormulaCompare, FormulaComparison
from ardoise_graders.formulas.key import FormulaKey
from ardoise_graders.formulas.limits import Budget, TooComplex
from ardoise_graders.formulas.rewriting import rewritten
from ardoise_graders.formulas.tree import ZERO, entries
from ardoise_graders.formulas.writing import write
from ardoise_graders.question import Compiling, Unreadable
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.typed.checker import BadVerdict


def model_answer(key: FormulaKey, context: Compiling) -> str | None:
    """The key, in the form asked for."""
    with suppress(Unreadable):
        for target in (key.answer, *key.alternatives):
            if not key.form_fault(key.tree(target), Budget()):
                return target.text
        assert key.form
        node = rewritten(key.tree(key.answer), key.form, key.notation.variables, Budget())
        if not key.form_fault(key.notation.read(write(node)), Budget()):
            return write(node)
    text = (
        f'No answer in the form "{key.form}" was found within the limits, so none may exist. '
        'Write "answer" in that form.'
    )
    context.report(text, "form", is_warning=True)
    return None


def audit(key: FormulaKey, context: Compiling) -> None:
    try:
        _audit_mistakes(key, context)
        _audit_direction(key, context)
        if key.checker:
            _audit_checker(key, context)
    except TooComplex:
        context.report("The answer or a mistake is too complex to check. Simplify it.", "answer")
    except AuthorsError as error:
        context.report_python(error.text, error.line)
    except BadVerdict as error:
        context.report(str(error), "check")


def _audit_mistakes(key: FormulaKey, context: Compiling) -> None:
    accepted = key.alternatives if key.checker else (key.answer, *key.alternatives)
    names = [mistake.name for mistake in key.mistakes]
    for index, mistake in enumerate(key.mistakes):
        if mistake.name in names[:index]:
            text = f'Two mistakes have the id "{mistake.name}". Rename one.'
            context.report(text, "mistakes", index)
        node = key.tree(mistake)
        if key.first_match(node, accepted, Budget()) and not key.form_fault(node, Budget()):
            text = (
                f"The mistake {mistake.text:.80} is equal to the answer, so it would earn full "
                "marks. Change it, or the numbers."
            )
            context.report(text, "mistakes", index)


def _audit_direction(key: FormulaKey, context: Compiling) -> None:
    if key.compare is FormulaCompare.UP_TO_FACTOR and not key.notation.shape.is_condition:
        node = key.tree(key.answer)
        comparison = FormulaComparison(node, node, key, Budget())
        if comparison.agree(comparison.expressions()[0], [ZERO] * len(entries(node))):
            context.report('The answer is zero, so it has no multiples. Drop "compare".', "answer")


def _audit_checker(key: FormulaKey, context: Compiling) -> None:
    assert key.checker
    answer, mistakes = key.tree(key.answer), [key.tree(one) for one in key.mistakes]
    of_key, *of_mistakes = checked_scores(
        key.checker, [answer, *mistakes], answer, key, context.sandbox
    )
    if of_key < 1:
        context.report("The checking function refuses the answer. Correct one of them.", "check")
    for index, score in enumerate(of_mistakes):
        if score == 1 and not key.form_fault(mistakes[index], Budget()):
            text = "The checking function accepts this mistake. Correct one of them."
            context.report(text, "mistakes", index)
