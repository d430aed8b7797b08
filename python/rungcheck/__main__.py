"""`python -m rungcheck`."""

from rungcheck.cli.main import run

run()
