"""What a student is told about each known mistake, by its id."""

from assignments import descent_mistakes as descent

HINTS = descent.HINTS | {
    "loss-transposed": "You seem to look up the loss with the decision as the row. Rows are true "
    "states and columns are decisions, and the two kinds of error need not cost the same.",
    "ignores-loss": "You seem to count the wrong decisions without using `loss`. That is the risk "
    "only when every error costs 1.",
    "accuracy-for-risk": "You seem to measure how well the decisions do, like an accuracy. A risk "
    "is a mean loss, so lower is better.",
    "all-pairs": "Every example seems to be paired with every other. That happens when an (N, 1) "
    "column meets a flat (N,) array, or when rows and columns are picked separately.",
    "skips-diagonal": "You seem to charge nothing when the decision equals the state. The table "
    "may put a price on those pairs too.",
    "averages-table": "You seem to average over the loss table. The mean is over the N examples, "
    "each of which picks one entry of it.",
    "extra-half": "Your result is half of the right one. The ½ that some courses put in a squared "
    "error has no place in a mean loss.",
    "rows-as-examples": "You seem to add a column of ones, as is done where rows are examples. "
    "Here each example is a column, and each needs a 1 of its own.",
    "zeros-for-ones": "The added row holds zeros, which would switch the bias off.",
    "overwrites-feature": "The ones seem to replace the first feature. The result should have one "
    "row more than `X`.",
    "unchanged": "You return `X` as it came. `np.vstack` and `np.insert` make a new array and "
    "leave the old one alone: is that new array what you return?",
    "flattened": "The result has lost its rows. Without an `axis`, `np.append` and `np.insert` "
    "flatten the array.",
    "sums-examples": "You seem to sum over the examples too. Each example needs a prediction of "
    "its own: check the `axis`.",
    "missing-brackets": "You seem to multiply by N where you meant to divide: `1 / 2 * N` is not "
    "`1 / (2 * N)`. This course's cost has no ½ either.",
    "squares-the-sum": "You seem to add up the residuals first and square afterwards, which lets "
    "errors of opposite signs cancel. Check your brackets.",
    "root-mse": "You seem to take a square root, as the RMSE and `np.linalg.norm` do. The mean "
    "squared error stays in squared units.",
    "absolute-error": "You seem to average the sizes of the residuals, not their squares.",
    "not-squared": "The residuals seem not to be squared, so errors of opposite signs cancel. "
    "Note that `* 2` doubles.",
    "difference-of-squares": "You seem to square before you subtract. Check which part of the "
    "expression the power applies to.",
    "mixed-ddof": "The slope is off by a factor of N/(N − 1) or its inverse. By default `np.cov` "
    "divides by N − 1 and `np.var` by N; the two must agree.",
    "mixed-sum-and-mean": "The slope is off by a factor of N. One side of its fraction seems to be "
    "a sum and the other a mean.",
    "correlation-for-slope": "Your slope is the correlation coefficient, which has no units and "
    "stays between −1 and 1. A slope says how much y changes for one unit of x.",
    "slope-first": "The right two numbers are in the wrong order. `np.polyfit` gives the slope "
    "first; here the intercept comes first.",
    "covariance-matrix": "`np.cov(x, y)` is a 2×2 matrix, not one number. Only the entries off its "
    "diagonal are the covariance of x and y.",
    "swapped-variables": "x and y seem to have changed roles, at least in the variance that you "
    "divide by. The line predicts y from x.",
    "deviation-for-variance": "You seem to divide by the standard deviation of x, where its "
    "square belongs.",
    "inverted-slope": "The fraction for the slope seems to be upside down.",
    "wrong-intercept": "The slope is right, but your line misses the point (x̄, ȳ), through which "
    "the best line always passes. Check the signs and the means in the intercept.",
    "not-centred": "Your slope seems to use x or y as they are, as for a line through the origin. "
    "Covariance and variance are both measured from the means.",
    "end-points": "Your line seems to join just two of the points. The best line depends on all.",
    "squared-residual": "You seem to use the squared error where its derivative belongs. A square "
    "is never negative, so it cannot tell which way to move.",
    "includes-ones": "Your powers seem to start at 0, which gives a row of ones. `homogeneous` "
    "adds that row later, so here they start at 1.",
    "degree-short": "The highest power is missing. `range(1, n)` stops before n.",
    "degree-over": "There is one power too many. Check where your range ends.",
    "descending-powers": "The powers are in falling order, as `np.vander` and `np.polyfit` have "
    "them. Here the lowest comes first.",
    "multiples-for-powers": "Your rows are multiples of x, not its powers. In Python, `*` "
    "multiplies and `**` raises to a power.",
    "swapped-power": "The base and the exponent seem to have changed places.",
    "repeated-squaring": "Each row seems to be the square of the one before, which gives the "
    "powers 1, 2, 4, 8 and so on.",
    "same-power": "You seem to use the highest power only. Each row needs its own exponent.",
    "swapped-results": "Your results seem to be in the wrong order. Trueness, the offset of the "
    "mean, comes first; precision, the scatter, comes second.",
    "variance-for-deviation": "Your precision is the variance. It should be in the same units as "
    "the measurements.",
    "unsigned-trueness": "Your trueness is never negative. Here it keeps its sign, which tells "
    "whether the instrument reads too high or too low.",
    "reversed-trueness": "Your trueness has the wrong sign. It should be positive for an "
    "instrument that reads too high.",
    "ignores-true-value": "Your trueness is just the mean, never compared with `true_value`.",
    "accuracy-for-either": "You seem to measure how far single readings are from the true value. "
    "That is accuracy, which mixes the two: trueness is about the mean alone, and precision about "
    "the scatter around that mean.",
    "other-spread": "Your precision is another measure of scatter, such as the standard error or "
    "the mean absolute deviation. Here it is the plain standard deviation.",
}

MSE_HINTS = HINTS | {
    "half-mse": "You seem to use the cost with a factor of ½, as many other courses do. It has the "
    "same minimum, but this course's mean squared error has no ½."
}
