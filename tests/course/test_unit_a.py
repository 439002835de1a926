"""Keys are recomputed from the statements' data, never read from the items' files."""

import numpy as np
import pytest
import sympy
from numpy.linalg import norm

from ardoise_graders.grading import grade

from tests.builders.items import typed

PLACES = {
    "q13-1": ["quand-reduire"],
    "ex13-1w": ["centrage-et-covariance", "covariance-de-quatre-points", "axes-d-un-nuage"],
    "fig13-1": ["centrage-et-covariance"],
    "explorer13-1": ["projeter-sur-une-droite"],
    "slopes": ["projeter-sur-une-droite", "trois-pentes"],
    "q13-2": ["variance-projetee"],
    "scores": ["premier-axe", "score-et-reconstruction"],
    "fig13-2": ["premier-axe"],
    "tau1": ["part-du-premier-axe"],
    "fig13-3": ["plusieurs-composantes"],
    "q13-4": ["nombre-de-composantes"],
    "ex13-2w": ["centrer-et-reduire", "covariance-et-changement-d-unite"],
    "q13-5": ["pipeline-sans-fuite"],
    "svd-exams": ["valeurs-singulieres", "du-spectre-a-la-svd"],
    "ex13-3w": ["completer-un-tableau", "gouts-d-un-utilisateur"],
    "ex13-4w": ["plongements-de-mots", "part-d-un-plongement"],
    "king-queen": ["plongements-de-mots", "analogie-en-miroir", "analogies"],
    "circle": ["au-dela-du-lineaire", "cercle-dans-l-espace"],
    "q13-8": ["lire-une-carte-t-sne"],
    "q13-9": ["plus-grande-valeur-propre"],
    "q13-10": ["premier-axe-unitaire"],
    "q13-11": ["part-expliquee-de-synthese"],
    "q13-12": ["de-sigma-a-lambda"],
    "q13-13": ["cosinus-de-deux-mots"],
    "exo13-1": ["une-acp-a-la-main"],
    "exo13-2": ["deux-variables-reduites"],
    "exo13-3": ["une-svd-sans-machine"],
    "exo13-4": ["un-tour-d-alternance"],
    "exo13-5": ["trois-demonstrations"],
}

EXAMS = np.array(
    [[33, 37, 34, 39, 41, 38, 40, 46, 45, 47], [31, 29, 33, 33, 32, 36, 40, 37, 40, 39]]
).T
_ = np.nan
FILMS = np.array(
    [[5, 4, 1, _, 2], [4, _, 1, 1, _], [1, 1, 5, 4, _], [_, 2, 4, 5, 3], [5, 5, _, 2, 3]]
)
FILM_FACTORS = np.array([[1, 1], [1, 0], [0, 1], [0, 1], [1, 1]])
WORDS = {
    "roi": np.array([0.8, 0.5, 0.3, 0]),
    "reine": np.array([0.7, 0.5, -0.3, 0.1]),
    "homme": np.array([0, 0.9, 0.3, 0.1]),
    "femme": np.array([0.1, 0.9, -0.3, 0]),
    "prince": np.array([0.6, 0.6, 0.3, 0]),
    "palais": np.array([0.7, 0, 0, 0.1]),
}
SIX = [2.8437, 1.8439, 0.4211, 0.3278, 0.2965, 0.2670]
QUIZ = np.array([[10, 6], [6, 5]])
SMALL = np.array([[7, 2], [2, 4]])


def covariance(points):
    return np.cov(points, rowvar=False, bias=True)


def spectrum(matrix):
    return np.linalg.eigvalsh(matrix)[::-1]


def first_axis(matrix):
    return np.linalg.eigh(matrix).eigenvectors[:, -1]


def first_share(matrix):
    return 100 * spectrum(matrix)[0] / np.trace(matrix)


def cosine(a, b):
    return np.dot(a, b) / norm(a) / norm(b)


def cloud(matrix, count=20):
    """Centred points with exactly this covariance, so that keys come from definitions."""
    points = np.random.default_rng(0).normal(size=(count, len(matrix)))
    white = np.linalg.qr(points - points.mean(axis=0)).Q * np.sqrt(count)
    return white @ np.linalg.cholesky(matrix).T


def squared_errors(points, axes):
    axes = np.atleast_2d(axes)
    return ((points - points @ axes.T @ axes) ** 2).sum(axis=1)


def ridge_system(ratings, fixed, gamma=0.1):
    known = ~np.isnan(ratings)
    seen = fixed[known]
    return seen.T @ seen + gamma * np.eye(seen.shape[1]), seen.T @ ratings[known]


