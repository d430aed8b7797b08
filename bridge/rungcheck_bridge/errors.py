"""The bridge's errors."""


class BridgeError(Exception):
    """Lean is missing, failed or timed out, so nothing was proved."""


class ProjectError(BridgeError):
    """A folder that was named is not a Lake project with Mathlib."""
