import numpy as np

from ardoise_graders import Close, UpToSign, mistake, reference


def cloud(rng, size):
    count, dimension = rng.integers(2, size + 3), rng.integers(1, min(size + 1, 5) + 1)
    points = rng.integers(-9, 10, (count, dimension))
    return ((points if size % 3 else points / 4).tolist(),)


@reference(
    examples=[([[1, 2], [2, 0], [6, 1], [3, 5]],)],
    cases=[
        ([[1], [4]],),
        ([[0, 1], [3, 0]],),
        ([[2, -1, 0, 3, 7]],),
        ([[1, 0, 2], [2, 1, 0], [4, -1, 1], [0, 3, 2]],),
        ([[1, 4, 0, -2, 3], [2, 0, 5, 1, 1], [4, 1, 2, 0, -3]],),
        ([[1, 2], [1, 2], [4, 0]],),
    ],
    secret=[
        ([[5]],),
        ([[0.5], [2], [-3]],),
        ([[3, 1, -2], [0, 2, 5]],),
        ([[2, 7, 1], [2, -1, 4], [2, 7, 1], [2, 0, 0]],),
        ([[0.1, 0.3, -0.2, 0.7, 0.4], [0.2, -0.1, 0.6, 0.1, 0.0], [0.4, 0.2, 0.1, -0.3, 0.9]],),
    ],
    inputs=cloud,
    keeps_arguments=True,
)
def covariance(points):
    """Matrice de covariance (d × d) de n points de dimension d. Diviseur : n."""
    centres = np.array(points) - np.mean(points, axis=0)
    return centres.T @ centres / len(points)


@mistake(
    covariance,
    "Vous divisez par $n-1$, comme le fait `np.cov` par défaut. Ici, le diviseur est $n$.",
)
def divides_by_n_minus_one(points):
    centres = np.array(points) - np.mean(points, axis=0)
    return centres.T @ centres * (1 / (len(points) - 1))


@mistake(
    covariance,
    "Les points ne sont pas centrés. Retranchez à chaque colonne sa moyenne avant de former "
    "les produits.",
)
def not_centred(points):
    table = np.array(points)
    return table.T @ table / len(points)


@mistake(
    covariance,
    "Vous retranchez la même moyenne à tout le tableau. Chaque colonne a la sienne : avec numpy, "
    "précisez `axis=0`.",
)
def one_mean_for_all_columns(points):
    centres = np.array(points) - np.mean(points)
    return centres.T @ centres / len(points)


@mistake(
    covariance,
    "Toutes les lignes du résultat sont égales à la dernière : `[[0] * d] * d` répète $d$ fois la "
    "même liste. Écrivez `[[0] * d for _ in range(d)]`.",
)
def rows_share_one_list(points):
    centres = np.array(points) - np.mean(points, axis=0)
    matrix = centres.T @ centres / len(points)
    return [matrix[-1]] * len(matrix)


@mistake(covariance, "Vous renvoyez la somme des produits. Il reste à la diviser par $n$.")
def not_divided(points):
    centres = np.array(points) - np.mean(points, axis=0)
    return centres.T @ centres


@mistake(
    covariance,
    "Par défaut, `np.cov` prend les lignes pour des variables et divise par $n-1$. Ici, les "
    "variables sont les colonnes, et le diviseur est $n$.",
)
def numpy_defaults(points):
    return np.cov(points)


@mistake(
    covariance,
    "Le résultat est de taille $n \\times n$ : vous prenez les lignes pour des variables. Ici, une "
    "ligne est un point, et les variables sont les colonnes.",
)
def rows_taken_as_variables(points):
    centres = np.array(points) - np.mean(points, axis=1, keepdims=True)
    return centres @ centres.T / len(points[0])


@mistake(
    covariance,
    "Le résultat est de taille $n \\times n$ : vous calculez $X_c X_c^\\top$. La covariance croise "
    "les colonnes, c’est donc $X_c^\\top X_c$.",
)
def product_in_the_wrong_order(points):
    centres = np.array(points) - np.mean(points, axis=0)
    return centres @ centres.T / len(points)


@mistake(covariance, "`//` arrondit la moyenne à l’entier inférieur. Divisez avec `/`.")
def floor_division_in_the_mean(points):
    centres = np.array(points) - np.sum(points, axis=0) // len(points)
    return centres.T @ centres / len(points)


@mistake(
    covariance,
    "Votre code ne regarde que deux coordonnées. La dimension $d$ est quelconque : c’est "
    "`len(points[0])`.",
)
def two_dimensions_only(points):
    plane = np.array([[point[0], point[1]] for point in points])
    centres = plane - plane.mean(axis=0)
    return centres.T @ centres / len(points)


