"""Wrong distances and projections."""

import numpy as np
from numpy.linalg import norm

from assignments.common_mistakes import EACH_EXAMPLE, SCORES, Table, truncated
from reference import homogeneous, predict

HINTS = {
    "norm-includes-bias": "You seem to divide by the length of the whole of `w`. The bias only "
    "shifts the boundary; it is no part of the vector that stands at right angles to it.",
    "squared-norm": "You seem to divide by the squared length of the normal. Doubling `w` leaves "
    "the boundary where it is, so it must not change a distance.",
    "not-normalised": "These are the scores, not yet the distances. Doubling `w` doubles every "
    "score, although the boundary stays where it is.",
    "multiplied-by-norm": "The scores seem to be multiplied by the length of the normal. Longer "
    "weights already make the scores larger, while no distance changes.",
    "sign-lost": "The sizes are right, but the sign is lost. Here the result is negative when "
    "something lies on, or points to, the other side.",
    "wrong-norm": "The length of the normal does not seem to be the Euclidean one. Check that "
    "each weight is squared before the sum is taken, and the root after it.",
    "wrong-weight-dropped": "The length that you divide by seems to leave out the wrong weights. "
    "The bias is `w[0]`, and every other weight belongs to the normal.",
    "divided-by-example": "You seem to divide by the length of the example. What turns a score "
    "into a distance depends on the weights alone.",
    "side-only": "You return only the side of the boundary that each example is on. The exercise "
    "also asks how far away it is.",
    "vectors-swapped": "You seem to project `x` onto `g`. It is `x` that is stretched, until it "
    "comes as near to `g` as it can.",
    "projection-length": "This is the length of the projection. The coefficient says how many "
    "times `x` fits into it, so it halves when `x` doubles.",
    "dot-product-only": "This is the plain dot product, which is the coefficient only when `x` "
    "has length 1. What should happen to `c` when `x` doubles?",
    "cosine": "This is the cosine of the angle between the vectors. The coefficient also depends "
    "on how long they are.",
    "projected-vector": "You return the projected vector. The exercise asks only for the number "
    "that `x` is multiplied by.",
    "elementwise-product": "The vectors seem to be multiplied or divided entry by entry. In numpy "
    "`*` keeps the entries apart, while a dot product adds them up into one number.",
    "ratio-of-sizes": "You seem to compare only the sizes of the two vectors. The coefficient "
    "depends on the angle too: at a right angle it is 0.",
    "ratio-inverted": "Your result is the reciprocal of the right one: the numerator and the "
    "denominator seem to have changed places.",
    "one-term-only": "Only one entry of the vectors seems to count. Does your loop overwrite a "
    "total where it should add to it, or return too early?",
    "centred-vectors": "You seem to subtract the means first, as for a line with an intercept. "
    "Here there is no intercept: only multiples of `x` are allowed.",
}

DISTANCE: Table = {
    **EACH_EXAMPLE,
    "bias-last": [*SCORES["bias-last"], lambda _, w, X: predict(np.roll(w, 1), X) / norm(w[1:])],
    "no-bias": SCORES["no-bias"][:1],
    "bias-subtracted": SCORES["bias-subtracted"],
    "bias-per-feature": SCORES["bias-per-feature"],
    "first-feature-only": [lambda right, w, X: right(w[:2], X[:1])],
    "integer-array": [truncated],
    "norm-includes-bias": [lambda _, w, X: predict(w, X) / norm(w)],
    "squared-norm": [lambda right, w, X: right(w, X) / norm(w[1:])],
    "not-normalised": [lambda _, w, X: predict(w, X)],
    "multiplied-by-norm": [lambda _, w, X: predict(w, X) * norm(w[1:])],
    "sign-lost": [lambda right, w, X: abs(right(w, X))],
    "wrong-norm": [
        lambda _, w, X: predict(w, X) / norm(w[1:], 1),
        lambda _, w, X: predict(w, X) / abs(w[1:].sum()),
        lambda _, w, X: predict(w, X) / w[1:].sum(),
    ],
    "wrong-weight-dropped": [
        lambda _, w, X: predict(w, X) / norm(w[:-1]),
        lambda _, w, X: predict(w, X) / norm(w[1:3]),
    ],
    "divided-by-example": [
        lambda _, w, X: predict(w, X) / norm(X, axis=0),
        lambda _, w, X: predict(w, X) / norm(homogeneous(X), axis=0),
    ],
    "side-only": [lambda right, w, X: np.sign(right(w, X))],
}

PROJECTION: Table = {
    "vectors-swapped": [lambda right, g, x: right(x, g)],
    "projection-length": [lambda _, g, x: g @ x / norm(x)],
    "dot-product-only": [lambda _, g, x: g @ x],
    "cosine": [lambda _, g, x: g @ x / (norm(g) * norm(x))],
    "projected-vector": [lambda right, g, x: right(g, x) * x],
    "elementwise-product": [
        lambda _, g, x: g / x,
        lambda _, g, x: g * x / (x @ x),
        lambda _, g, x: g @ x / (x * x),
        lambda _, g, x: np.sum(g / x),
        lambda _, g, x: np.mean(g / x),
    ],
    "ratio-of-sizes": [lambda _, g, x: norm(g) / norm(x)],
    "ratio-inverted": [lambda right, g, x: 1 / right(g, x)],
    "sign-lost": [lambda right, g, x: abs(right(g, x))],
    "one-term-only": [lambda _, g, x: g[-1] / x[-1], lambda _, g, x: g[0] / x[0]],
    "centred-vectors": [lambda _, g, x: (g - g.mean()) @ (x - x.mean()) / (len(x) * x.var())],
}
