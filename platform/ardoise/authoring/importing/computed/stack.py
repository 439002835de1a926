"""A plain STACK question, as a formula question. This module imports sympy."""

import html
import inspect
import random
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import sympy
from sympy.core.parameters import distribute

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import BankQuestion, BankText, NotCarried
from ardoise.authoring.importing.computed.maxima import MaximaSession, as_typed
from ardoise.authoring.importing.computed.slots import (
    ComputedSlots,
    rewritten,
    with_prose_rewritten,
)
from ardoise.authoring.importing.computed.stack_tree import TESTS, PlainTree, plain_tree
from ardoise.authoring.importing.computed.table import VariantRow, VariantTable
from ardoise.authoring.importing.kinds.keys import Keys, share
from ardoise.authoring.importing.prose.writer import Writer
from ardoise_graders.items.variants import DEFAULT_SIZE

_PLACES = re.compile(r"\[\[ *(?:input|validation|feedback) *:[^][]*\]\]")
_BLOCK = re.compile(r"\[\[ *([a-z]{2,})\b")
_COMPUTED = re.compile(r"(?s)\{@(.{1,2000}?)@\}|\{#(.{1,2000}?)#\}")
_UNDEFINED = (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo)


def stack(question: BankQuestion, writer: Writer) -> VariantTable:
    tree, slots = plain_tree(question, writer), ComputedSlots()
    name = question.records["input"][0].get("name") or "ans1"

    def mark(source: str) -> str:
        source = _PLACES.sub("", source)
        if block := _BLOCK.search(_COMPUTED.sub("", source)):
            raise NotCarried(f"Its text has a [[{block[1]:.40}]] block.")
        return _COMPUTED.sub(lambda found: slots.mark(html.unescape(found[1] or found[2])), source)

    def feedback(text: BankText) -> str:
        if re.search(rf"\{{[@#][^@#]*\b{re.escape(name)}\b", text.source):
            writer.note("Feedback that quotes the student's answer is left out.")
            return ""
        return writer.markdown(rewritten(text, mark))

    question = with_prose_rewritten(question, mark, ())
    if not question.is_on("questionsimplify", default=True) and slots.found:
        raise NotCarried("It shows expressions that Maxima does not simplify.")
    says = [feedback(mistake.feedback) for mistake in tree.mistakes]
    keys = {"say_right": feedback(tree.key.feedback), "say_wrong": feedback(tree.otherwise)}
    if tree.test == "Int":
        writer.note("The constant of integration may now be left out.")
    source = question.texts.get("questionvariables", BankText()).source
    draws = _Draws(source, tree, slots, says)
    # Unlike sympy, Maxima leaves 2*(x+1) as it is.
    with distribute(False), _within_time():
        chance = random.Random(question.name)
        rows = [draws.row(chance) for _ in range(DEFAULT_SIZE if "rand" in source else 1)]
    if not any(rows):
        raise NotCarried("Its answer is undefined.")
    variables: Any = list(draws.variables)
    if question.is_on("assumepositive"):
        variables = dict.fromkeys(variables, "positive")
    keys = {"type": "formula", "variables": variables, **draws.shape, **TESTS[tree.test], **keys}
    origin = [*source.splitlines(), f"{tree.test}: {tree.key.expression}"]
    return VariantTable(question, keys, slots, [row for row in rows if row], origin)


class _Draws:
    def __init__(self, source: str, tree: PlainTree, slots: ComputedSlots, says: list[str]) -> None:
        self._source, self._tree, self._slots, self._says = source, tree, slots, says
        self.variables: dict[str, None] = {}
        self.shape: Keys = {}

    def row(self, chance: random.Random) -> VariantRow | None:
        session, tree = MaximaSession(self._source, chance), self._tree
        key = session.value(tree.key.expression)
        shown = {slot.name: session.value(slot.expression) for slot in self._slots.found}
        if _whole(key).has(*_UNDEFINED):
            return None
        if tree.test == "Int":
            key = self._without_constant(key, session.value(tree.variable or "x"))
        if isinstance(key, list):
            self.shape = {"shape": "vector"}
        taken, mistakes = [key], []
        for mistake, say in zip(tree.mistakes, self._says, strict=True):
            wrong = session.value(mistake.expression)
            if not _whole(wrong).has(*_UNDEFINED) and not any(_same(wrong, one) for one in taken):
                taken.append(wrong)
                score = share(mistake.score) or None
                mistakes.append({"answer": as_typed(wrong), "score": score, "say": say})
        self.variables |= dict.fromkeys(sorted(map(str, _whole(taken).free_symbols)))
        values = {name: _shown(value) for name, value in shown.items()}
        return VariantRow(values, {"answer": as_typed(key), "mistakes": mistakes})

    def _without_constant(self, key: Any, variable: Any) -> Any:
        """The variable of integration must be the question's first."""
        if next(iter(self.variables), str(variable)) != str(variable):
            raise NotCarried("Its variable of integration is drawn at random.")
        self.variables[str(variable)] = None
        terms = sympy.Add.make_args(key)
        return sympy.Add(*(term for term in terms if not term.is_Symbol or term == variable))


def _whole(value: Any) -> Any:
    return sympy.Tuple(*map(_whole, value)) if isinstance(value, list) else value


def _same(one: Any, other: Any) -> bool:
    if all(isinstance(value, sympy.Expr) and not value.is_Matrix for value in (one, other)):
        with distribute(True):
            return bool(sympy.expand(one - other) == 0 or sympy.cancel(one - other) == 0)
    return bool(one == other)


def _shown(value: Any) -> int | float | str:
    if isinstance(value, sympy.Integer):
        return int(value)
    return float(value) if isinstance(value, sympy.Float) else as_typed(value)


class _OutOfTime(BaseException):
    """Not an `Exception`, which sympy would catch here and there."""


@contextmanager
def _within_time() -> Iterator[None]:
    """Sympy has no limit of its own, and some integrals never end."""
    deadline, previous = time.thread_time() + limits.ALGEBRA_SECONDS, sys.gettrace()
    calls = 0

    def on_call(frame: FrameType, *_: object) -> None:
        nonlocal calls
        calls += 1
        if calls < 1000 or frame.f_code.co_flags & inspect.CO_GENERATOR:
            return
        # Raised in a finaliser or in a generator that is closing, it would be lost.
        if frame.f_globals.get("__name__", "").startswith("sympy"):
            calls = 0
            if time.thread_time() > deadline:
                raise _OutOfTime

    sys.settrace(on_call)
    try:
        yield
    except _OutOfTime:
        raise NotCarried(f"Its algebra takes over {limits.ALGEBRA_SECONDS} seconds.") from None
    finally:
        sys.settrace(previous)
