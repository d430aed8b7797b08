"""Reading the settings of an analysis exactly: confidence, weights and a time limit."""

import unicodedata
from collections.abc import Mapping
from fractions import Fraction

from rungcheck_scoring.errors import InputError
from rungcheck_scoring.exact import read_number


def read_confidence(value: object) -> Fraction:
    """A confidence level."""
    from rungcheck_scoring import bounds

    return bounds.read_confidence(value)


def read_seconds(value: object) -> Fraction:
    """A positive time limit."""
    seconds = read_number(value)
    if seconds <= 0:
        raise InputError(f"a time limit is a positive number of seconds, not {value}")
    return seconds


def read_weights(value: object) -> Mapping[str, Fraction]:
    """Each family's share of deployment, from weights on any scale."""
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise InputError("weights map each family's name to a number")
    weights = {unicodedata.normalize("NFC", name): read_number(w) for name, w in value.items()}
    total = sum(weights.values())
    if total <= 0 or min(weights.values()) < 0:
        raise InputError("weights cannot be negative, and at least one must be positive")
    return {family: read_number(weight / total) for family, weight in weights.items()}
