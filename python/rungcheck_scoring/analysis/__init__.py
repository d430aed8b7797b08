"""Ways to read a score that never change its verdict."""
