"""rungcheck."""
