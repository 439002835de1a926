import math

from ardoise_graders import mistake, reference


def stay(rng, size):
    return (int(rng.integers(0, 120 * size)),)


@reference(
    examples=[(100,)],
    cases=[(0,), (30,), (31,), (90,), (91,), (600,)],
    inputs=stay,
    draws=20,
)
def parking_fee(minutes):
    """The fee in euros."""
    return min(2 * math.ceil(max(0, minutes - 30) / 60), 12)


@mistake(parking_fee, "An hour that is begun is paid in full. Round up, with `math.ceil`.")
def rounds_down(minutes):
    return min(2 * (max(0, minutes - 30) // 60), 12)


@mistake(parking_fee, "Nobody pays more than 12 euros, however long they stay.")
def no_cap(minutes):
    return 2 * math.ceil(max(0, minutes - 30) / 60)
