"""The real result files, each with the figures or the refusal that it must give."""

import argparse
import json

import pytest

from rungcheck.certificates.claim_format import claim_to_json
from rungcheck.model.attestations import Attestations
from rungcheck.model.bars import rung
from rungcheck.model.canonical import digest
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


# The start of each file's id in version 0.1.0.
FIRST_IDS = {
    "lerobot/smolvla-parent.json": "20522687605bffbf",
    "lerobot/smolvla-teacher.json": "c3ae4483033e5a19",
    "libero/console-capture.log": "444b4d56145464e8",
    "harness/oft-libero10.json": "ed30bdc6975b2242",
    "harness/pi0-libero10.json": "a2485e81c02e8735",
    "calvin/abc.json": "45a8c069375f69e1",
    "tables/simpler-bridge.csv": "e0c243d7b6aa2d31",
    "sheets/stopwatch.csv": "0f0f6a68cbe10a6f",
    "sheets/ok-fail.csv": "79502cb44059d2f1",
    "tables/robotwin50-counts.csv": "9fef29f20c04833c",
    "libero-study/oft": "98393c677f16a568",
    "libero-study/pi0": "8d3748b5ceb6ff55",
}


@pytest.mark.parametrize("file", FIRST_IDS)
def test_ids_stay(shared, file):
    """A file that version 0.1.0 read rightly gives the same claim, and so the same id."""
    evaluation = read(shared / "samples" / file)
    claim = Claim(evaluation=evaluation, bars=rung(8), attestations=Attestations())
    assert digest(claim_to_json(claim))[:16] == FIRST_IDS[file]
