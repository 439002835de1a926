"""The course's SVG files say what its data say."""

import re
import subprocess
import sys

import numpy as np
import pytest


@pytest.fixture
def figures(bundled_course):
    return bundled_course / "figures"


def drawn(folder):
    return {path.name: path.read_text("utf-8") for path in folder.glob("*.svg")}


def test_each_is_what_its_script_draws(figures, tmp_path):
    subprocess.run([sys.executable, "-B", figures / "static/draw.py", tmp_path], check=True)
    assert drawn(tmp_path) == drawn(figures) != {}


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("nuage-examens", ["√30 v₁", "√5 v₂"]),
        ("trois-droites", ["x₂ sur x₁ : pente 0,57", "pente 0,75", "x₁ sur x₂ : pente 1,17"]),
        ("depart-aveugle", ["λ₁ = 4<", "λ₂ = 0,8<"]),
    ],
)
def test_labels_are_the_values_of_the_lessons(figures, name, labels):
    svg = drawn(figures)[f"{name}.svg"].replace("\u00a0", " ")
    assert [label for label in labels if label not in svg] == []


def test_the_cloud_has_equal_scales(figures):
    dots = re.findall(r'class="blue" cx="(.*?)" cy="(.*?)"', drawn(figures)["nuage-examens.svg"])
    covariance = np.cov((np.array(dots, float) * [1, -1]).T)
    assert 21 * covariance / covariance[0, 0] == pytest.approx(np.array([[21, 12], [12, 14]]), 0.01)
