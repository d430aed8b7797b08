"""Reading result files. Each format's module, and polars, load only when a file needs them."""

from rungcheck.readers.assemble import read, read_policies
from rungcheck.readers.names import instruction_of

__all__ = ["instruction_of", "read", "read_policies"]
