"""Keys are recomputed from the statements' data, never read from the items' files."""

import numpy as np
import pytest

from ardoise_graders.grading import grade

from tests.builders.items import typed

PLACES = {
    "c-diagonal": ["diagonale-des-durees"],
    "c-ratio": ["cent-pour-cent", "parts-corrigees", "parts-sur-la-trace"],
    "c-error": ["cent-pour-cent", "erreur-par-case"],
    "c-blind": ["deux-solveurs", "depart-aveugle"],
    "c-exo-1": ["seuil-des-durees"],
    "c-exo-2": ["blanchir-deux-scores"],
    "c-exo-3": ["reconstruire-une-tache"],
}

JOBS = np.array(
    [
        [1.005, -0.083, 0.048, 0.030, 0.516],
        [-0.083, 1.005, -0.201, -0.276, 0.095],
        [0.048, -0.201, 1.005, 0.794, 0.084],
        [0.030, -0.276, 0.794, 1.005, 0.040],
        [0.516, 0.095, 0.084, 0.040, 1.005],
    ]
)
JOB_0 = np.array([-0.091, 1.785, -0.596, -0.796, 1.968])


def principal_axes(matrix):
    """Variances downwards, and an axis a row, with its largest entry positive."""
    values, vectors = np.linalg.eigh(matrix)
    axes = [axis * np.sign(axis[np.abs(axis).argmax()]) for axis in vectors.T]
    return values[::-1], np.array(axes[::-1])


def standardised_rows():
    """The real rows are unavailable. These 186 have the same correlations."""
    noise = np.random.default_rng(0).normal(size=(186, 5))
    rows = np.linalg.qr(noise - noise.mean(axis=0))[0] @ np.linalg.cholesky(JOBS).T
    return rows / rows.std(axis=0)


ROWS = standardised_rows()
VALUES, AXES = principal_axes(np.cov(ROWS.T))
SHARES = VALUES / VALUES.sum()


def rebuilt(rows, k):
    return rows @ AXES[:k].T @ AXES[:k]


def meaning(axis):
    queue, setup, _, _, completion = axis
    if abs(setup) > 0.8:
        return "preparation"
    return "delais" if queue * completion > 0 else "contraste"


def jacobi_rotation():
    values, axes = principal_axes(JOBS[2:4, 2:4])
    return {"angle": np.degrees(np.arctan2(axes[0, 1], axes[0, 0])), "variances": values}


def blind_start():
    half = np.array([[1, -1], [2, -2], [1, 1]])
    C = np.cov(np.vstack([half, -half]).T)
    v = np.linalg.matrix_power(C, 5) @ np.ones(2)
    values, axes = principal_axes(C)
    return {"trouvee": v @ C @ v / (v @ v), "vraie": values[0], "axe": axes[0]}


def whitening():
    scores = ROWS @ AXES[:2].T
    spread = scores.std(axis=0, ddof=1)
    job = AXES[:2] @ JOB_0 / spread
    return {"avant": np.cov(scores.T), "apres": np.cov((scores / spread).T), "tache": job}


KEYS = {
    "diagonale-des-durees": {
        "diagonale": ROWS[:, 0].var(ddof=1),
        "trace": VALUES.sum(),
        "effet": ["valeurs"],
    },
    "nommer-les-composantes": {
        "sens": {
            "deuxieme": meaning(AXES[1]),
            "troisieme": meaning(AXES[2]),
            "quatrieme": meaning(AXES[3]),
        },
        "score": JOB_0 @ AXES[1],
    },
    "parts-corrigees": SHARES[:2],
    "seuil-des-durees": {"k": np.sum(SHARES.cumsum() < 0.9) + 1},
    "erreur-par-case": np.mean((ROWS - rebuilt(ROWS, 2)) ** 2),
    "reconstruire-une-tache": {"deux": rebuilt(JOB_0, 2), "trois": rebuilt(JOB_0, 3)},
    "rotation-de-jacobi": jacobi_rotation(),
    "depart-aveugle": blind_start(),
    "blanchir-deux-scores": whitening(),
}


@pytest.fixture(scope="module")
def unit(compiled_course, bundled_course):
    paths = (bundled_course / "c-etude-de-cas").glob("*.md")
    return {path.stem: compiled_course.versions[path.stem] for path in paths}


def test_every_entry_of_the_sheet_has_a_place(sheet_ids):
    assert sheet_ids("C") == set(PLACES)


def test_those_places_and_all_other_items_are_assigned(unit, assigned):
    assert {item for items in PLACES.values() for item in items} <= set(unit) <= assigned


@pytest.mark.parametrize("item", KEYS)
def test_recomputed_key_earns_full_marks(unit, sandbox, item):
    assert grade(unit[item].variants[0].question, typed(KEYS[item]), sandbox).score == 1


def test_every_numeric_key_is_recomputed(unit):
    numeric = {"number", "vector", "matrix", "parts"}
    assert {item for item, one in unit.items() if one.kind in numeric} == set(KEYS)


def test_every_graded_item_has_mistakes_hints_and_a_solution(unit):
    for item, one in unit.items():
        if one.points:
            variant = one.variants[0]
            assert variant.hints, item
            assert variant.solution, item
            assert one.kind == "code" or list(variant.question.known_mistakes()), item


def tables(version):
    """The numbers of each table, without its header and its first column."""
    text = version.markdown.replace("−", "-").replace(",", ".").replace("*", "")
    blocks = [block.strip() for block in text.replace("\n---\n", "\n\n").split("\n\n")]
    return [
        np.array([row.split("|")[2:-1] for row in block.splitlines()[2:]], dtype=float)
        for block in blocks
        if block.startswith("|")
    ]


def test_the_axes_shown_are_those_of_the_matrix_shown(unit):
    matrix, axes = tables(unit["cinq-durees"])
    (excerpt,) = tables(unit["nommer-les-composantes"])
    assert matrix == pytest.approx(JOBS)
    assert axes == pytest.approx(np.vstack([AXES.T, VALUES]), abs=0.002)
    assert excerpt == pytest.approx(np.c_[axes[:5, 1:4], JOB_0])


def test_the_tables_of_errors_are_those_of_real_reconstructions(unit):
    (per_cell,) = tables(unit["erreur-par-case"])
    errors = [np.mean((ROWS - rebuilt(ROWS, k)) ** 2) for k in range(1, 6)]
    assert per_cell[0] == pytest.approx(errors, abs=0.001)

    steps, _ = tables(unit["reconstruire-une-tache"])
    jobs = np.array([rebuilt(JOB_0, k) for k in range(1, 6)])
    assert steps[:5] == pytest.approx(jobs.T, abs=0.005)
    assert steps[5] == pytest.approx(np.sum((jobs - JOB_0) ** 2, axis=1), abs=0.01)


def test_rebuilding_from_the_rounded_table_earns_full_marks(unit, sandbox):
    version = unit["reconstruire-une-tache"]
    _, shown = tables(version)
    axes, scores = shown[:5], shown[5]
    answer = {"deux": axes[:, :2] @ scores[:2], "trois": axes[:, :3] @ scores[:3]}
    assert grade(version.variants[0].question, typed(answer), sandbox).score == 1
