from grader import Numeric, Slip


def new_centre(rng):
    low, middle, high = (int(rng.integers(*span)) for span in [(0, 3), (3, 6), (12, 20)])
    return Numeric(
        f"A cluster holds the numbers {low}, {middle} and {high}. Where does its centre move to? "
        "Give one decimal place.",
        (low + middle + high) / 3,
        tolerance=0.05,
        why=f"It moves to their mean, $({low} + {middle} + {high}) / 3$.",
        slips=[Slip("median", middle, "That is the median, but k-means takes the mean.")],
    )
