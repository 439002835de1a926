"""The key in the form that the question asks for, so that it can be proved to earn full marks."""

from typing import Any

from ardoise_graders.formulas.forms import FormulaForm, main_variable
from ardoise_graders.formulas.limits import Budget
from ardoise_graders.formulas.notation import FormulaNotation
from ardoise_graders.formulas.polynomials import Algebra
from ardoise_graders.formulas.tree import STRUCTURES, I, Node, rational, substitute, variable


def rewritten(node: Node, form: FormulaForm, variables: tuple[str, ...], budget: Budget) -> Node:
    """Only an author's formula comes here. It raises `Unreadable` beyond the limits of forms."""
    import sympy

    if node.op in STRUCTURES:
        return node.rebuilt(lambda arg: rewritten(arg, form, variables, budget))
    algebra = Algebra(node, budget)
    top, bottom = algebra.ratio(node)
    if form is not FormulaForm.EXPANDED:
        algebra.afford(top)
        algebra.afford(bottom)
    symbols = dict(zip(algebra.letters, algebra.ring.symbols, strict=False))
    whole: Any = top.as_expr() / bottom.as_expr()
    main = symbols.get(variable(main_variable(node, variables)))
    if form is FormulaForm.EXPANDED:
        text = str(sympy.expand(whole))
    elif form is FormulaForm.PARTIAL_FRACTIONS:
        text = str(whole if main is None else sympy.apart(whole, main))
    elif form is FormulaForm.FACTORED:
        text = str(sympy.factor(whole))
    else:
        if form is FormulaForm.LOWEST_TERMS:
            surds = {symbols[one]: value for one in symbols if (value := _surd(one)) is not None}
            whole = sympy.together(sympy.expand(sympy.radsimp(whole.subs(surds))))
        above, below = sympy.fraction(sympy.cancel(whole))
        text = str(above) if below == 1 else f"({above})/({below})"
    letters = {str(symbol): letter for letter, symbol in symbols.items()}
    notation = FormulaNotation(language="en", variables=tuple(letters))
    return substitute(notation.read(text.replace("I", "i")), letters)


def _surd(letter: Node) -> Any:
    import sympy

    if letter == I:
        return sympy.I
    under = rational(letter.args[0]) if letter.op == "sqrt" else None
    return sympy.sqrt(sympy.Rational(under)) if under and 0 < under < 10**6 else None
