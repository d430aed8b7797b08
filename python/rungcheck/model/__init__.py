"""Tasks, evaluations, bars, claims and the exact scorer. Knows nothing of files or Lean."""
