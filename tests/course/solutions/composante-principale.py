from fractions import Fraction
from math import hypot


def covariance(points):
    """König–Huygens, in exact arithmetic."""
    columns = [[Fraction(x) for x in column] for column in zip(*points, strict=True)]
    n = len(points)
    return [[dot(a, b) / n - sum(a) * sum(b) / n**2 for b in columns] for a in columns]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def puissance_iteree(matrix, steps):
    v = [1] * len(matrix)
    for _ in range(steps):
        w = [dot(row, v) for row in matrix]
        v = [x / hypot(*w) for x in w]
    return dot(v, [dot(row, v) for row in matrix]), [-x for x in v]
