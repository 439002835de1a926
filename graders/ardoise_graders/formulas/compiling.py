"""Turns an author's keys into a `FormulaKey`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction

from ardoise_graders.base.messages import Message
from ardoise_graders.formulas import limits
from ardoise_graders.formulas.comparison import FormulaCompare
from ardoise_graders.formulas.domains import NAMED, Domain
from ardoise_graders.formulas.key import FormulaKey, FormulaTarget
from ardoise_graders.formulas.limits import Budget
from ardoise_graders.formulas.names import canonical
from ardoise_graders.formulas.notation import FormulaNotation, Shape, as_text
from ardoise_graders.formulas.numeric.balls import OutOfReach, Undefined, as_fraction
from ardoise_graders.formulas.numeric.equality import defined_point
from ardoise_graders.formulas.numeric.evaluation import Evaluator, Space
from ardoise_graders.formulas.numeric.primitives import in_primitives
from ardoise_graders.formulas.schema import FormulaAlternativeKeys, FormulaKeys, FormulaMistakeKeys
from ardoise_graders.formulas.shapes import notation_for
from ardoise_graders.formulas.tree import INFINITY, Node, entries, rational
from ardoise_graders.question import Compiling, Key, Unreadable
from ardoise_graders.typed.checker import checker_for
from ardoise_graders.typed.schema import Written


class FormulaKeyCompiler:
    def __init__(self, keys: FormulaKeys, context: Compiling) -> None:
        self._keys = keys
        self._context, self._stop = context, context.stop
        self._compare = keys.compare
        self._domains = self._read_variables(keys.variables)
        self._notation = self._read_notation()

    def compile(self) -> FormulaKey:
        keys = self._keys
        text = self._text(keys.answer, "answer")
        return FormulaKey(
            notation=self._notation,
            domains=self._domains,
            is_complex=self._needs_complex(self._notation.read(text)),
            compare=self._compare,
            form=keys.form,
            answer=FormulaTarget(text=text, message=self._message(keys.say_right, "say_right")),
            alternatives=tuple(
                self._target(one, "alternatives", n) for n, one in enumerate(keys.alternatives)
            ),
            mistakes=tuple(self._mistake(one, n) for n, one in enumerate(keys.mistakes)),
            checker=checker_for(keys.check, self._context),
            wrong_message=self._message(keys.say_wrong, "say_wrong"),
        )

    @contextmanager
    def _reading(self, *at: Key) -> Iterator[None]:
        try:
            yield
        except Unreadable as unreadable:
            raise self._stop(f'"{at[-1]}" cannot be read. {unreadable}', *at) from None

    def _read_variables(self, written: Written) -> dict[str, Domain]:
        if isinstance(written, str):
            written = written.replace(",", " ").split()
        pairs: list[tuple[object, object]] = []
        for one in written if isinstance(written, list | tuple) else [written or {}]:
            pairs += one.items() if isinstance(one, Mapping) else [(one, "real")]
        if len(pairs) > limits.VARIABLES:
            raise self._stop(f"There are over {limits.VARIABLES} variables.", "variables")
        domains: dict[str, Domain] = {}
        for given, domain in pairs:
            name = canonical(given) if isinstance(given, str) else None
            if name is None or len(name) > limits.NAME_LENGTH:
                text = (
                    f'"{given!s:.40}" cannot name a variable. Use a name such as x, x_1 or theta.'
                )
                raise self._stop(text, "variables")
            if name in domains:
                raise self._stop(f'The variable "{name}" is listed twice.', "variables")
            domains[name] = self._domain(name, domain)
        return domains

    def _domain(self, name: str, written: object) -> Domain:
        if isinstance(written, list | tuple):
            written = f"[{' ; '.join(map(str, written))}]"
        text = str(written or "real").strip()
        if text.lower() in NAMED:
            return NAMED[text.lower()]
        try:
            node = FormulaNotation(language=self._context.language, shape=Shape.INTERVAL).read(text)
            if node.op == "interval":
                low, high = map(_bound, node.args)
                if low is None or high is None or low < high:
                    left, right = str(node.value)[0], str(node.value)[1]
                    return Domain(low=low, high=high, has_low=left == "[", has_high=right == "]")
        except (Unreadable, Undefined, OutOfReach):
            pass
        raise self._stop(
            f'"{text:.40}" is not a domain for {name}. Use one of: {", ".join(NAMED)}, '
            "or an interval in quotes, such as ']0 ; 1]'.",
            "variables",
        )

    def _read_notation(self) -> FormulaNotation:
        keys, is_integral = self._keys, self._compare is FormulaCompare.UP_TO_CONSTANT
        plain = FormulaNotation(
            language=self._context.language,
            variables=tuple(self._domains),
            takes_constant=is_integral,
        )
        shape = keys.shape
        if shape is None and isinstance(keys.answer, list | tuple | set | frozenset | Mapping):
            shape = Shape.VECTOR if isinstance(keys.answer, list | tuple) else Shape.SET
        with self._reading("answer"):
            text = _as_text(keys.answer, shape or Shape.EXPRESSION)
            is_scaled = self._compare is FormulaCompare.UP_TO_FACTOR
            notation = notation_for(text, plain, shape, prefers_vector=is_scaled)
        if is_integral:
            notation = self._along_the_key(notation)
        is_value_only = notation.shape is Shape.SET or notation.shape.is_condition
        is_moot = (notation.shape, self._compare) == (Shape.EQUATION, FormulaCompare.UP_TO_FACTOR)
        if is_value_only and self._compare is not FormulaCompare.VALUE and not is_moot:
            text = f'"{keys.compare}" does not apply to this {notation.shape}. Remove "compare".'
            raise self._stop(text, "compare")
        return notation

    def _along_the_key(self, notation: FormulaNotation) -> FormulaNotation:
        """Along a variable that the key lacks, nearly any answer would be its antiderivative."""
        advice = 'List the variable of integration first in "variables".'
        with self._reading("answer"):
            used = notation.read(_as_text(self._keys.answer, notation.shape)).variables
        first = next((name for name in notation.variables if name in used or not used), None)
        if first is None or self._domains[first].is_integer:
            raise self._stop(advice, "compare")
        if first != notation.variables[0]:
            text = f"The answer has no {notation.variables[0]}, so {first} is taken. {advice}"
            self._context.report(text, "variables", is_warning=True)
        others = (name for name in notation.variables if name != first)
        return notation.but(variables=(first, *others))

    def _needs_complex(self, key: Node) -> bool:
        is_complex = key.uses_i or any(one.is_complex for one in self._domains.values())
        if is_complex and self._notation.shape in (Shape.INEQUALITY, Shape.INTERVAL):
            raise self._stop("Complex numbers have no order. Use real variables.", "answer")
        with self._reading("answer"):
            if self._is_defined(key, is_complex):
                return is_complex
            if not self._is_defined(key, True):
                text = "The answer is defined nowhere, or is too large to compute. Correct it."
                raise self._stop(text, "answer")
        text = (
            "The answer is nowhere real, so it is taken as complex. Write it with i, "
            'or say in "variables" which are integer.'
        )
        self._context.report(text, "answer", is_warning=True)
        return True

    def _is_defined(self, key: Node, is_complex: bool) -> bool:
        space = Space(self._domains, is_complex, Budget())
        finite = (entry for entry in entries(key) if INFINITY.key not in entry.key)
        return all(defined_point([in_primitives(one)], space) is not None for one in finite)

    def _text(self, written: Written, *at: Key) -> str:
        with self._reading(*at):
            text = _as_text(written, self._notation.shape)
            self._notation.read(text)
        return text

    def _target(self, keys: FormulaAlternativeKeys, *at: Key) -> FormulaTarget:
        text = self._text(keys.answer, *at, "answer")
        return FormulaTarget(text=text, message=self._message(keys.say, *at, "say"))

    def _mistake(self, keys: FormulaMistakeKeys, index: int) -> FormulaTarget:
        name = keys.id or f"mistake_{index + 1}"
        target = self._target(keys, "mistakes", index)
        return target.but(name=name, has_id=bool(keys.id), score=keys.score)

    def _message(self, markdown: str | None, *at: Key) -> Message | None:
        return Message.by_author(self._context.inline(markdown, *at)) if markdown else None


def _as_text(written: Written, shape: Shape) -> str:
    """YAML reads `{1, 2}` without quotes as a mapping, and `solve` may return a set."""
    if isinstance(written, set | frozenset) or (
        isinstance(written, Mapping) and all(value is None for value in written.values())
    ):
        written = sorted(written, key=str)
    elif isinstance(written, list | tuple) and shape is Shape.INTERVAL:
        shape = Shape.VECTOR
    return as_text(written, shape)


def _bound(node: Node) -> Fraction | None:
    if INFINITY.key in node.key:
        return None
    if (exact := rational(node)) is not None:
        return exact
    space = Space({}, False, Budget(limits.FEEDBACK_WORK))
    return as_fraction(Evaluator(space, {}, 256).value(in_primitives(node))[0])
