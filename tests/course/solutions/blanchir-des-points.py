import numpy as np


def blanchir(points, mean, axes, values):
    scaled = [np.array(axis) * value**-0.5 for axis, value in zip(axes, values, strict=True)]
    return [[row @ point - row @ mean for row in scaled] for point in points]


def distance_blanchie(x, y, axes, values):
    """The Mahalanobis formula, on the covariance of the kept components."""
    covariance = np.transpose(axes) @ np.diag(values) @ axes
    gap = covariance @ np.linalg.pinv(covariance, 1e-9) @ np.subtract(x, y)
    return np.sqrt(gap @ np.linalg.pinv(covariance, 1e-9) @ gap)
