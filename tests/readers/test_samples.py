"""The real result files, each with the figures or the refusal that it must give."""

import argparse
import json

import pytest

from rungcheck.model.attestations import Attestations
from rungcheck.model.bars import rung
from rungcheck.model.claim import Claim
from rungcheck.model.errors import InputError
from rungcheck.model.scorer import judge
from rungcheck.readers import read

CAUSES = {
    "the run stops in task 2 of a 90-task suite": "stops in task 2 of a 90-task suite.*--allow-inc",
    "no trials": "no trials",
    "a Git LFS pointer, not the results": "a Git LFS pointer, not the results",
    "outcomes are blank": "line 2: the outcome .* is blank",
    "rates without a trial count": "rates without a trial count.*--trials",
    "two policies, and codes whose meaning the file does not give": "2 policies.*codes.*--success",
    "14 policies, and percentages without a trial count": "14 policies.*without a trial count",
    "four policies": "4 policies.*--policy",
}


def options(words):
    parser = argparse.ArgumentParser()
    parser.add_argument("--policy")
    parser.add_argument("--success", action="append")
    parser.add_argument("--trials", type=int)
    parser.add_argument("--allow-incomplete", action="store_true")
    parser.add_argument("--column", dest="columns", type=lambda pair: dict([pair.split("=")]))
    return vars(parser.parse_args(words))


@pytest.mark.parametrize("number", range(29))
def test_sample(shared, number):
    """Each real file gives its known figures, or is refused for its known cause."""
    case = json.loads((shared / "samples/expected.json").read_text("utf-8"))[number]
    path, given = shared / "samples" / case["file"], options(case["options"])
    if "refuse" in case:
        with pytest.raises(InputError, match=CAUSES[case["refuse"]]):
            read(path, **given)
        return
    evaluation = read(path, **given)
    score = judge(Claim(evaluation=evaluation, bars=rung(8), attestations=Attestations()))
    assert case["expect"] == {
        "tasks": len(evaluation.tasks),
        "trials": score.trials,
        "successes": score.successes,
        "mean_rate": str(score.mean_rate),
        "min_rate": str(score.min_rate),
        "highest_rung": score.highest_rung,
    }
    assert ("incomplete" in evaluation.caveats) == given["allow_incomplete"]
    assert ("trials_assumed" in evaluation.caveats) == bool(given["trials"])
    # The published average of this one column is 88.66, while its rows give 88.52.
    misstated = "total_differs" in evaluation.caveats
    assert misstated == (given["policy"] == "Motus Easy")
