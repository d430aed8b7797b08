"""Results kept as a table, whatever file holds it."""
