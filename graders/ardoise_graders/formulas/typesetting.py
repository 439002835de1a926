"""A formula that a variant's code wrote, as a person would write it: no `1x`, no `+ -3`."""

import re
from string import ascii_letters

from ardoise_graders.base.translations import Language
from ardoise_graders.formulas.latex import latex
from ardoise_graders.formulas.names import GREEK, canonical
from ardoise_graders.formulas.notation import FormulaNotation
from ardoise_graders.formulas.shapes import notation_for
from ardoise_graders.formulas.tree import ONE, ZERO, Node, joined

_LETTERS = [one for one in (*ascii_letters, *GREEK.values()) if one not in "eiπ"]
_INDEXED = re.compile(rf"(?:{'|'.join(GREEK)}|[^\W\d_])_\{{?[^\W_]+\}}?")


class _AnyLetter(FormulaNotation):
    """Every function's name is made of its variables, so the function wins."""

    refuses_homonyms = False


def typeset(text: str, language: Language) -> str:
    """As LaTeX. Any letter is a variable. Raises `Unreadable`."""
    indexed = filter(None, map(canonical, _INDEXED.findall(text.replace("log_", "log "))))
    # Not validated: there are more letters than a question may have.
    plain = _AnyLetter.model_construct(language="en", variables=(*_LETTERS, *indexed))
    return latex(tidied(notation_for(text, plain, None).read(text)), language)


def tidied(node: Node) -> Node:
    node = node.rebuilt(tidied)
    op, args = node.op, node.args
    if op == "add":
        return joined("add", [arg for arg in args if arg != ZERO] or [ZERO])
    if op == "negate":
        return _signed(args[0], is_negative=True)
    if op == "power" and args[1] in (ZERO, ONE):
        return ONE if args[1] == ZERO else args[0]
    if op not in ("multiply", "divide"):
        return node
    is_negative = sum(arg.op == "negate" for arg in args) % 2 == 1
    bare = [arg.args[0] if arg.op == "negate" else arg for arg in args]
    if bare[0] == ZERO or (op == "multiply" and ZERO in bare):
        return ZERO
    kept = [bare[0]] * (op == "divide") + [one for one in bare[op == "divide" :] if one != ONE]
    return _signed(joined(op, kept or [ONE]), is_negative=is_negative)


def _signed(node: Node, *, is_negative: bool) -> Node:
    if not is_negative or node == ZERO:
        return node
    return node.args[0] if node.op == "negate" else -node
