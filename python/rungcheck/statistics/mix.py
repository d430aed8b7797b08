"""How a mean depends on the mix of tasks, and on memorised ones."""

from fractions import Fraction


def crossover(first_gap: Fraction, second_gap: Fraction) -> Fraction | None:
    """The share of the first family at which two policies tie, if their ranking flips.

    Each gap is one policy's mean less the other's, on one of two families.
    """
    return second_gap / (second_gap - first_gap) if first_gap * second_gap < 0 else None


def memorised_share(mean: Fraction, bar: Fraction) -> Fraction | None:
    """The largest share of always-solved tasks with which the rest would still meet the bar.

    None if the mean misses the bar already.
    """
    if mean < bar:
        return None
    return Fraction(1) if bar == 1 else (mean - bar) / (1 - bar)
