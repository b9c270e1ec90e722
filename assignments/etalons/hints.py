"""What a student is told about each known mistake: for each exercise, by the mistake's id."""

_COMMON = {
    "loops-over-features": "Your loop over the classes seems to run once for each row of an "
    "array. Rows are features here, and their number need not be that of the classes.",
    "last-class-dropped": "The last class seems to be left out. Labels start at 0, so there is "
    "one class more than the largest label: check where your range ends.",
    "labels-from-one": "You seem to number the classes from 1, as MATLAB courses do. Here they "
    "start at 0, like numpy's indices.",
    "two-classes-only": "Only classes 0 and 1 seem to be handled. There may be any number.",
    "first-feature-only": "Only the first feature seems to be used. That is enough for heights, "
    "but there may be any number of features.",
    "total-not-reset": "A running total seems to be carried from one turn of your loop into the "
    "next. Check where it is set back to zero.",
    "mean-without-axis": "Each class seems to get one number, averaged over all its features. "
    "Without an `axis`, `mean` averages everything; an etalon has a mean for each feature.",
    "divides-by-all-examples": "Each class's sum seems to be divided by the number of all "
    "examples. How many went into that sum?",
    "divides-by-features": "You seem to divide by the number of features. `len(X)` and "
    "`X.shape[0]` count rows, and here the examples are the columns.",
    "city-block": "You seem to add up the absolute differences, which is the city-block distance. "
    "The Euclidean one differs from two features up: check where you square and take the root.",
    "similarity-for-distance": "You seem to compare dot products or angles of examples and "
    "etalons. On their own these do not say which etalon is nearest.",
    "offset-without-half": "The quadratic term of the bias seems to be twice its size. Expand the "
    "squared distance and see which factor is left on that term.",
    "offset-without-minus": "The quadratic term of the bias seems to be added, not taken away. A "
    "class far from the origin already gains from its large weights; its bias must offset that.",
    "one-offset-for-all": "Every class seems to get the same quadratic term, summed over all the "
    "classes. Without an `axis`, `sum` and `norm` take in the whole matrix.",
    "scaled-discriminant": "Your discriminants seem to be a multiple of the ones asked for. Other "
    "books scale or negate them; here the largest wins, and the sheet fixes the scale.",
    "mean-for-sum": "You seem to take a mean where the formula has a sum.",
}

_CHOOSING = _COMMON | {
    "wrong-axis": "You seem to find the best example for each class. What is asked is the best "
    "class for each example: check the `axis`.",
    "no-axis": "You seem to find the one best entry of the whole table. Without an `axis`, "
    "`argmin` and `argmax` flatten their input; each example needs its own answer.",
    "always-first-class": "Every example gets class 0. Perhaps all classes get the same value, "
    "the values shrink to one number before you compare them, or your best-so-far is unbeatable.",
    "best-never-updated": "Your loop seems to remember the better class but not its value, so "
    "later classes are compared with an old one.",
    "first-class-dropped": "Class 0 never seems to be considered. Check where your loop starts.",
}

FIT = _COMMON | {
    "sum-not-mean": "You seem to add up each class's examples but never divide by their number.",
    "mean-of-all-classes": "Every etalon seems to be the mean of all the examples. Each should "
    "come from its own class's columns alone.",
    "median-for-mean": "You seem to take each class's median. That is a sound prototype too, but "
    "an etalon here is the mean.",
    "one-example": "Each etalon seems to be a single example of its class. All of the class's "
    "examples should count.",
    "last-example-only": "Only the last example of each class seems to reach your sum. Check "
    "whether your loop adds to the total or overwrites it.",
    "divides-by-n-minus-one": "Each class's sum seems to be divided by one less than its size. "
    "That correction belongs to sample variances, never to means.",
    "order-of-appearance": "Your etalons seem to be in the order in which the classes first turn "
    "up. Column s must belong to label s, however the examples are shuffled.",
    "assumes-sorted": "You seem to cut `X` into consecutive blocks. The examples come in any "
    "order: let `labels` pick each class's columns.",
    "includes-ones": "Your etalons have an extra row of ones. They are points like the examples, "
    "so `homogeneous` is not needed yet.",
}

NEAREST = _CHOOSING | {
    "farthest-class": "You seem to choose the farthest etalon. With scores the largest wins; with "
    "distances it is the other way round.",
    "squares-the-sum": "You seem to add up the differences first, and then square or drop the "
    "sign. Differences of opposite sign cancel that way.",
    "not-squared": "The differences seem to keep their signs, so a very negative one looks very "
    "near. A distance is never negative.",
    "two-features-only": "Your distance seems to be written for exactly two features. There may "
    "be one, or many.",
    "compares-lengths": "You seem to compare the lengths of the example and the etalon. Two "
    "points can be equally far from the origin and still far from each other.",
    "norm-of-two-points": "You seem to give `np.linalg.norm` two points. It measures one vector, "
    "and reads a second argument as the kind of norm.",
    "returns-distances": "You seem to return distances. What is asked is which etalon is nearest, "
    "not how near it is.",
    "returns-etalons": "You seem to return the nearest etalons themselves. What is asked is their "
    "class numbers.",
}

