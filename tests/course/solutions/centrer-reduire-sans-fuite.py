from statistics import NormalDist, mean, stdev


def ajuster(rows):
    columns = list(zip(*rows, strict=True))
    return [[mean(column) for column in columns], [stdev(column) for column in columns]]


def centrer_reduire(rows, test):
    laws = [NormalDist.from_samples(column) for column in zip(*rows, strict=True)]
    return [[law.zscore(x) for law, x in zip(laws, row, strict=True)] for row in test]
