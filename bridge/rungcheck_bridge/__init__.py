"""Whole numbers in, the answers of Lean's kernel out. Imports nothing from `rungcheck`."""
