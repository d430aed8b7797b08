"""Models, readers, the exact scorer and statistics. Knows nothing of Lean."""
