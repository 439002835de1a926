"""One typed number."""

from ardoise_graders.typed.comparison import Compare
from ardoise_graders.typed.question import TypedQuestion
from ardoise_graders.typed.schema import NumberKeys


class NumberQuestion(TypedQuestion):
    kind = "number"
    Schema = NumberKeys
    rank = 0
    comparisons = (Compare.VALUE, Compare.UP_TO_SIGN, Compare.AXIS)
