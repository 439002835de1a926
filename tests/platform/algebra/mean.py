from ardoise_graders import mistake, reference


@reference(examples=[([1, 2, 6],)], cases=[([0, 1],)])
def mean(values):
    """The mean of a list that is not empty."""
    return sum(values) / len(values)


@mistake(mean, "`//` truncates the quotient.")
def floor_division(values):
    return sum(values) // len(values)
