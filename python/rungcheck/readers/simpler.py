"""SimplerEnv's result folders, where each trial is a video named for its outcome."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from rungcheck.readers.found import Offer, Options, Part, refusal
from rungcheck.readers.text import laid_out_as
from rungcheck.readers.trials import logged_task

_VIDEO = re.compile(r"(success|failure)_obj_(episode_\d+|[-+.\de]+_[-+.\de]+)(_.*)?\.mp4")
_PATH = "CHECKPOINT/SCENE/CONTROL/ENV/rob_…/success_obj_….mp4"

Trials = defaultdict[str, list[tuple[bool, str, str]]]
"""Each environment's trials: outcome, id and scene."""


def offers(source: Path, videos: Sequence[Path], _: Options) -> list[Offer]:
    """A policy for each checkpoint under each of the two protocols."""
    policies: defaultdict[str, Trials] = defaultdict(lambda: defaultdict(list))
    resolved = cache(Path.resolve)
    for video in videos:
        folders, match = resolved(video.parent).parts[-5:], _VIDEO.fullmatch(video.name)
        if not match or len(folders) < 5 or not folders[-1].startswith("rob_"):
            raise refusal(video, None, f"is not laid out as {_PATH}; keep SimplerEnv's own folders")
        checkpoint, scene, _control, variant, pose = folders
        protocol = "variant-aggregation" if pose.endswith("overlay_None") else "visual-matching"
        # What follows the version is the environment's options: variants of the one task.
        env = re.sub(r"(?<=-v\d)_.*", "", variant)
        trial = f"{scene}/{variant}/{pose}/{match[2]}"
        policies[f"{checkpoint}/{protocol}"][env].append((match[1] == "success", trial, scene))
    return [Offer(str(source), name, partial(_part, source, e)) for name, e in policies.items()]


def _part(source: Path, envs: Trials) -> Part:
    tasks = []
    with laid_out_as("SimplerEnv", source):
        for env, trials in envs.items():
            outcomes, ids, scenes = zip(*trials, strict=True)
            tasks.append(logged_task(env, outcomes, ids, details={"scene": scenes}))
    return Part(tasks)
