"""Confidence bounds. Python searches for each one, and keeps what steers the kernel's check."""

from rungcheck.statistics.bounds.confidence import (
    Confidence,
    confident_rung,
    estimate,
    mean_lower_bound,
)
from rungcheck.statistics.bounds.differences import Difference, difference

__all__ = [
    "Confidence",
    "Difference",
    "confident_rung",
    "difference",
    "estimate",
    "mean_lower_bound",
]
