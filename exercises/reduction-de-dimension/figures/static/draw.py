"""Draws the course's still figures from their data: `python draw.py [FOLDER]`."""

import sys
from pathlib import Path

import numpy as np
from chart import Chart, french

EXAMS = np.array(
    [[33, 37, 34, 39, 41, 38, 40, 46, 45, 47], [31, 29, 33, 33, 32, 36, 40, 37, 40, 39]]
).T
SUBJECTS_SPECTRUM = np.array([2.8437, 1.8439, 0.4211, 0.3278, 0.2965, 0.2670])
JOBS_SPECTRUM = np.array([1.944062, 1.505963, 0.9183, 0.4517, 0.2070])
COUNTS = {
    "chat": [4, 5, 4, 0, 0, 0],
    "chien": [5, 3, 4, 1, 0, 0],
    "lapin": [5, 2, 1, 0, 0, 0],
    "voiture": [0, 0, 0, 5, 4, 0],
    "camion": [0, 0, 0, 4, 3, 0],
    "vélo": [0, 0, 0, 3, 1, 4],
}
BLIND = np.array([[1, -1], [-1, 1], [2, -2], [-2, 2], [1, 1], [-1, -1]])
ORIGIN = np.zeros(2)


def upright(rows):
    """Each row with its largest entry positive, as the course writes eigenvectors."""
    return np.array([row * np.sign(max(row.round(9), key=abs)) for row in rows])


def principal_axes(points, ddof=0):
    values, vectors = np.linalg.eigh(np.cov(points.T, ddof=ddof))
    return values[::-1], upright(vectors.T[::-1])


def exams_chart(title):
    chart = Chart(title, (30, 50), (27, 43))
    chart.axes("Note d’analyse x₁", range(30, 51, 5), "Note d’algèbre x₂", range(30, 43, 5))
    return chart, EXAMS.mean(axis=0)


def exams_cloud():
    chart, mean = exams_chart("Les dix étudiants et les deux axes principaux")
    values, axes = principal_axes(EXAMS)
    chart.path([mean + 0.7 * step for step in (axes[0], axes[0] + axes[1], axes[1])], "muted")
    tips = mean + np.sqrt(values)[:, None] * axes
    chart.arrow(mean, tips[0], "orange")
    chart.arrow(mean, tips[1], "green")
    chart.dots(EXAMS, "blue")
    chart.dots([mean], "hollow")
    chart.text(tips[0], f"√{values[0]:.0f} v₁", "orange bold", dx=-10, dy=-5, anchor="end")
    chart.text(tips[1], f"√{values[1]:.0f} v₂", "green bold", dx=-4, dy=-7, anchor="end")
    chart.text(mean, "point moyen", dx=8, dy=17, anchor="start")
    return chart


def exams_projections():
    chart, mean = exams_chart("Les dix étudiants projetés sur le premier axe")
    axis = principal_axes(EXAMS)[1][0]
    feet = mean + np.outer((EXAMS - mean) @ axis, axis)
    chart.line(mean, axis, "orange thick")
    for number, (point, foot) in enumerate(zip(EXAMS, feet, strict=True), 1):
        chart.path([point, foot], "muted dashed")
        away = (point - foot) / np.linalg.norm(point - foot)
        chart.text(point + 0.85 * away, str(number), "blue", dy=5)
    chart.dots(EXAMS, "blue")
    chart.dots(feet, "orange hollow", 3.5)
    chart.text((49.6, 42.3), "premier axe", "orange bold", dx=-14, dy=2, anchor="end")
    return chart


def three_lines():
    chart, mean = exams_chart("Deux droites de régression et le premier axe")
    (s11, s12), (_, s22) = np.cov(EXAMS.T)
    axis = principal_axes(EXAMS)[1][0]
    lines = [
        ("x₁ sur x₂", s22 / s12, "green", "dotted"),
        ("premier axe", axis[1] / axis[0], "orange", ""),
        ("x₂ sur x₁", s12 / s11, "", "dashed"),
    ]
    for row, (name, slope, colour, dashes) in enumerate(lines):
        chart.line(mean, np.array([1, slope]), f"thick {colour} {dashes}")
        y = 30.6 - 1.25 * row
        chart.path([(38.6, y), (40.2, y)], f"thick {colour} {dashes}")
        chart.text((40.6, y), f"{name} : pente {french(slope, 2)}", colour, dy=5, anchor="start")
    chart.dots(EXAMS, "blue")
    chart.dots([mean], "hollow")
    return chart