DISCRIMINANTS = _COMMON | {
    "no-offset": "Your discriminants seem to have no bias. Then the longest etalon tends to win: "
    "every height would be classed as M.",
    "offset-is-squared-length": "Your bias seems to be the etalon's squared length as it stands. "
    "Check both the sign and the factor in front of it.",
    "length-not-squared": "Your bias seems to use the etalon's length. `np.linalg.norm` takes a "
    "square root, which the dot product of a vector with itself does not.",
    "not-squared": "Your bias seems to add up the etalon's entries as they are. In a dot product "
    "of a vector with itself, what happens to each entry first?",
    "squares-the-sum": "Your bias seems to add up the etalon's entries and then square. A dot "
    "product does these in the other order.",
    "squared-twice": "Your bias seems to square the dot product of the etalon with itself, which "
    "is a squared length already.",
    "ones-for-offset": "Your first row is all ones, as in `homogeneous`. The ones belong to the "
    "examples; the first row of `W` holds each class's own bias.",
}

LINEAR = {id: hint for id, hint in _CHOOSING.items() if id != "first-feature-only"} | {
    "smallest-score": "You seem to choose the smallest discriminant. With distances the smallest "
    "wins; with discriminants it is the other way round.",
    "absolute-score": "You seem to compare the scores without their signs. A very negative score "
    "speaks against its class.",
    "best-starts-at-zero": "You go wrong where every score is negative, so your best-so-far seems "
    "to start at 0. The largest score wins even then.",
    "first-positive": "You seem to take the first class with a positive score. Several scores may "
    "be positive, or none: compare them with each other.",
    "weights-as-etalons": "You seem to treat the weights as etalons and ignore the biases. This "
    "`W` may be any set of discriminants.",
    "returns-scores": "You seem to return scores. What is asked is which class has the largest.",
}

BINARY = {
    "reversed-difference": "You seem to subtract the other way round, as many books do. Here `g` "
    "is positive for class 0.",
    "adds-discriminants": "You seem to add or average the two discriminants. The sign of `g` "
    "should say which of them is larger.",
    "subtracts-rows": "You seem to subtract rows of `W`. Each class's discriminant is a column.",
    "no-bias": "The biases seem to be left out. They are part of the two discriminants, and "
    "decide where the boundary lies.",
    "one-discriminant": "You seem to return one class's discriminant. `g` has to compare the two.",
    "first-feature-only": _COMMON["first-feature-only"],
    "returns-boundary": "You seem to return the point where `g` is 0. What is asked is the "
    "weights of `g`.",
    "absolute-difference": "Your weights seem to have lost their signs, and it is the sign of `g` "
    "that names the class.",
    "rescaled-weights": "You seem to rescale the weights. The boundary stays where it is, but the "
    "exercise asks for `g` itself.",
}

ACCURACY = _COMMON | {
    "error-for-accuracy": "You seem to return the error rate. Accuracy counts the images that are "
    "classified correctly.",
    "percent": "You seem to return a percentage. A share lies between 0 and 1.",
    "sum-not-mean": "You seem to return the number of correct images, not their share.",
    "divides-by-training-size": "You seem to divide by the number of training images. The share "
    "is one of the test images.",
    "tests-on-training-set": "You seem to measure the accuracy on the training images. That "
    "flatters the etalons, which were made from them.",
    "trains-on-test-set": "The test images seem to go into your etalons. The classifier must not "
    "see them before it is tested.",
    "swapped-sets": "You seem to train on the test images and test on the training images.",
    "all-pairs": "Every prediction seems to be compared with every label. That happens when an "
    "(M, 1) column meets a flat (M,) vector, and they broadcast to a square.",
    "mean-over-classes": "You seem to average the accuracies of the classes. Here every image "
    "counts the same, however common its digit is.",
    "rounded": "You seem to round the accuracy. Return it in full, and round only to print it.",
    "always-zero": "Your accuracy is always 0. Look for `//`, for `==` between two whole lists, "
    "or for code that picks the farthest etalon.",
    "nearest-neighbour": "You seem to look for the nearest training image. This classifier keeps "
    "only one etalon for each class.",
}

