import numpy as np

from ardoise_graders import Close, mistake, reference

PLANE = [[7, 2], [2, 4]]
SPACE = [[9, -2, 1], [-2, 4, 1], [1, 1, 2]]


def matrix_and_pair(rng, size):
    """The pair is an eigenpair, as it would be after convergence."""
    dimension = min(2 + size // 3, 5)
    axes = np.eye(dimension)
    for _ in range(dimension - 1):  # Rotations of cosine 0.8 keep the decimals short.
        pair = rng.permutation(dimension)[:2]
        axes[pair] = np.dot([[0.8, 0.6], [-0.6, 0.8]], axes[pair])
    values = 5 * np.sort(rng.permutation(9)[:dimension] + 1)[::-1]
    matrix = (axes.T * values) @ axes
    return matrix.round(10).tolist(), int(values[0]), axes[0].round(10).tolist()


@reference(
    examples=[([[21, 12], [12, 14]], 30, [0.8, 0.6])],
    cases=[
        ([[3]], 3, [1]),
        ([[1, 0], [0, 4]], 4, [0, -1]),
        ([[10, -12], [-12, 17]], 26, [0.6, -0.8]),
        ([[10, 0, 12], [0, 2, 0], [12, 0, 17]], 26, [0.6, 0, 0.8]),
    ],
    secret=[([[2.5]], 2.5, [-1]), ([[21, 12], [12, 14]], 5, [-0.6, 0.8])],
    inputs=matrix_and_pair,
    keeps_arguments=True,
)
def deflation(C, valeur, vecteur):
    """Matrice C privée de la composante (valeur, vecteur)."""
    return C - valeur * np.outer(vecteur, vecteur)


@mistake(
    deflation,
    "Vous retranchez $\\lambda$ à chaque case : pour un tableau à une dimension, `v @ v.T` est le "
    "produit scalaire, qui vaut 1. La matrice $v v^\\top$ est `np.outer(v, v)`.",
)
def inner_product(C, valeur, vecteur):
    return C - valeur * np.dot(vecteur, vecteur)


@mistake(
    deflation,
    "`v * v.T` ne contient que les carrés $v_j^2$, que numpy répète sur chaque ligne. La matrice "
    "$v v^\\top$ est `np.outer(v, v)`.",
)
def entrywise_product(C, valeur, vecteur):
    return C - valeur * np.square(vecteur)


@mistake(deflation, "Vous retranchez $v v^\\top$ sans le multiplier par $\\lambda$.")
def value_forgotten(C, valeur, vecteur):
    return C - np.outer(vecteur, vecteur)


@mistake(
    deflation,
    "$C - \\lambda I$ abaisse toutes les valeurs propres. Seule celle de $v$ doit changer : "
    "retranchez $\\lambda\\, v v^\\top$.",
)
def shifts_the_diagonal(C, valeur, vecteur):
    return C - valeur * np.eye(len(C))


def power_iteration(C, iterations):
    v = np.ones(len(C))
    for _ in range(iterations):
        w = np.dot(C, v)
        v = w / np.linalg.norm(w)
    return v @ np.dot(C, v), v


def matrix_count_and_steps(rng, size):
    """Only matrices on which rounding errors cannot decide the result."""
    dimension = min(2 + size // 3, 5)
    count = int(rng.integers(min(dimension, 3))) + 1
    while True:
        factor = rng.integers(-3, 4, (dimension, dimension))
        matrix = factor @ factor.T
        values, vectors = np.linalg.eigh(matrix)
        is_spread = values[0] > 0.01 * values[-1] and (values[:-1] < 0.8 * values[1:]).all()
        if is_spread and np.abs(vectors.sum(axis=0)).min() > 0.1:
            return matrix.tolist(), count, int(rng.choice([1, 2, 3, 10, 60]))


def same_axes(arguments, got, expected):
    """Each row may be reversed, as a whole."""
    got, expected = np.array(got), np.array(expected)
    return got.shape == expected.shape and all(
        np.allclose(axis, wanted, atol=1e-6) or np.allclose(axis, -wanted, atol=1e-6)
        for axis, wanted in zip(got, expected, strict=True)
    )


@reference(
    examples=[([[21, 12], [12, 14]], 2, 50), (SPACE, 3, 50)],
    cases=[([[4]], 1, 1), (PLANE, 1, 1), (PLANE, 2, 2), ([[2, -2], [-2, 5]], 2, 3), (SPACE, 2, 3)],
    secret=[([[2.5]], 1, 3), (PLANE, 2, 1), (SPACE, 3, 200)],
    inputs=matrix_count_and_steps,
    compare=(Close(), same_axes),
    keeps_arguments=True,
)
def composantes(C, k, iterations):
    """Couple (valeurs, axes) des k composantes trouvées, un axe par ligne."""
    return extract(C, k, iterations, deflation)


def extract(C, k, iterations, next_matrix):
    valeurs, axes = [], []
    for _ in range(k):
        valeur, vecteur = power_iteration(C, iterations)
        valeurs.append(valeur)
        axes.append(vecteur)
        C = next_matrix(C, valeur, vecteur)
    return valeurs, axes


@mistake(
    composantes,
    "Vous trouvez $k$ fois le même couple. `deflation` renvoie une nouvelle matrice : c’est sur "
    "elle que doit porter le tour suivant.",
)
def never_deflates(C, k, iterations):
    return extract(C, k, iterations, lambda current, valeur, vecteur: current)


@mistake(
    composantes,
    "Le premier axe revient au troisième tour : chaque déflation repart de la matrice d’origine. "
    "Les déflations doivent s’accumuler.",
)
def deflates_the_original(C, k, iterations):
    return extract(C, k, iterations, lambda _, valeur, vecteur: deflation(C, valeur, vecteur))


@mistake(
    composantes,
    "Vous renvoyez les couples propres exacts, quel que soit `iterations`. On attend ce que trouve "
    "la méthode, même si elle n’a pas encore convergé.",
)
def ignores_the_count(C, k, iterations):
    return extract(C, k, 200, deflation)


@mistake(composantes, "Vos axes sont rangés en colonnes. On attend un axe par ligne.")
def axes_in_columns(C, k, iterations):
    valeurs, axes = extract(C, k, iterations, deflation)
    return valeurs, np.transpose(axes)
