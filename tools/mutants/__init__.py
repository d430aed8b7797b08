"""Bugs to plant, one at a time, to show that the checks have teeth.

Each other module has `MUTANTS`, by name, and `CHECK`, the arguments of the Python command that
must pass without a bug and fail with each.
"""

Mutant = tuple[str, str, str]
"""A file, the text that stands there once, and what replaces it."""

CROSSCHECK = ("-m", "rungcheck", "crosscheck", "-n", "300", "--level", "core")
PYTEST = ("-m", "pytest", "-x", "-q", "-p", "no:cacheprovider", "-k", "not spec")
