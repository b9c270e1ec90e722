"""What a student is told about each known mistake, by its id."""

from assignments import descent_mistakes as descent

HINTS = descent.HINTS | {
    "strict-inequality": "Only examples exactly on the boundary are wrong. In this course they "
    "count as positive: check your comparison, and note that `round(0.5)` is 0.",
    "three-valued-sign": "An example exactly on the boundary gets 0, as `np.sign` gives it, which "
    "is neither class. In this course it counts as positive.",
    "zero-one-labels": "You seem to code the classes as 0 and 1, or False and True. In this "
    "exercise they are −1 and +1.",
    "plus-minus-labels": "You seem to code the classes as −1 and +1. In the logistic model they "
    "are 0 and 1, so that a label can be compared with a probability.",
    "swapped-classes": "The two classes have changed places. Check the direction of your "
    "comparison, and the signs that lead to it.",
    "raw-scores": "You return the linear scores themselves. One more step has to turn each into "
    "what the exercise asks for.",
    "score-against-half": "You seem to compare the linear score with 0.5. That is the threshold "
    "for a probability: at which score is the model undecided?",
    "probability-against-zero": "Every example gets class 1, as if you compared the probability "
    "with 0. That is the threshold for a score; a probability is never below it.",
    "probability-truncated": "Every example gets class 0. If you convert probabilities to `int`, "
    "that cuts off their fractions; if you start from zeros, check that the ones get filled in.",
    "unthresholded": "You return the probabilities. The exercise asks for the class that each of "
    "them leads to.",
    "thresholded": "You return classes. The exercise asks for the probabilities, before any "
    "threshold.",
    "array-in-if": "An `if` needs one truth value, and you give it a whole array. Compare the "
    "array as a whole, as `np.where` does, or go through it entry by entry.",
    "normalised-weights": "Your weights give the right boundary, but have been scaled to unit "
    "length. The exercise asks for the least-squares weights as they come.",
    "returns-predictions": "You return a number for each example. The exercise asks for the "
    "weights.",
    "missing-brackets": "Your sigmoid is 2 at z = 0, where it should be one half. Python divides "
    "before it adds: check the brackets around the denominator.",
    "mirrored-sigmoid": "Your sigmoid falls where it should rise, so it gives the probability of "
    "class 0. Check the sign in the exponent.",
    "no-added-one": "Your sigmoid grows without limit, like a plain exponential. A term of its "
    "denominator seems to be missing, or to have slipped inside the exponent.",
    "minus-in-denominator": "Your sigmoid divides by zero at z = 0, where it should be one half. "
    "Check where the minus sign stands in the denominator.",
    "tanh-for-sigmoid": "Your function runs from −1 to 1, like `tanh`. A probability runs from 0 "
    "to 1.",
    "sigmoid-derivative": "This is the slope of the sigmoid, a bell with its top at z = 0, and "
    "not the sigmoid itself.",
    "one-branch": "Your sigmoid is right on one side of zero and mirrored on the other. If you "
    "treat the two signs separately, check each branch's exponent.",
    "overflows-to-nan": "For a large score your sigmoid divides infinity by infinity, which is "
    "nan. Look for an equal form in which an overflow does no harm.",
    "math-overflow": "Python's own `math.exp` and `**` raise an error when the result is too "
    "large. `np.exp` gives infinity instead, which can be worked with.",
    "needs-array": "Your sigmoid works on arrays but not on a plain number, which has no length, "
    "shape or entries. numpy's functions take both.",
    "flat-only": "Your sigmoid seems to expect a flat vector. It has to take any shape and keep "
    "it; numpy's functions do that without a loop.",
    "sigmoid-twice": "A sigmoid seems to be applied to something that is a probability already.",
    "sigmoid-misplaced": "The sigmoid seems to be applied too early, to the features or before "
    "the bias is added. It belongs around the whole score.",
    "both-classes": "You return the probabilities of both classes, as scikit-learn does. Here "
    "only that of class 1 is wanted.",
    "one-minus-log": "For class 0 you seem to subtract the logarithm from 1. The subtraction "
    "belongs inside: it is the probability of class 0 whose logarithm counts.",
    "swapped-arguments": "The label seems to be inside the logarithm, where a 0 makes it "
    "infinite. `y` comes first and holds the labels; `p` holds the probabilities.",
    "log-of-zero": "You take the logarithm of zero or less, though `p` lies strictly between 0 "
    "and 1. Is a label inside the logarithm, or a subtraction the wrong way round?",
    "row-dot-row": "You seem to multiply two rows, or two columns, as matrices, which needs one of "
    "each. `y` and `p` come as flat arrays, and can stay so.",
    "log-base": "You seem to use logarithms to base 2 or 10. This course uses natural ones.",
    "missing-minus": "Your cross-entropy is negative: it is the log-likelihood. The logarithm of "
    "a probability is below 0, and a loss should be above.",
    "one-class-only": "Only the examples of one class seem to be charged. Each class has its own "
    "term in the loss.",
    "minus-on-one-term": "The two classes' terms seem to have opposite signs, so errors on one "
    "class are rewarded. Check how far your minus sign reaches.",
    "swapped-terms": "Each class seems to be charged with the other's term, so a good prediction "
    "costs much. `p` is the probability of class 1.",
    "squared-error": "This is the mean squared error of the probabilities. The cross-entropy is "
    "built from their logarithms.",
    "extra-half": "Your result is half of the right one. The ½ that some courses put in a squared "
    "error has no place in the cross-entropy.",
    "extra-two": "Your gradient is twice the right one. The 2 in linear regression came from the "
    "square, and the cross-entropy has none.",
    "no-sigmoid": "You seem to compare the labels with the raw scores, as in linear regression. "
    "This model predicts probabilities.",
    "hard-predictions": "You seem to compare the labels with the predicted classes. The gradient "
    "needs the probabilities, before any threshold.",
    "extra-sigmoid-slope": "This is the gradient of a squared error, in which the sigmoid's slope "
    "remains. In the gradient of the cross-entropy that slope cancels.",
    "cost-for-gradient": "You seem to use the cost itself where its gradient belongs. A cost is "
    "one positive number, so it cannot tell which way each weight should move.",
    "no-sigmoid-slope": "The sigmoid's own slope seems to be missing from the chain rule. It "
    "cancels for the cross-entropy, but not for a squared error.",
    "wrong-sigmoid-slope": "The factor for the sigmoid's slope seems to be incomplete, or built "
    "from the score or the label. It depends on the probability alone, and is largest at one half.",
    "stops-when-separated": "Your descent seems to end once no example is misclassified. The cost "
    "still falls after that, and the exercise asks for exactly `steps` steps.",
}

RAISES = {
    "array-in-if": "ValueError: The truth value of an array",
    "math-overflow": "OverflowError",
    "log-of-zero": "ValueError: (math domain error|expected a positive input)",
    "row-dot-row": r"shapes \((1,\d+|\d+,1)\) and \(\1\) not aligned"
    r"|matmul: .*\(size (1 is different from \d+|\d+ is different from 1)\)",
    "needs-array": "(Type|Index|Attribute)Error: .*(float|scalar|0-d|unsized|tuple index)"
    "|OverflowError",
    "flat-only": "TypeError|IndexError|AttributeError|ValueError|OverflowError",
}