def scree(title, spectrum):
    ranks, shares = range(1, len(spectrum) + 1), 100 * spectrum / spectrum.sum()
    chart = Chart(title, (0.4, len(spectrum) + 0.6), (0, 110), height=250)
    chart.axes("Composante", ranks, "Part de variance (%)", range(0, 101, 25), verticals=False)
    chart.path([(x, 90) for x in chart.x], "muted dashed")
    chart.text((0.4, 90), "seuil de 90 %", "muted", dx=6, dy=-6, anchor="start")
    totals = list(zip(ranks, shares.cumsum(), strict=True))
    for rank, share in zip(ranks, shares, strict=True):
        chart.bar(rank, share, "blue")
    chart.path(totals, "orange thick")
    chart.dots(totals, "orange hollow")
    for rank, share, value in zip(ranks, shares, spectrum, strict=True):
        chart.text((rank, share), french(value, 2), "blue", dx=-12 * (rank == 1), dy=-8)
    chart.text((ranks[-1], 100), "part cumulée", "orange bold", dx=24, dy=-11, anchor="end")
    chart.text((ranks[-1], 30), "valeurs propres", "blue bold", dx=24, dy=-4, anchor="end")
    return chart


def circle():
    chart = Chart("Des points sur un cercle, projetés sur une droite", (-1.7, 1.7), (-1.2, 1.3))
    chart.axes("x₁", (-1, 0, 1), "x₂", (-1, 0, 1))
    turns = np.linspace(0, 2 * np.pi, 96, endpoint=False)
    ring = np.column_stack([np.cos(turns), np.sin(turns)])
    points, axis = ring[::6], np.array([np.cos(0.589), np.sin(0.589)])
    chart.path([*ring, ring[0]], "blue dotted")
    feet = np.outer(points @ axis, axis)
    chart.line(ORIGIN, axis, "orange thick")
    for pair in zip(points, feet, strict=True):
        chart.path(pair, "muted dashed")
    chart.dots(feet, "orange hollow", 3.5)
    chart.dots(points, "blue")
    chart.text((1.68, 1.17), "une droite quelconque", "orange bold", anchor="end")
    return chart


def word_embedding():
    chart = Chart("Six mots plongés dans le plan", (-1, 9), (-2, 7))
    chart.axes("Première coordonnée", range(0, 9, 2), "Seconde coordonnée", range(-2, 7, 2))
    counts = np.array(list(COUNTS.values()))
    vectors = counts @ upright(np.linalg.svd(counts)[2][:2]).T
    for word, vector in zip(COUNTS, vectors, strict=True):
        colour = "blue" if vector[0] > vector[1] else "orange"
        chart.path([ORIGIN, vector], colour)
        chart.dots([vector], colour)
        dx, dy = (-16, 21) if word == "lapin" else (9, 5)
        chart.text(vector, word, f"{colour} bold", dx=dx, dy=dy, anchor="start")
    return chart


def blind_start():
    chart = Chart("Un vecteur de départ orthogonal au premier axe", (-3.4, 3.4), (-2.7, 2.7))
    chart.axes("x₁", range(-3, 4), "x₂", range(-2, 3))
    values, axes = principal_axes(BLIND, ddof=1)
    chart.line(ORIGIN, axes[0], "orange thick")
    chart.line(ORIGIN, axes[1], "green dashed")
    chart.path([0.28 * step for step in (axes[0], axes[0] + axes[1], axes[1])], "muted")
    chart.dots(BLIND, "blue")
    chart.arrow(ORIGIN, np.full(2, 0.95), "")
    chart.text((1, 1), "départ (1 ; 1)", "bold", dx=10, dy=14, anchor="start")
    chart.text((-2.2, 2.3), f"λ₁ = {french(values[0])}", "orange bold", dx=8, anchor="start")
    chart.text((2.2, 2.3), f"λ₂ = {french(values[1])}", "green bold", dx=-8, anchor="end")
    return chart


def main(folder):
    charts = {
        "nuage-examens": exams_cloud(),
        "projections-examens": exams_projections(),
        "trois-droites": three_lines(),
        "eboulis-six-matieres": scree("Éboulis des six matières", SUBJECTS_SPECTRUM),
        "eboulis-taches": scree("Éboulis des durées des tâches", JOBS_SPECTRUM),
        "cercle": circle(),
        "plongement-mots": word_embedding(),
        "depart-aveugle": blind_start(),
    }
    for name, chart in charts.items():
        (folder / f"{name}.svg").write_text(chart.svg(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])