def four_points():
    points = np.array([[2, 7], [4, 3], [6, 3], [8, 3]])
    return {"mean": points.mean(axis=0), "covariance": covariance(points)}


def three_slopes():
    points = cloud([[17, 6], [6, 8]])
    (x, y), (across, up) = points.T, first_axis(covariance(points))
    vertical, horizontal = np.polyfit(x, y, 1)[0], 1 / np.polyfit(y, x, 1)[0]
    return {"vertical": vertical, "principal": up / across, "horizontal": horizontal}


def new_student():
    marks, mean = np.array([50, 30]), EXAMS.mean(axis=0)
    axis = first_axis(covariance(EXAMS))
    axis *= np.sign(axis[0])
    score = (marks - mean) @ axis
    rebuilt = mean + score * axis
    return {"score": score, "reconstruction": rebuilt, "error": norm(marks - rebuilt)}


def power_step():
    vector = SMALL @ [1, 1] / norm(SMALL @ [1, 1])
    return {"vector": vector, "value": vector @ SMALL @ vector}


def deflated():
    points, axis = cloud(SMALL), first_axis(SMALL)
    return covariance(points - np.outer(points @ axis, axis))


def millimetres():
    points = cloud([[4, 3], [3, 9]]) * [10, 1]
    return {"covariance": covariance(points), "share": first_share(np.corrcoef(points.T))}


def singular_values():
    points = cloud(np.diag([45, 5]), count=20)
    _, sigma, axes = np.linalg.svd(points)
    return {"sigma": sigma[0], "error": squared_errors(points, axes[0]).sum()}


def user_update():
    matrix, right_side = ridge_system(FILMS[3], FILM_FACTORS)
    factors = np.linalg.solve(matrix, right_side)
    return {"matrix": matrix, "right-side": right_side, "factors": factors}


def mirrored_analogy():
    target = WORDS["reine"] - WORDS["femme"] + WORDS["homme"]
    word = max(["roi", "prince", "palais"], key=lambda word: cosine(target, WORDS[word]))
    return {"target": target, "cosine": cosine(target, WORDS["roi"]), "word": [word]}


def circle():
    angles = np.radians(np.arange(0, 360, 30))
    matrix = covariance(np.c_[6 * np.cos(angles), 6 * np.sin(angles), np.full(12, 5)])
    rank = np.linalg.matrix_rank(matrix)
    return {"covariance": matrix, "share": first_share(matrix), "components": rank}


KEYS = {
    "taille-apres-compression": np.prod([(10_000, 20), (20, 400), (1, 400)], axis=1).sum(),
    "covariance-de-quatre-points": four_points(),
    "axes-d-un-nuage": {"eigenvalues": spectrum(SMALL), "axis": first_axis(SMALL)},
    "variance-projetee": np.var(EXAMS @ [0.6, 0.8]),
    "erreur-de-projection": squared_errors(cloud([[9, 2], [2, 6]]), [0.8, 0.6]).mean(),
    "trois-pentes": three_slopes(),
    "score-et-reconstruction": new_student(),
    "une-etape-de-puissance": power_step(),
    "part-du-premier-axe": first_share(covariance(EXAMS)),
    "erreur-a-deux-composantes": squared_errors(cloud(np.diag([11, 5, 3, 1])), np.eye(2, 4)).mean(),
    "retirer-le-premier-axe": deflated(),
    "nombre-de-composantes": np.searchsorted(np.cumsum(SIX), 0.9 * sum(SIX)) + 1,
    "covariance-et-changement-d-unite": millimetres(),
    "du-spectre-a-la-svd": singular_values(),
    "gouts-d-un-utilisateur": user_update(),
    "part-d-un-plongement": 100 * (norm(np.diag([5, 4])) / norm(np.diag([5, 4, 2, 2, 1]))) ** 2,
    "analogie-en-miroir": mirrored_analogy(),
    "cercle-dans-l-espace": circle(),
    "plus-grande-valeur-propre": spectrum(QUIZ)[0],
    "premier-axe-unitaire": first_axis(QUIZ),
    "part-expliquee-de-synthese": first_share(QUIZ),
    "de-sigma-a-lambda": np.var(20 * cloud([[1]], count=50) / np.sqrt(50)),
    "cosinus-de-deux-mots": cosine([1, 2, 2], [2, 1, 2]),
}


