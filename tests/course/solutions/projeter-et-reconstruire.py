def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def projeter(points, mean, axes):
    return [tuple(dot(point, axis) - dot(mean, axis) for axis in axes) for point in points]


def reconstruire(scores, mean, axes):
    columns = list(zip(mean, *axes, strict=True))
    return [[dot([1, *row], column) for column in columns] for row in scores]
