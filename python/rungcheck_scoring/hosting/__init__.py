"""The host's side: a protocol fixed beforehand, and a check against the training data."""
