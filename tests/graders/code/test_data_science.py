"""scikit-learn, scipy, pandas and matplotlib in the sandbox. One template serves all the tests."""

import base64
import io
import textwrap
from pathlib import Path

import pytest

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.sandbox import limits, profiles

Image = pytest.importorskip("PIL.Image")
pytest.importorskip("sklearn")
pytest.importorskip("pandas")

PYPLOT = "import matplotlib.pyplot as plt\n"
RIGHT = "import pandas as pd\ndef scaled(n): return n * pd.read_csv('a.csv').b.sum()\n"
DRAWS_ITS_INPUT = PYPLOT + "def scaled(n):\n plt.figure(figsize=(n, 1)).add_subplot()\n return {}"
IRIS = """
from sklearn import cluster, datasets, decomposition, ensemble, linear_model, metrics, mixture
from sklearn import model_selection, neighbors, pipeline, preprocessing, svm
X, y = datasets.load_iris(return_X_y=True)
"""


@pytest.fixture(scope="module")
def question(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("science")
    (folder / "course.yaml").write_text("packages: [scikit-learn, pandas, matplotlib]")
    (folder / "a.csv").write_text("a,b\n1,2\n2,5\n")
    (folder / "item.md").write_text("---\ntype: code\ntitle: T\n---\nWrite it.\n")
    python = """
        import pandas as pd
        from ardoise_graders import *
        @reference(examples=[(1,), (2,)], secret=[(3,)], files=["a.csv"], cpu_seconds=10)
        def scaled(n):
            return n * pd.read_csv("a.csv").b.sum()
    """
    (folder / "item.py").write_text(textwrap.dedent(python))
    return compile_item(folder / "item.md", sandbox).variants[0].question


@pytest.fixture
def call(question, sandbox):
    return lambda code: question.run(RIGHT, sandbox, code).calls[0]


def sizes(figures):
    return [Image.open(io.BytesIO(base64.b64decode(each.png))).size for each in figures]


def test_pandas_reads_the_items_files(question, sandbox):
    assert grade(question, RIGHT, sandbox).score == 1


@pytest.mark.parametrize(
    "score",
    [
        "metrics.rand_score(y, cluster.KMeans(3, n_init=2).fit_predict(X))",
        "metrics.rand_score(y, mixture.GaussianMixture(3).fit_predict(X))",
        "decomposition.PCA(1).fit(X).explained_variance_ratio_[0]",
        "ensemble.RandomForestClassifier(5, n_jobs=2).fit(X, y).score(X, y)",
        "ensemble.HistGradientBoostingClassifier(max_iter=5).fit(X, y).score(X, y)",
        "neighbors.KNeighborsClassifier(n_jobs=-1).fit(X, y).score(X, y)",
        "model_selection.GridSearchCV(svm.SVC(), {'C': [1, 2]}, n_jobs=-1).fit(X, y).best_score_",
        "steps = preprocessing.StandardScaler(), linear_model.LogisticRegression()\n"
        "model_selection.cross_val_score(pipeline.make_pipeline(*steps), X, y, n_jobs=4).mean()",
    ],
)
def test_usual_estimators_learn(call, score):
    done = call(IRIS + score)
    assert (done.raised, done.printed) == (None, "")
    assert done.got.data > 0.7


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from scipy.optimize import linprog; linprog([1], bounds=[(2, 3)]).fun", 2),
        ("from scipy.spatial import KDTree; KDTree([[0], [5]]).query([4], workers=-1)[1]", 1),
        ("from scipy.stats import norm; norm.cdf(0)", 0.5),
    ],
)
def test_scipy_computes(call, code, expected):
    assert call(code).got.data == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("plt.plot([1, 2]); plt.title('é $x^2$')", [(640, 480)]),
        ("plt.plot([1]); plt.show(); plt.plot([2]); plt.show()", [(640, 480)] * 2),
        ("plt.plot([1]); plt.savefig('a.png'); plt.close()", [(640, 480)]),
        ("import matplotlib; matplotlib.use('TkAgg'); plt.plot([1]); 1 / 0", [(640, 480)]),
        ("plt.figure(); pd.read_csv('a.csv').plot.bar()", [(640, 480)]),
        ("plt.imshow(np.eye(2)); plt.colorbar()", [(640, 480)]),
        ("plt.subplots(figsize=(40, 20))", [(limits.FIGURE_PIXELS, limits.FIGURE_PIXELS / 2)]),
        ("for _ in range(6): plt.figure(figsize=(1, 1)).text(0, 0, 'a')", [(100, 100)] * 4),
    ],
)
def test_a_run_shows_what_the_code_draws(call, code, expected):
    assert sizes(call(PYPLOT + code).figures) == expected


def test_the_template_keeps_no_font_open(question, sandbox):
    template = sandbox.template(question.packages, profiles.FILES)
    opened = [path.resolve() for path in Path(f"/proc/{template.pid}/fd").iterdir()]
    assert not [path for path in opened if path.suffix == ".ttf"]


def test_a_heavy_figure_is_made_lighter(call):
    (figure,) = call(PYPLOT + "plt.figure().figimage(np.random.rand(480, 640, 3))").figures
    assert len(base64.b64decode(figure.png)) <= limits.FIGURE_BYTES


def test_each_example_and_the_top_level_have_their_own_figures(question, sandbox):
    run = question.run(DRAWS_ITS_INPUT.format(0) + "\nscaled(5)", sandbox)
    drawn = [sizes(each.figures) for each in (run, *run.calls)]
    assert drawn == [[(500, 100)], [(100, 100)], [(200, 100)]]


def test_a_counterexample_shows_its_figure(question, sandbox):
    (part,) = grade(question, DRAWS_ITS_INPUT.format(7), sandbox).parts
    assert sizes(part.counterexample.figures) == [(200, 100)]


def test_no_figure_comes_from_a_secret_case(question, sandbox):
    result = grade(question, DRAWS_ITS_INPUT.format("7 * n * (n < 3)"), sandbox)
    assert result.score == 0
    assert "png" not in result.model_dump_json()


@pytest.mark.parametrize(
    "forged", ["[(1, 1, b'<svg onload=1>')]", "[(2000, 1, bytes(8000))]", "[(0, 0, b'')]", "7"]
)
def test_a_forged_figure_is_not_shown(call, forged):
    code = f"""
import sys
frame = sys._getframe()
while "operations" not in frame.f_locals: frame = frame.f_back
frame.f_locals["operations"]["figures"] = lambda: {forged}
1"""
    done = call(code)
    assert (done.got.data, done.figures) == (1, ())
