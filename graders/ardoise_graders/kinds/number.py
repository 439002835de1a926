"""One typed number."""

from ardoise_graders.typed.comparison import Compare
from ardoise_graders.typed.question import TypedQuestion
from ardoise_graders.typed.schema import TypedKeys


class NumberQuestion(TypedQuestion):
    kind = "number"
    Schema = TypedKeys
    rank = 0
    comparisons = (Compare.VALUE, Compare.UP_TO_SIGN, Compare.AXIS)
