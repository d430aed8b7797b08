"""How thoroughly figures were checked."""

from typing import Literal

Level = Literal["core", "spec", "none"]
"""By Lean alone, by Lean with Mathlib, or only by working them out."""

NOT_PROVED = "recomputed, not proved"
"""What every output says at level `none`."""
