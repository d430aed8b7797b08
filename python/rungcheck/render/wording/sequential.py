"""A test that stops early, in words."""

from rungcheck.model.exact import exact_percent
from rungcheck.model.levels import Level
from rungcheck.render.wording.sections import Section, counted
from rungcheck.statistics.sequential import Replay

_CHECKED: dict[Level, str] = {
    "none": "The result is recomputed, not proved.",
    "core": "Lean's kernel replayed the log and reached the same result; the theorem on the "
    "chance of error needs level spec.",
    "spec": "Lean's kernel replayed the log and reached the same result, by a rule that is proved "
    "to keep that chance of error.",
}


def replay_conclusion(replay: Replay) -> str:
    """What the test shows, in one sentence."""
    level = f"at {exact_percent(replay.confidence)} confidence"
    used = f"{replay.pairs_seen:,} of at most {counted(replay.horizon, 'pair')}"
    if replay.better is not None:
        worse = replay.second if replay.better == replay.first else replay.first
        how = "has a higher mean score than" if replay.measure == "score" else "is better than"
        where = "this task" if replay.tasks == 1 else "these tasks"
        return f"{replay.better} {how} {worse} on {where}, {level}: stop at pair {used}."
    both = f"{replay.first} and {replay.second}"
    if replay.status == "go_on":
        return f"Go on: {both} are not yet distinguishable {level}, after {used}."
    return (
        f"The pairs are used up: {both} are not distinguishable {level}, after "
        f"{counted(replay.pairs_seen, 'pair')}."
    )


def replay_sections(replay: Replay, level: Level) -> list[Section]:
    """The decision, what it rests on, and who checked it."""
    about = "mean score" if replay.measure == "score" else "success rate"
    if replay.tasks > 1:
        about += f" over the {replay.tasks:,} tasks, and decides only after whole rounds"
    notes = [
        f"The test ({replay.method}) is of the true {about}. However often it is looked at, the "
        "chance that it ever names a policy that is not better is at most "
        f"{exact_percent(1 - replay.confidence)}, if pairs are independent and the horizon was "
        "fixed beforehand.",
        _CHECKED[level],
    ]
    parts = [" ".join(notes)]
    if replay.status == "used_up":
        parts.append("That does not show them to be equal. More pairs would need a new test.")
    if replay.trials_unused:
        why = {
            "decided": "after the decision",
            "go_on": "not yet part of a whole round",
            "used_up": "past the horizon",
        }
        parts.append(
            f"Not used, as {why[replay.status]}: {counted(replay.trials_unused, 'trial')}."
        )
    return [Section(replay_conclusion(replay), tuple(parts))]
