import numpy as np
from numpy.linalg import norm

from ardoise_graders import mistake, reference

PLANE_AXES = [[0.8, 0.6], [-0.6, 0.8]]
SPACE_AXES = [[0.6, 0, 0.8], [0.64, 0.6, -0.48], [-0.48, 0.8, 0.36]]
WIDE_AXES = [[0.5, 0.5, 0, 0.5, -0.5], [0.1, -0.1, 0, 0.7, 0.7]]
NO_ROOT = "Vous divisez chaque score par sa variance. Il faut diviser par $\\sqrt{\\lambda_j}$."


def points_and_model(rng, size):
    dimension = min(2 + size // 3, 5)
    axes = np.eye(dimension)
    for _ in range(dimension - 1):  # Rotations of cosine 0.8 keep the decimals short.
        pair = rng.permutation(dimension)[:2]
        axes[pair] = np.dot(PLANE_AXES, axes[pair])
    count = rng.integers(1, dimension + 1)
    return (
        rng.integers(-9, 10, (rng.integers(1, 5), dimension)).tolist(),
        (rng.integers(-9, 10, dimension) / 2).tolist(),
        axes[:count].round(6).tolist(),
        sorted((rng.integers(1, 40, count) / 4).tolist(), reverse=True),
    )


def pair_and_model(rng, size):
    points, other, axes, valeurs = points_and_model(rng, size)
    return points[0], other, axes, valeurs


def scores(points, centre, axes):
    return np.subtract(points, centre) @ np.transpose(axes)


@reference(
    examples=[([[9, 8], [-2, 6], [1, 2]], [1, 2], PLANE_AXES, [25, 4])],
    cases=[
        ([[4], [1]], [1.5], [[-1]], [4]),
        ([[3, 1]], [1, 2], PLANE_AXES[:1], [9]),
        ([[1, 0, 2], [4, -1, 1]], [0.5, 1, -1], SPACE_AXES[:2], [2, 0.25]),
        ([[1, 4, 0, -2, 3]], [2, 0, 1, 1, 0.5], WIDE_AXES, [9, 4]),
    ],
    secret=[
        ([[7]], [2.5], [[1]], [3]),
        ([[2, 7, 1], [2, -1, 4], [0, 0, 0]], [1, 2.5, 3], SPACE_AXES, [5, 2, 0.5]),
        ([[0.5, 1, 2, 3, -4], [1, 1, 0, 2, 6]], [1, 0, 0.25, 1, 2], WIDE_AXES, [6, 1.5]),
    ],
    inputs=points_and_model,
    keeps_arguments=True,
)
def blanchir(points, moyenne, axes, valeurs):
    """Tableau m × k des scores blanchis. `axes` contient un axe par ligne."""
    return scores(points, moyenne, axes) / np.sqrt(valeurs)


@mistake(blanchir, NO_ROOT)
def divides_by_the_variance(points, moyenne, axes, valeurs):
    return scores(points, moyenne, axes) / valeurs


@mistake(blanchir, "Ce sont les scores. Il reste à diviser chacun par $\\sqrt{\\lambda_j}$.")
def only_projects(points, moyenne, axes, valeurs):
    return scores(points, moyenne, axes)


@mistake(blanchir, "Les points ne sont pas centrés. Retranchez `moyenne` avant de projeter.")
def not_centred(points, moyenne, axes, valeurs):
    return scores(points, 0, axes) / np.sqrt(valeurs)


@mistake(
    blanchir,
    "Vous centrez les points sur leur propre moyenne. Utilisez `moyenne`, qui vient du jeu "
    "d’entraînement.",
)
def own_mean(points, moyenne, axes, valeurs):
    return scores(points, np.mean(points, axis=0), axes) / np.sqrt(valeurs)


@mistake(blanchir, "Vous lisez les axes dans les colonnes de `axes`. Ici, chaque ligne est un axe.")
def axes_read_as_columns(points, moyenne, axes, valeurs):
    return scores(points, moyenne, np.transpose(axes)) / np.sqrt(valeurs)


@reference(
    examples=[([9, 8], [1, 2], PLANE_AXES, [25, 4]), ([-5, 10], [1, 2], PLANE_AXES, [25, 4])],
    cases=[
        ([1], [7], [[1]], [4]),
        ([3, 1], [3, 1], PLANE_AXES, [9, 4]),
        ([1, 0, 2], [4, -1, 1], SPACE_AXES[:2], [2, 0.25]),
        ([1, 4, 0, -2, 3], [2, 0, 1, 1, 0.5], WIDE_AXES, [9, 4]),
    ],
    secret=[([2], [-0.5], [[-1]], [3]), ([2, 7, 1], [1, 2.5, 3], SPACE_AXES, [5, 2, 0.5])],
    inputs=pair_and_model,
    keeps_arguments=True,
)
def distance_blanchie(x, y, axes, valeurs):
    """Distance euclidienne entre x et y, une fois blanchis."""
    return norm(scores(x, y, axes) / np.sqrt(valeurs))


@mistake(distance_blanchie, "C’est le carré de la distance. Il reste à en prendre la racine.")
def squared_distance(x, y, axes, valeurs):
    return np.sum(scores(x, y, axes) ** 2 / valeurs)


@mistake(distance_blanchie, NO_ROOT)
def distance_over_the_variance(x, y, axes, valeurs):
    return norm(scores(x, y, axes) / valeurs)


@mistake(
    distance_blanchie,
    "C’est la distance entre les projections, avant blanchiment. Divisez l’écart le long de "
    "chaque axe par $\\sqrt{\\lambda_j}$.",
)
def not_whitened(x, y, axes, valeurs):
    return norm(scores(x, y, axes))
