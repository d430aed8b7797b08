"""Reading result files: each format fills the trial table, and one assembler owns the rules.

A format's module, and polars, load only when a file needs them.
"""

from rungcheck.readers.names import instruction_of
from rungcheck.readers.reading import account, read, read_policies

__all__ = ["account", "instruction_of", "read", "read_policies"]
