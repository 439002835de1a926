"""The kinds whose answer is typed numbers. `typed` reads and judges it."""

from ardoise_graders.typed.comparison import Compare
from ardoise_graders.typed.question import TypedQuestion
from ardoise_graders.typed.schema import ArrayKeys, NumberKeys


class NumberQuestion(TypedQuestion):
    kind = "number"
    Schema = NumberKeys
    rank = 0
    comparisons = (Compare.VALUE, Compare.UP_TO_SIGN, Compare.AXIS)


class VectorQuestion(TypedQuestion):
    kind = "vector"
    Schema = ArrayKeys
    rank = 1
    comparisons = (Compare.VALUE, Compare.UP_TO_SIGN, Compare.DIRECTION, Compare.UNIT_VECTOR)


class MatrixQuestion(TypedQuestion):
    kind = "matrix"
    Schema = ArrayKeys
    rank = 2
    comparisons = (Compare.VALUE, Compare.UP_TO_SIGN, Compare.COLUMNS_UP_TO_SIGN, Compare.DIRECTION)
