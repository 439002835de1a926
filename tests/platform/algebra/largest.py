from ardoise_graders import reference


@reference(examples=[([1, 6, 2],)])
def largest(values):
    """The largest value of a list that is not empty."""
    return max(values)
