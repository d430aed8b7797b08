"""Fixtures for every test: seeded property tests, and the folder of real files."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds real result files and known answers."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "samples").is_dir():
        pytest.skip("the real samples and golden answers (../shared) are absent")
    return folder
