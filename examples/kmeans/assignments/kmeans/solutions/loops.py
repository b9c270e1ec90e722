import math


def nearest(X, centres):
    return [min(range(len(centres)), key=lambda k: math.dist(x, centres[k])) for x in X]


def kmeans(X, start, steps):
    centres = list(start)
    for _ in range(steps):
        clusters = [[] for _ in centres]
        for x, label in zip(X, nearest(X, centres), strict=True):
            clusters[label].append(x)
        centres = sorted(list(sum(cluster) / len(cluster)) for cluster in clusters)
    return centres
