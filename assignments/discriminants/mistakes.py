"""The known mistakes. Their code and their hints are in `wrong/`, by topic."""

from assignments.common_mistakes import known
from assignments.discriminants.wrong import fisher, fitting, geometry, perceptrons, step, voting

DISTANCE = known("signed_distance", geometry.DISTANCE, geometry.HINTS)
PROJECTION = known("projection_coefficient", geometry.PROJECTION, geometry.HINTS)
TARGETS = known("one_hot", fitting.TARGETS, fitting.HINTS)
FIT = known("fit_lsq_classifier", fitting.FIT, fitting.HINTS)
REST = known("one_vs_rest", voting.REST, voting.HINTS)
PAIRS = known("one_vs_one", voting.PAIRS, voting.HINTS)
CRITERION = known("fisher_criterion", fisher.CRITERION, fisher.HINTS, fisher.RAISES)
DIRECTION = known("fisher_direction", fisher.DIRECTION, fisher.HINTS, fisher.RAISES, fisher.WHERE)
STEP = known("perceptron_step", step.STEP, step.HINTS)
BINARY = known("perceptron", perceptrons.BINARY, perceptrons.HINTS)
MULTICLASS = known("multiclass_perceptron", perceptrons.MULTICLASS, perceptrons.MULTICLASS_HINTS)
