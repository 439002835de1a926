from math import fsum, hypot


def dot(a, b):
    return fsum(x * y for x, y in zip(a, b, strict=True))


def deflation(matrix, value, v):
    return [[x - v[i] * v[j] * value for j, x in enumerate(row)] for i, row in enumerate(matrix)]


def composantes(matrix, k, steps):
    """The start is off by 1e-10: a case that rounding could decide would fail."""
    if k == 0:
        return [], []
    v = [-1 - 1e-10 * j for j in range(len(matrix))]
    for _ in range(steps):
        w = [dot(row, v) for row in matrix]
        v = [x / hypot(*w) for x in w]
    value = dot(v, [dot(row, v) for row in matrix])
    values, axes = composantes(deflation(matrix, value, v), k - 1, steps)
    return [value, *values], [v, *axes]
