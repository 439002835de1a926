from fractions import Fraction

from ardoise_graders import mistake, reference


@reference(
    examples=[(8, 2, 3)],
    cases=[(6, 0, 3), (4, 4, 2)],
    secret=[(12, 5, 3), (10, 1, 7)],
    exact_type=True,
)
def share(slices, eaten, guests):
    """Each guest's part of the whole pizza, as a Fraction."""
    return Fraction(slices - eaten, slices) / guests


@mistake(share, "That is a number of slices. Divide it by `slices` to get a part of the pizza.")
def in_slices(slices, eaten, guests):
    return Fraction(slices - eaten, guests)
