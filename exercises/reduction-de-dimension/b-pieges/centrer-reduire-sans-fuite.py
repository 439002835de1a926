import numpy as np

from ardoise_graders import mistake, reference

TRAINING = [[1, 100], [2, 300], [3, 200]]
DIVISOR = (
    "Vos écarts types ont le diviseur $n$, comme ceux de `np.std` sans `ddof=1`. Ici, c’est $n-1$."
)


def training(rng, size):
    """No column is constant, so no standard deviation is zero."""
    shape = rng.integers(2, size + 3), rng.integers(1, min(size + 1, 5) + 1)
    while True:
        table = rng.integers(-9, 10, shape)
        if np.ptp(table, axis=0).all():
            return ((table if size % 3 else table / 4).tolist(),)


def training_and_test(rng, size):
    (table,) = training(rng, size)
    return table, rng.integers(-12, 13, (rng.integers(1, 5), len(table[0]))).tolist()


@reference(
    examples=[(TRAINING,)],
    cases=[([[1], [4]],), ([[0, 1, 5], [3, 0, -2]],), ([[1, 4, 0, -2, 3], [2, 0, 5, 1, 1]],)],
    secret=[([[0.5], [2], [-3]],), ([[3, 1, -2, 0, 7], [0, 2, 5, 1, 7], [1, 1, 1, 1, 0]],)],
    inputs=training,
    keeps_arguments=True,
)
def ajuster(entrainement):
    """Couple (moyennes, écarts types) des colonnes. Diviseur : n - 1."""
    return np.mean(entrainement, axis=0), np.std(entrainement, axis=0, ddof=1)


@mistake(ajuster, DIVISOR)
def divides_by_n(entrainement):
    return np.mean(entrainement, axis=0), np.std(entrainement, axis=0)


@mistake(ajuster, "Vous renvoyez les variances. L’écart type en est la racine carrée.")
def variances(entrainement):
    return np.mean(entrainement, axis=0), np.var(entrainement, axis=0, ddof=1)


@mistake(
    ajuster,
    "Vous calculez une seule moyenne et un seul écart type pour tout le tableau. Chaque colonne a "
    "les siens : précisez `axis=0`.",
)
def whole_table(entrainement):
    return np.mean(entrainement), np.std(entrainement, ddof=1)


@mistake(
    ajuster,
    "Vous résumez chaque ligne. Les variables sont les colonnes : avec numpy, c’est `axis=0`.",
)
def rows_for_columns(entrainement):
    return np.mean(entrainement, axis=1), np.std(entrainement, axis=1, ddof=1)


@reference(
    examples=[(TRAINING, [[4, 400]]), (TRAINING, [[2, 200], [0, 250]])],
    cases=[
        ([[1], [4]], [[0], [6]]),
        ([[0, 1, 5], [3, 0, -2]], [[1, 1, 1]]),
        ([[1, 4, 0, -2, 3], [2, 0, 5, 1, 1]], [[0, 2, 1, 3, 4]]),
    ],
    secret=[
        ([[0.5], [2], [-3]], [[7]]),
        ([[3, 1, -2, 0, 7], [0, 2, 5, 1, 6]], [[1, 2, 3, 4, 5], [1, 0, 0, 2, 9]]),
    ],
    inputs=training_and_test,
    keeps_arguments=True,
)
def centrer_reduire(entrainement, test):
    """Lignes de `test`, centrées et réduites avec les statistiques de `entrainement`."""
    return scaled_like(entrainement, test)


def scaled_like(fitted, rows):
    return (rows - np.mean(fitted, axis=0)) / np.std(fitted, axis=0, ddof=1)


@mistake(
    centrer_reduire,
    "Il y a une fuite : vos moyennes et vos écarts types portent sur les deux jeux réunis. Le jeu "
    "de test ne doit pas entrer dans leur calcul.",
)
def fitted_on_everything(entrainement, test):
    return scaled_like(entrainement + test, test)


@mistake(
    centrer_reduire,
    "Vous centrez et réduisez le jeu de test avec ses propres statistiques. Il doit subir la même "
    "transformation que le jeu d’entraînement.",
)
def fitted_on_the_test(entrainement, test):
    return scaled_like(test, test)


@mistake(
    centrer_reduire,
    "Vous transformez le jeu d’entraînement. Il fournit les statistiques, mais ce sont les lignes "
    "de `test` qu’il faut renvoyer.",
)
def returns_the_training_rows(entrainement, test):
    return scaled_like(entrainement, entrainement)


@mistake(centrer_reduire, DIVISOR)
def scales_with_divisor_n(entrainement, test):
    return (test - np.mean(entrainement, axis=0)) / np.std(entrainement, axis=0)


@mistake(centrer_reduire, "Vous divisez par la variance. Il faut diviser par sa racine carrée.")
def divides_by_the_variance(entrainement, test):
    return (test - np.mean(entrainement, axis=0)) / np.var(entrainement, axis=0, ddof=1)


@mistake(centrer_reduire, "Les lignes sont centrées. Il reste à diviser par les écarts types.")
def only_centred(entrainement, test):
    return test - np.mean(entrainement, axis=0)


@mistake(centrer_reduire, "Il manque des parenthèses : `x - m / s` n’est pas `(x - m) / s`.")
def missing_brackets(entrainement, test):
    return test - np.mean(entrainement, axis=0) / np.std(entrainement, axis=0, ddof=1)