def formulas():
    lam, theta, p, q_1, q_2, gamma = sympy.symbols("λ θ p q_1 q_2 γ")
    direction = sympy.Matrix([sympy.cos(theta), sympy.sin(theta)])
    cost = (5 - p * q_1) ** 2 + (2 - p * q_2) ** 2 + gamma * (p**2 + q_1**2 + q_2**2)
    eigenvalues = sympy.Matrix([[5, 1, 0], [1, 1, 0], [0, 0, 3]]).eigenvals()
    return {
        "polynome-caracteristique": str(sympy.Matrix([[10, 6], [6, 5]]).charpoly(lam).as_expr()),
        "variance-en-fonction-de-theta": str(direction.dot(sympy.Matrix(SMALL) * direction)),
        "spectre-de-trois-variables": f"{{{' ; '.join(map(str, eigenvalues))}}}",
        "gradient-du-cout": {"user": str(cost.diff(p)), "film": str(cost.diff(q_1))},
    }


FORMULAS = formulas()


@pytest.fixture(scope="module")
def unit(compiled_course, bundled_course):
    paths = (bundled_course / "a-acp").glob("*.md")
    return {path.stem: compiled_course.versions[path.stem] for path in paths}


def test_every_entry_of_the_sheet_has_a_place(sheet_ids):
    assert sheet_ids("A") == set(PLACES)


def test_those_places_and_all_other_items_are_assigned(unit, assigned):
    assert {item for items in PLACES.values() for item in items} <= set(unit) <= assigned


@pytest.mark.parametrize("item", KEYS)
def test_recomputed_key_earns_full_marks(unit, sandbox, item):
    assert grade(unit[item].variants[0].question, typed(KEYS[item]), sandbox).score == 1


@pytest.mark.parametrize("item", FORMULAS)
def test_recomputed_formula_earns_full_marks(unit, sandbox, item):
    assert grade(unit[item].variants[0].question, FORMULAS[item], sandbox).score == 1


def test_every_fixed_numeric_key_is_recomputed(unit):
    numeric = {"number", "vector", "matrix", "parts"}
    fixed = {item for item, one in unit.items() if one.variants[0].parameters is None}
    asked = {item for item in fixed if unit[item].kind in {*numeric, "formula"}}
    assert asked == {*KEYS, *FORMULAS}


def test_every_graded_item_has_mistakes_hints_and_a_solution(unit):
    graded = {item: one.variants[0] for item, one in unit.items() if one.points}
    assert set(KEYS) <= set(graded)
    for item, variant in graded.items():
        assert variant.hints, item
        assert variant.solution, item
        assert unit[item].kind == "code" or list(variant.question.known_mistakes()), item


def alternate(ratings, films, rounds, gamma=0.1):
    """The cost after these rounds, and the predictions for the gaps."""
    for _ in range(rounds):
        users = np.array([np.linalg.solve(*ridge_system(row, films, gamma)) for row in ratings])
        films = np.array([np.linalg.solve(*ridge_system(row, users, gamma)) for row in ratings.T])
    predicted = users @ films.T
    cost = np.nansum((ratings - predicted) ** 2) + gamma * (norm(users) ** 2 + norm(films) ** 2)
    return cost, predicted[np.isnan(ratings)]


def table_after(heading, markdown):
    """The numbers in the cells of the table whose header starts so."""
    rows = markdown[markdown.index(f"| {heading} |") :].split("\n\n")[0].splitlines()[2:]
    cells = [row.replace("−", "-").replace(",", ".").split("|")[2:-1] for row in rows]
    return np.array(cells, dtype=float)


def test_the_tables_on_films_are_what_the_algorithm_gives(unit):
    lesson, mean = unit["completer-un-tableau"].markdown, np.nanmean(FILMS)
    costs = [alternate(FILMS, FILM_FACTORS, rounds)[0] for rounds in (1, 10, 20, 50)]
    _, two_factors = alternate(FILMS, FILM_FACTORS, 50)
    _, one_factor = alternate(FILMS - mean, np.ones((5, 1)), 50)
    assert table_after("Tours", lesson)[0] == pytest.approx(costs, abs=0.005)
    gaps = np.c_[two_factors, mean + one_factor]
    assert table_after("Case", lesson) == pytest.approx(gaps, abs=0.005)


def test_the_tables_on_words_follow_from_the_counts_shown(unit):
    lesson = unit["plongements-de-mots"].markdown
    counts = table_after("Mot | mange", lesson)
    left, sigma, _ = np.linalg.svd(counts)
    embedded = (left * sigma)[:, :2] * np.sign(left[:, :2].sum(axis=0))
    pairs = [(0, 1), (0, 3), (1, 3), (3, 5)]
    cosines = [[cosine(rows[a], rows[b]) for rows in (counts, embedded)] for a, b in pairs]
    assert table_after("$j$", lesson)[0] == pytest.approx(sigma, abs=0.0005)
    assert table_after("Mot | Axe 1", lesson) == pytest.approx(embedded, abs=0.005)
    assert table_after("Paire", lesson) == pytest.approx(np.array(cosines), abs=0.0005)
