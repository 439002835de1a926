"""A formula as it was written, less its brackets.

| `op` | `args` | `value` |
|---|---|---|
| `number` | | A `Fraction` |
| `variable`, `constant` | | The name. The constants are `π`, `e`, `i` and `∞` |
| `add`, `multiply` | Two or more | |
| `negate`, `divide`, `power`, `root`, `log`, a function's name | The operands | |
| `set`, `vector`, `matrix` | The entries, or the rows as vectors | |
| `relation` | The sides | The signs between them, such as `<≤` |
| `interval` | The bounds | The brackets, as French writes them: `]]` |
| `and`, `or`, `union`, `intersection`, `without` | The operands | |
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from ardoise_graders.formulas import limits

ARRAYS = ("set", "vector", "matrix")
STRUCTURES = (*ARRAYS, "relation", "interval", "and", "or", "union", "intersection", "without")


class Node:
    """Never changed once built. Not a dataclass, as building nodes is much of a verdict's time."""

    __slots__ = ("args", "depth", "key", "op", "value", "variables")

    def __init__(self, op: str, *args: "Node", value: Fraction | str = "") -> None:
        self.op = op
        self.args = args
        self.value = value
        self.depth: int = 0
        self.variables: frozenset[str] = frozenset([str(value)] if op == "variable" else ())
        self.key: str = f"{op[0]}:{value}"
        """Equal for equal trees."""
        if args:
            self.key = f"{op}{value}({','.join([arg.key for arg in args])})"
            for arg in args:
                self.variables |= arg.variables
                if arg.depth >= self.depth:
                    self.depth = arg.depth + 1
            if self.depth > limits.TREE_DEPTH or len(self.key) > limits.TREE_SIZE:
                raise limits.TooComplex

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return self.key

    def __add__(self, other: "Node") -> "Node":
        return Node("add", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return Node("add", self, -other)

    def __neg__(self) -> "Node":
        return Node("negate", self)

    def __mul__(self, other: "Node") -> "Node":
        return Node("multiply", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        return Node("divide", self, other)

    def __pow__(self, other: "Node") -> "Node":
        return Node("power", self, other)

    @property
    def uses_i(self) -> bool:
        return I.key in self.key

    def rebuilt(self, change: Callable[["Node"], "Node"]) -> "Node":
        """With each operand changed."""
        args = tuple([change(arg) for arg in self.args])
        if all(new is old for new, old in zip(args, self.args, strict=True)):
            return self
        return Node(self.op, *args, value=self.value)


def number(value: Fraction | int) -> Node:
    return Node("number", value=Fraction(value))


def variable(name: str) -> Node:
    return Node("variable", value=name)


ZERO, ONE, TWO, HALF = number(0), number(1), number(2), number(Fraction(1, 2))
PI, E, I, INFINITY = (Node("constant", value=name) for name in "πei∞")  # noqa: E741


def joined(op: str, nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Node(op, *nodes)


def walk(*roots: Node) -> Iterator[Node]:
    """Each distinct subtree, the inner ones first."""
    seen: dict[str, Node] = {}

    def visit(node: Node) -> None:
        if node.key not in seen:
            for arg in node.args:
                visit(arg)
            seen[node.key] = node

    for root in roots:
        visit(root)
    return iter(seen.values())


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    if node.variables.isdisjoint(values):
        return node
    if node.op == "variable":
        return values[str(node.value)]
    return node.rebuilt(lambda arg: substitute(arg, values))


def entries(node: Node) -> list[Node]:
    """The expressions in a reading: itself, its entries, its sides or its bounds."""
    if node.op not in STRUCTURES:
        return [node]
    return [entry for arg in node.args for entry in entries(arg)]


def terms(node: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    """The terms of a sum, each with its sign."""
    if node.op == "add":
        for arg in node.args:
            yield from terms(arg, sign)
    elif node.op == "negate":
        yield from terms(node.args[0], -sign)
    else:
        yield sign, node


def rational(node: Node) -> Fraction | None:
    """The exact value of plain arithmetic on numbers, if it is of modest size."""
    if isinstance(node.value, Fraction):
        return node.value
    if node.variables or node.op not in ("add", "multiply", "negate", "divide", "power"):
        return None
    result = rational(node.args[0])
    if result is not None and node.op == "negate":
        return -result
    for arg in node.args[1:]:
        if result is None or (operand := rational(arg)) is None:
            return None
        result = _operate(node.op, result, operand)
    return result


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _operate(op: str, left: Fraction, right: Fraction) -> Fraction | None:
    if bits(left) + bits(right) > limits.PRECISION:
        return None
    if op == "add":
        return left + right
    if op == "multiply":
        return left * right
    if op == "divide":
        return left / right if right else None
    is_modest = right.denominator == 1 and bits(left) * abs(right) <= limits.PRECISION
    return left ** int(right) if is_modest and (left or right >= 0) else None
