import numpy as np

from ardoise_graders import mistake, reference

EXAM_AXES = [[0.8, 0.6], [-0.6, 0.8]]
SPACE_AXES = [[0.6, 0, 0.8], [0.64, 0.6, -0.48], [-0.48, 0.8, 0.36]]
WIDE_AXES = [[0.5, 0.5, 0, 0.5, -0.5], [0.1, -0.1, 0, 0.7, 0.7]]


def frame(rng, size):
    """A mean and orthonormal axes. Rotations of cosine 0.8 keep the decimals short."""
    dimension = min(2 + size // 3, 5)
    axes = np.eye(dimension)
    for _ in range(dimension - 1):
        pair = rng.permutation(dimension)[:2]
        axes[pair] = np.dot(EXAM_AXES, axes[pair])
    kept = axes[: rng.integers(1, dimension + 1)]
    return (rng.integers(-9, 10, dimension) / 2).tolist(), kept.round(6).tolist()


def points_and_frame(rng, size):
    moyenne, axes = frame(rng, size)
    return rng.integers(-9, 10, (rng.integers(1, 5), len(moyenne))).tolist(), moyenne, axes


def scores_and_frame(rng, size):
    moyenne, axes = frame(rng, size)
    return (rng.integers(-9, 10, (rng.integers(1, 5), len(axes))) / 2).tolist(), moyenne, axes


@reference(
    examples=[
        ([[33, 31], [37, 29], [34, 33]], [40, 35], EXAM_AXES[:1]),
        ([[33, 31], [46, 37]], [40, 35], EXAM_AXES),
    ],
    cases=[
        ([[4], [1]], [1.5], [[-1]]),
        ([[3, 1]], [1, 2], EXAM_AXES),
        ([[1, 0, 2], [4, -1, 1]], [0.5, 1, -1], SPACE_AXES[:2]),
        ([[1, 4, 0, -2, 3]], [2, 0, 1, 1, 0.5], WIDE_AXES),
    ],
    secret=[
        ([[7]], [2.5], [[1]]),
        ([[2, 7, 1], [2, -1, 4], [0, 0, 0]], [1, 2.5, 3], SPACE_AXES),
        ([[0.5, 1, 2, 3, -4], [1, 1, 0, 2, 6]], [1, 0, 0.25, 1, 2], WIDE_AXES),
    ],
    inputs=points_and_frame,
    keeps_arguments=True,
)
def projeter(points, moyenne, axes):
    """Tableau n × k des scores des points. `axes` contient un axe par ligne."""
    return np.subtract(points, moyenne) @ np.transpose(axes)


@mistake(projeter, "Les points ne sont pas centrés. Retranchez `moyenne` avant de projeter.")
def not_centred(points, moyenne, axes):
    return np.array(points) @ np.transpose(axes)


@mistake(
    projeter,
    "Vous centrez les points sur leur propre moyenne : un point seul aurait toujours des scores "
    "nuls. Utilisez le paramètre `moyenne`.",
)
def own_mean(points, moyenne, axes):
    return (points - np.mean(points, axis=0)) @ np.transpose(axes)


@mistake(projeter, "Vous lisez les axes dans les colonnes de `axes`. Ici, chaque ligne est un axe.")
def axes_read_as_columns(points, moyenne, axes):
    return np.subtract(points, moyenne) @ np.array(axes)


@mistake(
    projeter,
    "Vous renvoyez un seul nombre par point, son premier score. Il faut une liste de $k$ scores "
    "par point.",
)
def first_axis_only(points, moyenne, axes):
    return np.subtract(points, moyenne) @ np.array(axes[0])


@reference(
    examples=[([[-8], [-6]], [40, 35], EXAM_AXES[:1]), ([[-8, 1], [6, -2]], [40, 35], EXAM_AXES)],
    cases=[
        ([[2], [-3]], [1.5], [[-1]]),
        ([[5, 10]], [1, 2], EXAM_AXES),
        ([[0, 0], [5, -1]], [0.5, 1, -1], SPACE_AXES[:2]),
        ([[2, -1]], [2, 0, 1, 1, 0.5], WIDE_AXES),
    ],
    secret=[
        ([[0.5]], [3], [[1]]),
        ([[1, 2, -3], [0, 0.5, 4]], [1, 2, 3], SPACE_AXES),
        ([[3, 1], [-2, 0.5], [1, 1]], [1, 0, 0.25, 1, 2], WIDE_AXES),
    ],
    inputs=scores_and_frame,
    keeps_arguments=True,
)
def reconstruire(scores, moyenne, axes):
    """Tableau n × d des points reconstruits à partir de leurs scores."""
    return np.dot(scores, axes) + moyenne


@mistake(reconstruire, "Votre nuage est resté centré sur l’origine. Rajoutez le point moyen.")
def mean_not_restored(scores, moyenne, axes):
    return np.dot(scores, axes)


@mistake(reconstruire, "Le point moyen a été retranché à l’aller. Au retour, il faut l’ajouter.")
def mean_subtracted(scores, moyenne, axes):
    return np.dot(scores, axes) - moyenne


@mistake(
    reconstruire,
    "Le point moyen est ajouté une fois par axe. Sortez-le de la somme : il ne compte qu’une fois.",
)
def mean_for_each_axis(scores, moyenne, axes):
    return np.dot(scores, axes) + np.multiply(len(axes), moyenne)


@mistake(
    reconstruire,
    "Seul le dernier axe compte dans votre résultat. Les $k$ termes $z_j v_j$ doivent s’ajouter.",
)
def last_axis_only(scores, moyenne, axes):
    return np.outer(np.array(scores)[:, -1], axes[-1]) + moyenne


@mistake(
    reconstruire,
    "La transposée est de trop : les scores ($n \\times k$) se multiplient par `axes` "
    "($k \\times d$) tel quel.",
)
def axes_transposed(scores, moyenne, axes):
    return np.dot(scores, np.transpose(axes)) + moyenne
