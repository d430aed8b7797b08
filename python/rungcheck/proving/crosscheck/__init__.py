"""Differential testing of the Python scorer against Lean."""
