"""RoboArena's session folders: a trial of each policy on an instruction the evaluator invents."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import yaml

from rungcheck.model.errors import InputError
from rungcheck.model.exact import fraction_text
from rungcheck.readers.figures import figure_of
from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.ledger import Ledger
from rungcheck.readers.names import tidy
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import meaning, succeeded
from rungcheck.readers.rows import Fault, Part, Result, Row, refusal
from rungcheck.readers.trials import logged_task

# Nodes hold only text, so an instruction such as "no" stays text; they are also quicker to make.
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Trial(NamedTuple):
    source: str
    session: str
    success: str
    score: str


def parts_by_path(source: str, files: Sequence[File], _: Options, __: Ledger) -> list[Part]:
    """Each policy's trials by instruction, with the session as the id that pairs them."""
    trials: defaultdict[tuple[str, str], list[_Trial]] = defaultdict(list)
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    strangers = []
    for file in files:
        if "policies" not in (session := _fields(_document(file))):
            strangers.append(file)
            continue
        with laid_out_as("RoboArena", file.label):
            instruction = tidy(session["language_instruction"].value)
            # Evaluators type the instruction, so its case and its final stop vary.
            task = " ".join(instruction.casefold().split()).rstrip(".! ")
            spellings[task].add(instruction)
            name, seen = os.path.abspath(file.path).split(os.sep)[-2], set()  # noqa: PTH100, PTH206
            for letter, node in sorted(_fields(session["policies"]).items()):
                entry = {field: own.value for field, own in _fields(node).items()}
                policy = tidy(entry["policy_name"])
                trial = f"{name}/{letter}" if policy in seen else name
                seen.add(policy)
                figures = entry.get("binary_success", ""), entry.get("partial_success", "")
                trials[policy, task].append(_Trial(file.label, trial, *map(str, figures)))
    if trials and strangers:
        cause = "lists no policies; copy it again, or remove the session"
        raise refusal(strangers[0].label, None, cause)
    rows = [
        Row(name := min(spellings[task]), _result(name, own), policy or "(blank)")
        for (policy, task), own in trials.items()
    ]
    how = "RoboArena's sessions, tasks named by their instruction"
    return [Part(source, how, rows, produced=True)] if rows else []


def _document(file: File) -> Any:
    try:
        return _PARSER(file.text()).get_single_node()
    except (yaml.YAMLError, RecursionError):
        raise refusal(file.label, None, "the YAML is damaged; repair it or copy it again") from None


def _fields(node: Any) -> dict[str, Any]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {str(name.value): value for name, value in pairs}


def _result(instruction: str, trials: Sequence[_Trial]) -> Result:
    if meaning(instruction) == "blank":
        return Fault(f"{trials[0].source} has no instruction; add it, or remove the session")
    try:
        outcomes = [succeeded(trial.success, trial.source) for trial in trials]
        scores = [_score(trial.score) for trial in trials]
        return logged_task(
            instruction, outcomes, (t.session for t in trials), details={"score": scores}
        )
    except InputError as error:
        return Fault(str(error))


@cache
def _score(cell: str) -> str:
    figure = figure_of(cell)
    return fraction_text(figure.value) if figure and figure.value <= 1 else ""
