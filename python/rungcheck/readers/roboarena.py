"""RoboArena's session folders: a trial of each policy on an instruction the evaluator invents."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import yaml

from rungcheck.readers.found import Offer, Options, Part, refusal
from rungcheck.readers.names import tidy
from rungcheck.readers.outcomes import meaning, succeeded
from rungcheck.readers.text import laid_out_as, open_text
from rungcheck.readers.trials import logged_task

# A base loader builds only strings, lists and dicts, so an instruction such as "no" stays text.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

Trials = defaultdict[str, list[tuple[Path, str, str]]]
"""Each instruction's trials: file, id and outcome."""


def offers(source: Path, files: Sequence[Path], _: Options) -> list[Offer]:
    """Each policy's trials by instruction, with the session as the id that pairs them."""
    policies: defaultdict[str, Trials] = defaultdict(lambda: defaultdict(list))
    strangers = []
    for file in files:
        try:
            with open_text(file) as text:
                session = yaml.load(text.read(), _LOADER)
        except (yaml.YAMLError, RecursionError):
            raise refusal(file, None, "the YAML is damaged; repair it or copy it again") from None
        if not isinstance(session, dict) or "policies" not in session:
            strangers.append(file)
            continue
        with laid_out_as("RoboArena", file):
            instruction = tidy(session["language_instruction"])
            seen = set()
            for letter, entry in sorted(session["policies"].items()):
                policy = tidy(entry["policy_name"])
                trial = file.resolve().parent.name + (f"/{letter}" if policy in seen else "")
                seen.add(policy)
                policies[policy][instruction].append((file, trial, entry.get("binary_success")))
    if policies and strangers:
        raise refusal(strangers[0], None, "lists no policies; copy it again, or remove the session")
    return [Offer(str(source), name, partial(_part, source, t)) for name, t in policies.items()]


def _part(source: Path, instructions: Trials) -> Part:
    tasks = []
    for instruction, trials in instructions.items():
        if meaning(instruction) == "blank":
            raise refusal(trials[0][0], None, "has no instruction; add it, or remove the session")
        outcomes = [succeeded(flag, str(file)) for file, _, flag in trials]
        with laid_out_as("RoboArena", source):
            tasks.append(logged_task(instruction, outcomes, (trial for _, trial, _ in trials)))
    return Part(tasks)
