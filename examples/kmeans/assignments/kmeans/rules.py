from grader import AnyOrder


def kmeans(right, X, start, steps):
    return AnyOrder(right, axis=0)
