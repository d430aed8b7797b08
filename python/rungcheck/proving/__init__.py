"""From claims to the bridge's numbers: certifying, verifying, exporting and cross-checking."""
