"""The traps of each producer's format, on synthetic files."""

import json
import subprocess
import sys

import pytest

from readers import writers
from readers.writers import save
from rungcheck.model.errors import InputError
from rungcheck.readers import instruction_of, read
from rungcheck.readers.names import UNNAMED

LOGS = {"fold": [True, False], "wipe": [True, True]}


def assert_unfinished(source, cause):
    with pytest.raises(InputError, match=f"{cause}.*--allow-incomplete"):
        read(source)
    assert read(source, allow_incomplete=True).caveats == ("incomplete",)


def test_libero_tasks_that_share_their_text(tmp_path):
    """Two tasks in a row with one instruction stay two tasks."""
    text = "".join(writers.libero_lines(LOGS)).replace("wipe", "fold")
    tasks = read(save(tmp_path / "log", text)).tasks
    assert [(instruction_of(t.name), t.outcomes) for t in tasks] == [("fold", "10"), ("fold", "11")]


def test_libero_counter(tmp_path):
    """A stale True after an exception is a crash, and with no exception it is refused."""
    text = "".join(writers.libero_lines(LOGS))
    crashed = text.replace("Success: False", "Caught exception: boom\nSuccess: True")
    task = read(save(tmp_path / "log", crashed)).tasks[0]
    assert (task.outcomes, task.crashed) == ("10", 1)
    with pytest.raises(InputError, match="line 13: the running count of successes"):
        read(save(tmp_path / "log", text.replace("Success: False", "Success: True")))


def test_unfinished_runs(tmp_path):
    """A cut log, a part of a suite and a missing shard each need --allow-incomplete."""
    cut = "".join(list(writers.libero_lines(LOGS))[:-2])
    assert_unfinished(save(tmp_path / "log", cut), "stops in task 2")
    assert_unfinished(writers.libero(tmp_path, LOGS, suite="libero_90"), "2 of the 90 tasks")
    assert read(writers.lerobot(tmp_path, LOGS, "libero_10")).caveats == ("part_of_suite",)
    folder = writers.harness(tmp_path / "shards", LOGS, 2)
    assert_unfinished(folder / "b_shard0of2.json", "1 of the run's 2 shards")


def test_harness_merged_beside_shards(tmp_path):
    """A merged file is read in place of its shards, and inherits their `partial`."""
    result = json.loads((writers.harness(tmp_path, LOGS) / "b_shard0of1.json").read_text())
    save(tmp_path / "b_shard0of1.json", json.dumps(result | {"partial": True}))
    result["tasks"][0]["episodes"][1] = {"episode_id": 1, "failure_reason": "timeout"}
    save(tmp_path / "b_aggregate.json", json.dumps(result | {"shard": None}))
    assert_unfinished(tmp_path, "marked partial")
    tasks = read(tmp_path, allow_incomplete=True).tasks
    assert [(task.outcomes, task.crashed) for task in tasks] == [("10", 1), ("11", 0)]


def test_lerobot_old_layout(tmp_path):
    """The old layout is one unnamed task, whose stated rate is compared with its episodes."""
    episodes = [{"episode_ix": i, "success": i == 0, "seed": 1000 + i} for i in range(2)]
    info = {"per_episode": episodes, "aggregated": {"pc_success": 75.0}}
    evaluation = read(save(tmp_path / "eval_info.json", json.dumps(info)))
    [task] = evaluation.tasks
    assert (task.name, task.outcomes, task.trial_ids) == (UNNAMED, "10", range(1000, 1002))
    assert evaluation.caveats == ("total_differs",)


def test_robotwin_configurations(tmp_path):
    """Clean and randomised runs are two evaluations, never one of twice the tasks."""
    writers.robotwin(writers.robotwin(tmp_path, LOGS), LOGS, "demo_randomized")
    with pytest.raises(InputError, match="2 policies"):
        read(tmp_path, trials=2)
    assert len(read(tmp_path, trials=2, policy="ours/demo_clean").tasks) == 2


def test_robotwin_leaderboard(tmp_path):
    """The leaderboard's percentages become counts of the trials that it declares."""
    entries = [{"name": "X", "easy": [1.0], "hard": [1.3]}]
    board = {"board": {"eval_protocol": "100 trials/task"}, "tasks": ["a"], "entries": entries}
    path = save(tmp_path / "board.json", json.dumps(board))
    assert read(path, policy="X Easy").tasks[0].successes == 1
    with pytest.raises(InputError, match="fits no count"):
        read(path, policy="X Hard")


def test_simpler_rerun(tmp_path):
    """A rerun that left both a success and a failure for one trial is refused."""
    writers.simpler(writers.simpler(tmp_path, {"a": [True]}), {"a": [False]})
    with pytest.raises(InputError, match="twice"):
        read(tmp_path)


@pytest.mark.parametrize("write", [writers.arena, writers.lerobot, writers.harness])
def test_null_outcome(tmp_path, write):
    """A null outcome is never taken for a failure."""
    with pytest.raises(InputError, match="blank"):
        read(write(tmp_path, {"a": [True, None]}))


def test_instruction_of():
    """Names give back their words, and numbers and placeholders give none."""
    names = ["libero_10/3", "7", UNNAMED, "libero_10/3: open it", "fold"]
    assert list(map(instruction_of, names)) == [None, None, None, "open it", "fold"]


def test_start_up(tmp_path):
    """Reading a producer's JSON loads no table library."""
    code = "import sys, rungcheck.readers as r; r.read(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", code, writers.lerobot(tmp_path, LOGS)]
    assert {"polars", "yaml"}.isdisjoint(subprocess.check_output(command, text=True).split())
