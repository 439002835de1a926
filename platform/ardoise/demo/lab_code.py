"""What the sample class writes in today's lab: two functions, each right or wrong in its way."""

_COVARIANCE = """def covariance(points):
    X = np.array(points, dtype=float)
    centres = X - {mean}
    return centres.T @ centres / {divisor}
"""
_POWER = """def puissance_iteree(S, iterations):
    S = np.array(S, dtype=float)
    v = np.ones(len(S))
    for _ in range({start}iterations):
        w = S @ v
        v = w / {norm}(w)
    return {pair}
"""


def lab_code(
    *,
    mean: str = "X.mean(axis=0)",
    divisor: str = "len(X)",
    start: str = "",
    norm: str = "np.linalg.norm",
    pair: str = "v @ S @ v, v",
) -> str:
    """Right, unless a piece is given."""
    covariance = _COVARIANCE.format(mean=mean, divisor=divisor)
    power = _POWER.format(start=start, norm=norm, pair=pair)
    return f"import numpy as np\n\n\n{covariance}\n\n{power}"


RIGHT = lab_code()
OVER_N_MINUS_ONE = lab_code(divisor="(len(X) - 1)")
NOT_CENTRED = lab_code(mean="0")
ONE_STEP_SHORT = lab_code(start="1, ")
SWAPPED = lab_code(pair="v, v @ S @ v")
UNKNOWN_NAME = lab_code(norm="norme")
UNCLOSED = lab_code(divisor="len(X")
# No declared mistake or pattern fits these three, and they return the same thing.
OVER_THE_SIZE = tuple(
    lab_code(divisor=each) for each in ("X.size", "centres.size", "(len(X) * len(X[0]))")
)