POSTERIOR = _COMMON | {
    "no-prior": "The priors seem to have no effect, which is right only when they are equal. A "
    "common class should need less evidence than a rare one.",
    "not-normalised": "You seem to stop at the joint probability. An example's posteriors must "
    "sum to 1.",
    "wrong-axis": "Your rows sum to 1. It is each example's column that should: check the `axis`.",
    "no-axis": "Your whole table sums to 1. Each example's column should do so on its own: `sum` "
    "needs an `axis`.",
    "evidence-without-priors": "The priors seem to be missing from your denominator, so the "
    "columns do not sum to 1.",
    "prior-in-evidence-only": "The priors seem to be in your denominator but not in your "
    "numerator, so the columns do not sum to 1.",
    "prior-added": "You seem to add the prior to the likelihood. Only their logarithms add.",
    "plain-prior": "You seem to add the prior itself to a log-likelihood, which leaves it too "
    "little effect. Both must be on the same scale.",
    "divides-by-prior": "You seem to divide by the prior, which favours the rare classes.",
    "softmax-of-probabilities": "You seem to exponentiate before you normalise. A softmax is for "
    "logarithms; these numbers are probabilities already.",
    "evidence-changes": "Your denominator seems to change from class to class. Work it out in "
    "full before you divide any entry by it.",
    "returns-decision": "You seem to return the most probable class. What is asked is the "
    "probability of every class.",
    "returns-logarithm": "You seem to return logarithms. What is asked is the probabilities.",
}

GAUSSIAN_FIT = _COMMON | {
    "means-as-rows": "Your means have a row for each class, as in scikit-learn. Here they have a "
    "column for each, like the etalons.",
    "swapped-results": "The three results seem to be right, but in another order than the "
    "docstring's.",
    "total-covariance": "You seem to measure the spread about the mean of all the data, so the "
    "gaps between the classes inflate it. Each example deviates from its own class's mean.",
    "divides-by-n-minus-one": "Your covariance seems to be the unbiased kind, which is what "
    "`np.cov` gives by default. The maximum-likelihood one makes no such correction.",
    "sum-not-mean": "Your covariance seems to be a sum over the examples that is never divided.",
    "unweighted-covariances": "You seem to add or average the classes' covariances as equals. A "
    "class with more examples should count for more.",
    "divided-twice": "Your covariance seems to be divided twice. A class's covariance is a mean "
    "already, not a sum.",
    "weighted-twice": "You seem to weight each class's sum by its prior. A larger class already "
    "has more terms in its sum.",
    "one-class-covariance": "Your covariance seems to come from a single class. Check whether "
    "your loop adds to it or overwrites it.",
    "covariance-per-class": "You seem to return a covariance for each class. In this model they "
    "share one, which is what keeps the boundaries straight.",
    "variances-only": "You seem to keep only each feature's variance. The entries off the "
    "diagonal say how features vary together.",
    "inner-for-outer": "Your product of a deviation with itself seems not to be a matrix. `.T` "
    "does nothing to a flat vector; see `np.outer`.",
    "not-centred": "The means seem not to be subtracted before you multiply. A covariance is made "
    "of deviations.",
    "rows-as-examples": "Your covariance is N by N, from the formula for examples in rows. With "
    "examples in columns, the transpose goes on the other factor.",
    "divides-by-classes": "You seem to divide by the number of classes where the number of "
    "examples belongs.",
    "counts-for-priors": "Your priors seem to be the sizes of the classes. They should sum to 1.",
    "equal-priors": "All your priors are equal. They should follow how many examples, that is "
    "columns, each class has.",
    "counts-features-as-examples": "Your priors seem to count the wrong thing. For a class's block "
    "of `X`, `len` counts features and `size` counts entries; the examples are the columns.",
    "returns-logarithm": "You seem to return the logarithms of the priors. Those come in the next "
    "exercise.",
}

GAUSSIAN_DISCRIMINANTS = _COMMON | {
    "no-prior": POSTERIOR["no-prior"],
    "plain-prior": POSTERIOR["plain-prior"],
    "prior-subtracted": "The prior's term seems to have the wrong sign, which favours the rare "
    "classes.",
    "prior-multiplied": "You seem to multiply by the prior's term. A discriminant is a logarithm, "
    "in which a product has become a sum.",
    "log-base": "You seem to take the logarithm to base 10 or 2. Here it is the natural one.",
    "half-on-prior": "The factor of the quadratic term seems to reach the prior's term too. Check "
    "your brackets.",
    "no-offset": "Your bias seems to hold the prior's term alone. The quadratic term in the "
    "class's mean is missing, or cancels out.",
    "mixes-means": "Your bias seems to mix the means of different classes. Each class's quadratic "
    "term has its own mean on both sides.",
    "no-inverse": "You seem to use the covariance where its inverse belongs. A direction in which "
    "the data is widely spread should count for less, not more.",
    "variances-only": "You seem to use only the diagonal of the covariance. These features are "
    "correlated, so the whole matrix matters.",
    "ignores-covariance": "The covariance seems to have no effect, which leaves you with the "
    "etalons' discriminants and a prior.",
    "offset-without-covariance": "Your weights use the covariance, but your bias seems not to.",
    "inverse-twice": "Your bias seems to use the squared length of the weights, which applies the "
    "inverse covariance twice.",
    "means-as-weights": "Your bias uses the covariance, but your weights seem to be the means as "
    "they are.",
    "keeps-constant": "You seem to keep the Gaussian's normalising constant. It is the same for "
    "every class and changes no decision, so the sheet's formula drops it.",
    "no-bias": "The biases seem to be left out. They go in the first row of `W`.",
}