def matrix_and_steps(rng, size):
    """Only matrices on which rounding errors cannot decide the result."""
    dimension = min(2 + size // 3, 5)
    while True:
        factor = rng.integers(-3, 4, (dimension, dimension))
        matrix = factor @ factor.T
        values, vectors = np.linalg.eigh(matrix)
        if values[-2] < 0.7 * values[-1] and abs(vectors[:, -1].sum()) > 0.1:
            steps = int(rng.choice([1, 2, 3, 4, 7, 20]))
            return (matrix if size % 3 else matrix / 8).tolist(), steps


def iterate(S, v, iterations):
    for _ in range(iterations):
        w = np.dot(S, v)
        v = w / np.linalg.norm(w)
    return v @ np.dot(S, v), v


@reference(
    examples=[([[21, 12], [12, 14]], 1), ([[21, 12], [12, 14]], 50)],
    cases=[
        ([[2, 1], [1, 1]], 1),
        ([[2, 1], [1, 1]], 2),
        ([[2, -2], [-2, 5]], 3),
        ([[2, -2], [-2, 5]], 50),
        ([[21, 12], [12, 14]], 500),
        ([[4, 1, 0], [1, 3, -1], [0, -1, 2]], 3),
        ([[40]], 2),
    ],
    secret=[
        ([[2.5]], 1),
        ([[9, 0], [0, 8]], 80),
        ([[1, -2], [-2, 4]], 2),
        ([[0.03, 0.01], [0.01, 0.02]], 1000),
        ([[40, 10, 0], [10, 30, -10], [0, -10, 20]], 1000),
    ],
    inputs=matrix_and_steps,
    compare=(Close(), UpToSign()),
    keeps_arguments=True,
)
def puissance_iteree(S, iterations):
    """Couple (valeur, vecteur) après `iterations` étapes, en partant de (1, …, 1)."""
    return iterate(S, np.ones(len(S)), iterations)


ONE_STEP_SHORT = (
    "Il manque une étape : votre résultat est celui de `iterations - 1`. Vérifiez les bornes de "
    "la boucle."
)


@mistake(puissance_iteree, ONE_STEP_SHORT)
def one_step_short(S, iterations):
    return iterate(S, np.ones(len(S)), iterations - 1)


@mistake(puissance_iteree, ONE_STEP_SHORT)
def one_step_short_from_a_unit_start(S, iterations):
    return iterate(S, np.ones(len(S)) / np.sqrt(len(S)), iterations - 1)


@mistake(
    puissance_iteree,
    "Il y a une étape de trop : votre résultat est celui de `iterations + 1`. Vérifiez les bornes "
    "de la boucle.",
)
def one_step_too_many(S, iterations):
    return iterate(S, np.ones(len(S)), iterations + 1)


@mistake(
    puissance_iteree,
    "Vous renvoyez le couple propre exact, quel que soit `iterations`. On attend l’état de la "
    "méthode après ce nombre d’étapes, même si elle n’a pas encore convergé.",
)
def ignores_the_count(S, iterations):
    values, vectors = np.linalg.eigh(S)
    return values[-1], vectors[:, -1]


NORM_FOR_VALUE = (
    "Le vecteur est juste, mais la valeur est la norme $\\lVert Sv \\rVert$. On attend "
    "$v^\\top S v$ : les deux ne coïncident qu’à la limite."
)


@mistake(puissance_iteree, NORM_FOR_VALUE)
def norm_for_the_value(S, iterations):
    v = iterate(S, np.ones(len(S)), iterations)[1]
    return np.linalg.norm(np.dot(S, v)), v


@mistake(puissance_iteree, NORM_FOR_VALUE)
def last_norm_for_the_value(S, iterations):
    w = np.dot(S, iterate(S, np.ones(len(S)), iterations - 1)[1])
    return np.linalg.norm(w), w / np.linalg.norm(w)


@mistake(puissance_iteree, "Vous partez de $(1, 0, \\dots, 0)$. Le départ est $(1, \\dots, 1)$.")
def starts_from_the_first_axis(S, iterations):
    return iterate(S, np.eye(len(S))[0], iterations)


@mistake(
    puissance_iteree,
    "Vous modifiez $v$ pendant le calcul de $Sv$ : les dernières coordonnées utilisent déjà les "
    "nouvelles valeurs. Rangez le produit dans une autre liste.",
)
def overwrites_the_vector(S, iterations):
    v = np.ones(len(S))
    for _ in range(iterations):
        for index, row in enumerate(S):
            v[index] = np.dot(row, v)
        v = v / np.linalg.norm(v)
    return v @ np.dot(S, v), v


@mistake(
    puissance_iteree,
    "Vous prenez la valeur absolue de chaque coordonnée, ce qui change l’axe. Seul le vecteur "
    "entier peut changer de signe : $v$ et $-v$ sont tous deux acceptés.",
)
def absolute_value_of_each_entry(S, iterations):
    value, v = iterate(S, np.ones(len(S)), iterations)
    return value, np.abs(v)


@mistake(
    puissance_iteree,
    "Sur un grand nombre d’étapes, les coordonnées dépassent ce qu’un flottant peut contenir. "
    "Normalisez $v$ à chaque étape, et pas seulement à la fin.",
)
def normalises_only_at_the_end(S, iterations):
    v = np.ones(len(S))
    for _ in range(iterations):
        v = np.dot(S, v)
    v = v / np.linalg.norm(v)
    return v @ np.dot(S, v), v
