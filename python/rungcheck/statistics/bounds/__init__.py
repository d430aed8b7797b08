"""Confidence bounds: Python searches for each one, and lists what the kernel must check of it."""

from rungcheck.model.settings import read_confidence
from rungcheck.statistics.bounds.checks import Check
from rungcheck.statistics.bounds.confidence import Confidence, confident_rung, estimate
from rungcheck.statistics.bounds.differences import Difference, difference

__all__ = [
    "Check",
    "Confidence",
    "Difference",
    "confident_rung",
    "difference",
    "estimate",
    "read_confidence",
]
