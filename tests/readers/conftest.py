"""The readers' tests word options as the command line does, and share a way to write a sheet."""

import pytest

from readers.writers import save
from rungcheck.model.errors import name_options_as_flags


@pytest.fixture(autouse=True)
def _flags():
    name_options_as_flags(True)
    yield
    name_options_as_flags(False)


@pytest.fixture
def sheet(tmp_path):
    """Write a file whose lines are given with " / " between them."""
    return lambda text, name="t.csv": save(tmp_path / name, text.replace(" / ", "\n") + "\n")
