"""A protocol as a TOML file: reading one, and writing a commented one to fill in."""

import json
import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rungcheck.model.bars import BARS, DEFAULT_RUNG, Thresholds, choose_bars
from rungcheck.model.errors import InputError
from rungcheck.model.protocol import FORMAT, PlannedTask, Protocol, check_format

_TEMPLATE = """\
# A rungcheck protocol: what is fixed before any trial is run.
# Only the tasks and the bars are required. Remove the # from each line that you want.
# When it is final, publish what `rungcheck digest` prints for this file.
# Comments, layout and the order of tasks do not change that digest.
format = {format}

# Planned trials for each task that does not give its own. Fewer or more are refused.
trials = {trials}

# success_rule = "The object rests in the target zone with the gripper open."
# time_limit = 60            # seconds; a success logged after it is refused
# aborts = "failure"         # or "rerun": run again, so the log may hold no crashed trial
# assistance = "failure"     # or "forbidden": the log may hold no assisted trial
# confidence = "95%"         # prove bounds on the true rates at this level
# robot = "Example arm"
# setting = "real"           # or "simulated"
# demonstrations = 0         # allowed for each task
# policy_hash = "sha256:..." # of the policy's weights
# frozen_on = 2027-01-04     # policy-frozen cannot be attested if this is after disclosed_on
# disclosed_on = 2027-01-11
# sequential = true          # compare two policies, and stop before the planned trials if decided
# measure = "score"          # or "success", the default: what that comparison is of

[bars]
# A rung (0 is a mean of 50%, and each adds 5%), or min_mean, min_rate, min_trials and min_tasks.
{bars}

# How often each family of tasks comes up in deployment. Every family needs a weight.
# [weights]
# kitchen = 3
# laundry = 1

# One [[tasks]] table for each task, named as the results will name it. Optional: `family`,
# `trials`, and `text`, the instruction, where the name is only a number.
{tasks}"""


def read_protocol(path: str | os.PathLike[str]) -> Protocol:
    """Read a protocol file."""
    try:
        # Floats stay the decimals that they are written as.
        text = Path(path).read_text(encoding="utf-8-sig")
        return _protocol(tomllib.loads(text, parse_float=lambda digits: digits.replace("_", "")))
    except OSError as error:
        raise InputError(f"cannot read the protocol {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text, which TOML must be; save it so") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}; `rungcheck init` writes a file to start from") from None


def _protocol(fields: dict[str, Any]) -> Protocol:
    check_format(fields.pop("format", FORMAT))
    given, tasks = fields.get("bars"), fields.get("tasks")
    if not (isinstance(given, dict) and given and set(given) <= {"rung", *BARS}):
        raise InputError(f"it needs a [bars] table with rung, or some of {', '.join(BARS)}")
    if not (isinstance(tasks, list) and tasks):
        raise InputError("it lists no tasks; add a [[tasks]] table with a name for each")
    bars = choose_bars(given.pop("rung", None), **given)
    horizon = fields.pop("sequential", False)
    share = max(horizon // len(tasks), 1) if type(horizon) is int else bars.min_trials
    usual = {"trials": fields.pop("trials", share)}
    planned = [usual | (task if isinstance(task, dict) else {"name": task}) for task in tasks]
    fields.update(bars=bars, tasks=planned)
    if horizon is True:
        checked = Protocol(tasks=fields["tasks"], bars=bars)
        horizon = sum(task.trials for task in checked.tasks)
    return Protocol(**fields, sequential=None if horizon is False else horizon)


def protocol_text(tasks: Sequence[PlannedTask], bars: Thresholds, trials: int) -> str:
    """A commented protocol file for these tasks, or with an example to copy if there are none."""
    if bars.rung is None:
        lines = [f"{bar} = {_value(bar, text)}" for bar, text in bars.to_json().items()]
    else:
        lines = [f"rung = {bars.rung}" + ("  # a mean of 90%" if bars.rung == DEFAULT_RUNG else "")]
    tables = [_table(task, trials) for task in tasks]
    example = '# [[tasks]]\n# name = "fold the towel"\n# family = "laundry"\n'
    return _TEMPLATE.format(
        format=FORMAT, trials=trials, bars="\n".join(lines), tasks="\n".join(tables) or example
    )


def _value(bar: str, text: str) -> str:
    return text if bar in ("min_tasks", "min_trials") else f'"{text}"'


def _table(task: PlannedTask, usual_trials: int) -> str:
    fields = dict(task) | {"trials": None if task.trials == usual_trials else task.trials}
    # A JSON string is a TOML string, except that TOML also wants DEL escaped.
    lines = (f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items() if v)
    return "[[tasks]]\n" + "".join(lines).replace("\x7f", "\\u007f")
