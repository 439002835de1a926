from math import gcd, isqrt

import numpy as np

AXES = [(2, 1), (1, 2), (3, 1), (1, 3), (3, 2), (2, 3)]
DIAGONAL = "La diagonale ne donne les valeurs propres que si la covariance est nulle."
NOT_HALVED = "Il reste à diviser par 2 dans la formule des racines."


def draw(rng):
    """m·I + t·uuᵀ has the whole eigenvalues m + t‖u‖², along u, and m."""
    while True:
        axis = rng.choice(AXES) * [1, rng.choice([-1, 1])]
        small = rng.integers(3, 8)
        S = small * np.eye(2, dtype=int) + rng.integers(1, 3) * np.outer(axis, axis)
        if 2 * small not in (S.diagonal().min(), S.trace() - small):  # Mistakes stay apart.
            return {"S": S.tolist()}


def solve(parameters):
    (a, b), (_, c) = parameters["S"]
    trace, determinant = a + c, a * c - b * b
    gap = isqrt(trace**2 - 4 * determinant)
    large, small = (trace + gap) // 2, (trace - gap) // 2
    x, y = b // gcd(b, large - a), (large - a) // gcd(b, large - a)
    answer = {"grande": large, "petite": small, "axe": [x, y]}
    mistakes = {
        "grande": [
            (max(a, c), DIAGONAL),
            (trace, "C’est la trace, donc la somme des deux valeurs propres."),
            (determinant, "C’est le déterminant, donc le produit des deux valeurs propres."),
            (small, "C’est la plus petite des deux."),
            (2 * large, NOT_HALVED),
        ],
        "petite": [
            (min(a, c), DIAGONAL),
            (large, "C’est la plus grande des deux."),
            (2 * small, NOT_HALVED),
        ],
        "axe": [
            ([y, x], "Les deux coordonnées sont échangées. Vérifiez que $Sv = \\lambda_1 v$."),
            ([-y, x], "C’est le second axe, celui de $\\lambda_2$."),
            ([x, -y], "Un signe est faux : l’axe monte si la covariance est positive."),
        ],
    }
    steps = {"a": a, "b": b, "c": c, "trace": trace, "determinant": determinant, "ecart": gap}
    return {"answer": answer, "mistakes": mistakes, "values": answer | steps}
