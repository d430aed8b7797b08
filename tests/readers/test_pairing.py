"""A certificate pairs its trials as its source did."""

import pytest

import rungcheck
from synthetic import tamper


def test_numbering_survives_outside_the_id(core, sheet, tmp_path):
    """Seeds from 0 and from 1 give one id, and are no pairs, from certificates as from sheets."""
    paths = [tmp_path / f"{name}.json" for name in "abc"]
    for path, first in zip(paths, (0, 1, 0), strict=True):
        rows = " / ".join(f"fold,{first + n},{n % 2}" for n in range(4))
        core.certify(rungcheck.read(sheet(f"task,seed,success / {rows}"))).save(path)
    a, b = (core.verify(path) for path in paths[:2])
    assert a.id == b.id
    assert b.score.claim.evaluation.tasks[0].trial_ids == range(1, 5)
    rungcheck.compare({"a": paths[0], "c": paths[2]}, paired=True, level="none")
    with pytest.raises(rungcheck.InputError, match="cannot be paired"):
        rungcheck.compare({"a": paths[0], "b": paths[1]}, paired=True, level="none")
    tamper(paths[2], lambda stored: stored.update(first_trial_ids="00"))
    with pytest.raises(rungcheck.InputError, match="first_trial_ids"):
        core.verify(paths[2])
