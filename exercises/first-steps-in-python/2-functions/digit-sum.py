from ardoise_graders import mistake, reference


def number(rng, size):
    return (int(rng.integers(0, 10**size)),)


@reference(
    examples=[(472,)],
    cases=[(0,), (10,), (99,)],
    inputs=number,
    draws=20,
    require=["recursion"],
    forbid=["loops"],
)
def digit_sum(n):
    """The sum of the digits of n."""
    if n == 0:
        return 0
    return n % 10 + digit_sum(n // 10)


@mistake(digit_sum, "You count the digits. Add the last digit, `n % 10`, instead of 1.")
def counts(n):
    return 1 + counts(n // 10) if n else 0


@mistake(digit_sum, "The first digit is lost. When one digit is left, the sum is that digit.")
def stops_early(n):
    return n % 10 + stops_early(n // 10) if n >= 10 else 0
