"""A typed list of numbers."""

from ardoise_graders.typed.comparison import Compare
from ardoise_graders.typed.question import TypedQuestion
from ardoise_graders.typed.schema import ArrayKeys


class VectorQuestion(TypedQuestion):
    kind = "vector"
    Schema = ArrayKeys
    rank = 1
    comparisons = (Compare.VALUE, Compare.UP_TO_SIGN, Compare.DIRECTION, Compare.UNIT_VECTOR)
