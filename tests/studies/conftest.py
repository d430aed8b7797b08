"""A small synthetic study."""

import pytest

from synthetic import write_suites


@pytest.fixture
def study(cli):
    """`s.json`, a study of three policies on three suites against `base`, and what it printed."""
    for name, successes in ("ours", 19), ("base", 14), ("weak", 6):
        write_suites(f"{name}.csv", successes)
    inputs = "Ours=ours.csv", "base.csv", "weak.csv"
    return cli("compare", *inputs, "--baseline", "base", "-o", "s.json", "--json").json
