"""A typed table of numbers."""

from ardoise_graders.typed.comparison import Compare
from ardoise_graders.typed.question import TypedQuestion
from ardoise_graders.typed.schema import ArrayKeys


class MatrixQuestion(TypedQuestion):
    kind = "matrix"
    Schema = ArrayKeys
    rank = 2
    comparisons = (Compare.VALUE, Compare.UP_TO_SIGN, Compare.COLUMNS_UP_TO_SIGN, Compare.DIRECTION)
