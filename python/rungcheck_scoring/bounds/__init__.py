"""Confidence bounds: Python searches for each one, and lists what the kernel must check of it."""

from rungcheck_scoring.bounds.checks import Check
from rungcheck_scoring.bounds.confidence import Confidence, confident_rung, estimate
from rungcheck_scoring.bounds.differences import Difference, difference
from rungcheck_scoring.bounds.level import read_confidence

__all__ = [
    "Check",
    "Confidence",
    "Difference",
    "confident_rung",
    "difference",
    "estimate",
    "read_confidence",
]
