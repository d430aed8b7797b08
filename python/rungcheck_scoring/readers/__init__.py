"""Reading result files. Each format's module, and polars, load only when a file needs them."""

from rungcheck_scoring.readers.assemble import read, read_policies
from rungcheck_scoring.readers.names import instruction_of

__all__ = ["instruction_of", "read", "read_policies"]
