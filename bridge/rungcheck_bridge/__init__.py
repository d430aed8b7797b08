"""The bridge to Lean: toolchain, terms, the process, certificates and cross-checking."""
