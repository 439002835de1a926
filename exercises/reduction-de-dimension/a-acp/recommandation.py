import numpy as np

from ardoise_graders import mistake, reference


def table(rng, size):
    rows, columns = rng.integers(1, size // 2 + 3), rng.integers(2, size // 2 + 4)
    gamma = float(rng.choice([0.1, 0.5, 1, 2.5]))
    scale = 1 if size % 2 else 0.25
    notes = [
        [None if rng.random() < 0.3 else int(rng.integers(-3, 6)) * scale for _ in range(columns)]
        for _ in range(rows)
    ]
    return notes, (rng.integers(-3, 4, columns) * scale).tolist(), gamma


def observed(ligne, fixes):
    return [(r, f) for r, f in zip(ligne, fixes, strict=True) if r is not None]


def ridge(couples, gamma):
    # In a mistake, 0/0 gives nan for one row, which matches however a student guards against it.
    return np.divide(sum(r * f for r, f in couples), sum(f * f for _, f in couples) + gamma)


@reference(
    examples=[([[4, None, 2], [0, -1, 3]], [1, 2, -1], 0.5)],
    cases=[
        ([[3]], [2], 1),
        ([[None, 4]], [3, 2], 1),
        ([[0, 4]], [3, 2], 0.5),
        ([[-2, 5]], [1, 2], 2),
        ([[1], [4]], [3], 1),
        ([[None, None], [2, 5]], [1, 2], 0.5),
        ([[4, None, 2], [2, 1, None]], [1, 1, 1], 0),
    ],
    secret=[
        ([[None]], [2], 0.1),
        ([[0, 0, 0], [None, None, None], [1.5, -0.5, None]], [0.5, -2, 3], 0.25),
        ([[1, None], [None, -3], [0, 2], [5, 5]], [2, -0.5], 0),
        ([[2, None, 3, 3, -1]], [0, 4, 1, 2, 2], 3),
    ],
    inputs=table,
    keeps_arguments=True,
)
def mise_a_jour(notes, fixes, gamma):
    """Un facteur par ligne de `notes`, ceux des colonnes étant `fixes`. None : case vide."""
    return [ridge(observed(ligne, fixes), gamma) for ligne in notes]


@mistake(
    mise_a_jour,
    "Une note égale à 0 est traitée comme une case vide : `if r` est faux pour 0 comme pour "
    "`None`. Écrivez `if r is not None`.",
)
def zero_read_as_missing(notes, fixes, gamma):
    return [ridge([(r, f) for r, f in observed(ligne, fixes) if r], gamma) for ligne in notes]


NEGATIVES_DROPPED = (
    "Vous écartez les notes négatives. Une fois centrées, les notes peuvent l’être : seul `None` "
    "marque une case vide."
)


@mistake(mise_a_jour, NEGATIVES_DROPPED)
def negatives_dropped(notes, fixes, gamma):
    return [ridge([(r, f) for r, f in observed(ligne, fixes) if r >= 0], gamma) for ligne in notes]


@mistake(mise_a_jour, NEGATIVES_DROPPED)
def only_positives_kept(notes, fixes, gamma):
    return [ridge([(r, f) for r, f in observed(ligne, fixes) if r > 0], gamma) for ligne in notes]


@mistake(
    mise_a_jour,
    "$\\gamma$ est ajouté pour chaque case observée. Sortez-le de la somme : il ne compte qu’une "
    "fois par ligne.",
)
def gamma_for_each_cell(notes, fixes, gamma):
    lignes = [observed(ligne, fixes) for ligne in notes]
    return [ridge(couples, gamma * len(couples)) for couples in lignes]


@mistake(
    mise_a_jour,
    "Le dénominateur compte aussi les cases vides, comme si elles valaient 0. Les deux sommes ne "
    "portent que sur les cases observées.",
)
def gaps_in_the_denominator(notes, fixes, gamma):
    return [ridge(observed([r or 0 for r in ligne], fixes), gamma) for ligne in notes]


@mistake(mise_a_jour, "$\\gamma$ manque au dénominateur.")
def no_gamma(notes, fixes, gamma):
    return [ridge(observed(ligne, fixes), 0) for ligne in notes]


@mistake(
    mise_a_jour,
    "$\\gamma$ est ajouté après la division : `a / b + gamma` n’est pas `a / (b + gamma)`.",
)
def gamma_after_dividing(notes, fixes, gamma):
    return [ridge(observed(ligne, fixes), 0) + gamma for ligne in notes]


@mistake(
    mise_a_jour,
    "Une fois les cases vides retirées, les notes ne sont plus en face de leurs facteurs. Formez "
    "les couples (note, facteur) d’abord, et filtrez ensuite.",
)
def factors_shifted(notes, fixes, gamma):
    lignes = [[r for r in ligne if r is not None] for ligne in notes]
    return [ridge(observed(ligne, fixes[: len(ligne)]), gamma) for ligne in lignes]


@mistake(
    mise_a_jour,
    "Seule la première ligne est juste : les sommes s’accumulent d’une ligne à l’autre. "
    "Remettez-les à zéro au début de chaque ligne.",
)
def sums_not_reset(notes, fixes, gamma):
    couples, facteurs = [], []
    for ligne in notes:
        couples += observed(ligne, fixes)
        facteurs.append(ridge(couples, gamma))
    return facteurs


@mistake(mise_a_jour, "Au dénominateur, les facteurs doivent être élevés au carré.")
def factors_not_squared(notes, fixes, gamma):
    lignes = [observed(ligne, fixes) for ligne in notes]
    return [np.divide(sum(r * f for r, f in c), sum(f for _, f in c) + gamma) for c in lignes]


@mistake(mise_a_jour, "Vous avez fixé $\\gamma$ à 0,1. Utilisez le paramètre `gamma`.")
def gamma_fixed(notes, fixes, gamma):
    return [ridge(observed(ligne, fixes), 0.1) for ligne in notes]


@mistake(
    mise_a_jour,
    "Les lignes sans aucune note disparaissent du résultat. Chacune doit donner un facteur, qui "
    "vaut alors $0/\\gamma = 0$.",
)
def empty_rows_dropped(notes, fixes, gamma):
    lignes = [observed(ligne, fixes) for ligne in notes]
    return [ridge(couples, gamma) for couples in lignes if couples]


@mistake(mise_a_jour, "`//` arrondit le quotient à l’entier inférieur. Divisez avec `/`.")
def floor_division(notes, fixes, gamma):
    lignes = [observed(ligne, fixes) for ligne in notes]
    return [sum(r * f for r, f in c) // (sum(f * f for _, f in c) + gamma) for c in lignes]
