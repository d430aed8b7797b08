"""diffusion_policy's `eval_log.json`, which has each test seed's highest reward."""

import re
from typing import Any

from rungcheck.model.exact import fraction_text
from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.names import UNNAMED
from rungcheck.readers.rows import Part, Row
from rungcheck.readers.scores import scores_of
from rungcheck.readers.trials import logged_task


def part(file: File, log: dict[str, Any]) -> Part:
    """One task, which the file does not name. The training seeds are no part of its test."""
    seeds = ((re.fullmatch(r"test/sim_max_reward_(\d+)", field), own) for field, own in log.items())
    rewards = {seed[1]: str(reward) for seed, reward in seeds if seed}
    with laid_out_as("diffusion_policy", file.label):
        known = scores_of(rewards.values(), "test/sim_max_reward", None)
        scores = [fraction_text(known[reward]) for reward in rewards.values()]
        outcomes = [score == "1" for score in scores]
        task = logged_task(UNNAMED, outcomes, rewards, details={"score": scores})
    found = Part(file.label, "diffusion_policy's test seeds", [Row(UNNAMED, task)], produced=True)
    found.notes.append("it has scores and no outcomes, so only a full score counts as a success")
    found.named_by_path = True
    return found
